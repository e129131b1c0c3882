package metro

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"gonum.org/v1/gonum/mat"

	"metrolab/metro/internal/flow"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/wide"
	"metrolab/metro/numfmt"
	"metrolab/metro/realfunc"
)

// MaxMatrixStates is the size of the largest chain that [TransitionMatrix] and [Kemeny] take.
const MaxMatrixStates = 4096

// Pi returns the stationary probability of each state. Where it underflows, see [Chain.LogPi].
func (c *Chain) Pi() []float64 {
	return c.field(0, func(i int) float64 { return math.Exp(c.net.LogMass[i] - c.logTotal) })
}

// M returns the probability of a step from x to y, which may be the same state.
// A removed state stays where it is.
func (c *Chain) M(x, y int) float64 { return math.Exp(c.logM(x, y)) }

// Q returns the flow π(x)·M(x, y), which equals Q(y, x). Where it underflows, see [Chain.LogQ].
func (c *Chain) Q(x, y int) float64 { return math.Exp(c.LogQ(x, y)) }

// LogQ returns the logarithm of Q(x, y).
func (c *Chain) LogQ(x, y int) float64 {
	logM, i := c.logM(x, y), c.live.State(x)
	if i < 0 {
		return math.Inf(-1)
	}
	return c.logMass(i) - c.logTotal + logM
}

