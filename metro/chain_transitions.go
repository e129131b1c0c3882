package metro

import (
	"context"
	"fmt"
	"iter"
	"math"

	"gonum.org/v1/gonum/mat"

	"metrolab/metro/internal/flow"
)

// MaxMatrixStates is the size of the largest chain that [TransitionMatrix] and [Kemeny] take.
const MaxMatrixStates = 4096

// Pi returns the stationary probability of each state. Where it underflows, see [Chain.LogPi].
func (c *Chain) Pi() []float64 {
	if c.directed != nil {
		return c.core.Field(0, func(i int) float64 { return c.directed.Pi[i].Float64() })
	}
	return c.core.Field(0, func(i int) float64 { return math.Exp(c.core.Net.LogMass[i] - c.core.LogTotal) })
}

// LogPi returns the logarithm of the stationary probability of each state: -Inf at a removed one.
func (c *Chain) LogPi() []float64 {
	return c.core.Field(math.Inf(-1), func(i int) float64 { return c.logPi(int32(i)) })
}

func (c *Chain) logPi(node int32) float64 {
	if c.directed != nil {
		return c.directed.Pi[node].Log()
	}
	return c.core.LogPi(node)
}

// LogMoves yields each state y other than x to which the chain can move from x, with log M(x, y).
func (c *Chain) LogMoves(x int) iter.Seq2[int, float64] {
	c.checkState(x)
	return func(yield func(int, float64) bool) {
		if c.directed != nil {
			c.yieldDirectedMoves(x, yield)
			return
		}
		i := c.core.Live.State(x)
		if i < 0 {
			return
		}
		for e := c.core.Net.Start[i]; e < c.core.Net.Start[i+1]; e++ {
			j := c.core.Net.To[e]
			if !yield(c.core.Live.Member(j), c.core.Net.LogSpeed(e)+min(0, c.core.LogMass(j)-c.core.LogMass(i))) {
				return
			}
		}
	}
}

// M returns the probability of a step from x to y, which may be the same state.
// A removed state stays where it is.
func (c *Chain) M(x, y int) float64 { return math.Exp(c.logM(x, y)) }

// Q returns the flow π(x)·M(x, y), which equals Q(y, x) if the chain is reversible. Where it underflows, see [Chain.LogQ].
func (c *Chain) Q(x, y int) float64 { return math.Exp(c.LogQ(x, y)) }

// LogQ returns the logarithm of Q(x, y).
func (c *Chain) LogQ(x, y int) float64 {
	logM, i := c.logM(x, y), c.core.Live.State(x)
	if i < 0 {
		return math.Inf(-1)
	}
	return c.logPi(i) + logM
}

func (c *Chain) logM(x, y int) float64 {
	c.checkState(y)
	if x == y {
		if c.directed != nil {
			return math.Log(c.directed.Hold(int32(x)))
		}
		if i := c.core.Live.State(x); i >= 0 {
			return math.Log(flow.Hold(c.core.Net, i))
		}
		return 0
	}
	for to, logRate := range c.LogMoves(x) {
		if to == y {
			return logRate
		}
	}
	return math.Inf(-1)
}

// MoveProbability returns the probability that a step of the stationary chain changes its state.
func (c *Chain) MoveProbability() float64 {
	var sum float64
	if c.directed != nil {
		for i, p := range c.directed.Pi {
			sum += p.Mul(c.directed.Leave(int32(i))).Float64()
		}
		return sum
	}
	for i, leave := range c.core.Net.Leave() {
		sum += leave * math.Exp(c.core.Net.LogMass[i]-c.core.LogTotal)
	}
	return sum
}

// TransitionMatrix returns M as a dense matrix, for a chain of at most [MaxMatrixStates] states.
func TransitionMatrix(ctx context.Context, c *Chain) (*mat.Dense, error) {
	if err := c.checkMade(); err != nil {
		return nil, err
	}
	if c.core.Size > MaxMatrixStates {
		return nil, fmt.Errorf("metro: a dense matrix is limited to %d states, and the chain has %d: use its methods M and LogMoves", MaxMatrixStates, c.core.Size)
	}
	m := mat.NewDense(c.core.Size, c.core.Size, nil)
	for x := range c.core.Size {
		m.Set(x, x, c.M(x, x))
		for y, logRate := range c.LogMoves(x) {
			m.Set(x, y, math.Exp(logRate))
		}
	}
	return m, ctx.Err()
}