func (c *Chain) logM(x, y int) float64 {
	c.checkState(y)
	if x == y {
		if i := c.live.State(x); i >= 0 {
			return math.Log(flow.Hold(c.net, i))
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
	for i, leave := range c.net.Leave() {
		sum += leave * math.Exp(c.net.LogMass[i]-c.logTotal)
	}
	return sum
}

// TransitionMatrix returns M as a dense matrix, for a chain of at most [MaxMatrixStates] states.
func TransitionMatrix(ctx context.Context, c *Chain) (*mat.Dense, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	if c.size > MaxMatrixStates {
		return nil, fmt.Errorf("metro: a dense matrix is limited to %d states, and the chain has %d: use its methods M and LogMoves", MaxMatrixStates, c.size)
	}
	m := mat.NewDense(c.size, c.size, nil)
	for x := range c.size {
		m.Set(x, x, c.M(x, x))
		for y, logRate := range c.LogMoves(x) {
			m.Set(x, y, math.Exp(logRate))
		}
	}
	return m, ctx.Err()
}

// StateFunction is a real function on the states of a chain: a function of the centre of a cell,
// or a slice with a value for each state. On a chain that is not a grid the one coordinate of a
// state is its number.
type StateFunction interface {
	~func(float64) float64 | ~func(x, y float64) float64 | ~func(x, y, z float64) float64 | ~func([]float64) float64 | ~[]float64
}

// Forms holds the quadratic forms of a function u under the stationary law. A value outside the
// range of a float64 is NaN if it is too small and +Inf if too large, and its logarithm is right.
type Forms struct {
	// Mean is π(u).
	Mean float64
	// Variance is π((u - Mean)²).
	Variance, LogVariance float64
	// Dirichlet is ½ Σ (u(x) - u(y))² Q(x, y).
	Dirichlet, LogDirichlet float64
	// Bound is Dirichlet/Variance, which is at least the gap. It is +Inf if u is constant.
	Bound, LogBound float64
}

// Rayleigh returns the mean, variance and Dirichlet form of a test function, and the upper bound
// that it puts on the gap. It fails if the function is not finite at some state.
func Rayleigh[F StateFunction](ctx context.Context, c *Chain, u F) (Forms, error) {
	values, err := c.tabulate(ctx, reflect.ValueOf(u))
	if err != nil {
		return Forms{}, err
	}
	f := c.forms(values)
	if err := c.checkWalls("variance", f.LogVariance, f.LogDirichlet); err != nil {
		return Forms{}, err
	}
	return f, nil
}

// String lists the forms.
func (f Forms) String() string {
	text := fmt.Sprintf("mean %.6g, variance %s, Dirichlet form %s", f.Mean, formatLog(f.LogVariance), formatLog(f.LogDirichlet))
	if math.IsInf(f.LogBound, 1) {
		return text + ": a constant does not bound the gap"
	}
	return text + ": gap ≤ " + formatLog(f.LogBound)
}

func (c *Chain) forms(u []wide.Float) Forms {
	mean, _, variance := c.moments(u)
	var energy wide.Float
	for i := range int32(len(u)) {
		for e := c.net.Start[i]; e < c.net.Start[i+1]; e++ {
			if j := c.net.To[e]; i < j {
				rise := u[j].Sub(u[i])
				energy = energy.Add(rise.Mul(rise).Mul(c.flowAlong(i, e)))
			}
		}
	}
	f := Forms{
		Mean: mean.Float64(), Variance: inRange(variance), LogVariance: variance.Log(),
		Dirichlet: inRange(energy), LogDirichlet: energy.Log(), Bound: math.Inf(1), LogBound: math.Inf(1),
	}
	if !variance.IsZero() {
		bound := energy.Div(variance)
		f.Bound, f.LogBound = inRange(bound), bound.Log()
	}
	return f
}

// moments returns the mean of u, u less its mean, and the variance. It measures from the value at
// the heaviest state, so that the rounding of the mean cannot swamp a variance that comes from
// improbable states alone.
func (c *Chain) moments(u []wide.Float) (mean wide.Float, centred []wide.Float, variance wide.Float) {
	pi, origin := c.widePi(), u[c.heaviest()]
	centred = make([]wide.Float, len(u))
	for i, v := range u {
		centred[i] = v.Sub(origin)
	}
	mean = wide.Dot(pi, centred)
	for i, v := range centred {
		centred[i] = v.Sub(mean)
		variance = variance.Add(centred[i].Mul(centred[i]).Mul(pi[i]))
	}
	return mean.Add(origin), centred, variance
}

// widePi returns π on the states of the network.
func (c *Chain) widePi() []wide.Float {
	pi, total := make([]wide.Float, c.net.Len()), wide.Exp(c.logTotal)
	for i, l := range c.net.LogMass {
		pi[i] = wide.Exp(l).Div(total)
	}
	return pi
}

// flowAlong returns Q for the arc e of the network, which leaves state i.
func (c *Chain) flowAlong(i, e int32) wide.Float {
	// A sum of the logarithms would round off digits that the masses have.
	return wide.Exp(min(c.net.LogMass[i], c.net.LogMass[c.net.To[e]])).Mul(wide.Exp(c.net.LogSpeed(e) - c.logTotal))
}

// tabulate returns the values of a StateFunction on the states of the network.
func (c *Chain) tabulate(ctx context.Context, u reflect.Value) ([]wide.Float, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	var table []float64
	if u.Kind() == reflect.Slice {
		if table, _ = reflect.TypeAssert[[]float64](u.Convert(reflect.TypeOf(table))); len(table) != c.size {
			return nil, fmt.Errorf("metro: the function has %d values, and the chain has %d states", len(table), c.size)
		}
	} else {
		g, ok := realfunc.Of(u.Interface())
		if !ok {
			return nil, errors.New("metro: the function is nil")
		}
		f := g.OnSlices()
		table = make([]float64, c.size)
		if err := c.eachPoint(ctx, g.Dim(), func(state int, x []float64) { table[state] = f(x) }); err != nil {
			return nil, err
		}
	}
	values := make([]wide.Float, c.net.Len())
	for i := range values {
		state := c.live.Member(int32(i))
		if !(math.Abs(table[state]) <= math.MaxFloat64) {
			return nil, fmt.Errorf("metro: the function is %v at %s: it must be finite", table[state], c.name(state))
		}
		values[i] = wide.From(table[state])
	}
	return values, ctx.Err()
}

// checkIrreducible fails unless the chain has a positive gap.
func (c *Chain) checkIrreducible() error {
	switch err := c.check(); {
	case err != nil:
		return err
	case c.net.Len() < 2:
		return errors.New("metro: the chain has one state: it needs two of positive density")
	case c.Pieces() > 1:
		return errors.New("metro: " + c.Warning())
	}
	return nil
}

// checkWalls fails if the network has lowered the walls of the density to bring them into range,
// and the logarithm of some result is large enough to depend on their height.
func (c *Chain) checkWalls(what string, logs ...float64) error {
	if !slices.ContainsFunc(logs, c.dependsOnWalls) {
		return nil
	}
	return fmt.Errorf("metro: the %s depends on a wall of %.3g in the log density, which is out of reach: cap the energy, or forbid the wall with +Inf", what, -slices.Min(c.untamed))
}

func (c *Chain) dependsOnWalls(log float64) bool {
	return c.untamed != nil && math.Abs(log) > network.Cliff/2 && !math.IsInf(log, 0)
}

// formatLog gives six digits of the number that has a given logarithm, whatever its size.
func formatLog(log float64) string {
	return numfmt.FromLog(log, 'g', 6)
}
