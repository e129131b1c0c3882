package metro

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"metrolab/metro/internal/density"
	"metrolab/metro/internal/elim"
	"metrolab/metro/internal/ieee"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/progress"
)

// slack is the relative error that rounding may leave in a row's sum or in detailed balance.
const slack = 1e-11

// A Move says that in state From the chain proposes state To with probability Prob.
type Move struct {
	From, To int
	Prob     float64
}

// FromProposals returns the Metropolis-Hastings chain for a target on the states 0 to n-1, given
// by the n logarithms of its unnormalised probabilities. A logarithm of -Inf removes a state.
//
// A proposal from x to y is accepted with probability min(1, π(y)q(y,x) / π(x)q(x,y)), so never
// if y cannot propose x, and [Chain.Warning] names such moves. Moves between the same states add up.
// The proposals from a state may sum to less than 1, and the chain stays put with the probability
// that is left.
func FromProposals(ctx context.Context, logTarget []float64, moves []Move) (*Chain, error) {
	n := len(logTarget)
	for state, l := range logTarget {
		if !(l <= math.MaxFloat64) {
			return nil, density.Log.BadValue(l, fmt.Sprintf("at state %d", state))
		}
	}
	if n == 0 || math.IsInf(slices.Max(logTarget), -1) {
		return nil, errors.New("metro: the target has no state of positive probability")
	}
	if err := cmp.Or(rangeOf(logTarget).checkConstant(), checkMoves(n, moves), ctx.Err()); err != nil {
		return nil, err
	}
	var oneWay []Move
	c := newChain(slices.Clone(logTarget), func(logMass []float64, live network.Subset) *network.Network {
		var edges []network.Edge
		edges, oneWay = hastingsEdges(logMass, live, moves)
		return network.FromEdges(logMass, edges)
	})
	c.oneWay = oneWayWarning(oneWay)
	return c, nil
}

func oneWayWarning(moves []Move) string {
	if len(moves) == 0 {
		return ""
	}
	m := moves[0]
	text := fmt.Sprintf("the move from state %d to state %d is never accepted, since there is no move from %[2]d to %[1]d", m.From, m.To)
	if len(moves) > 1 {
		text += fmt.Sprintf(" (one of %d such moves)", len(moves))
	}
	return text + ": add the reverse, or leave the move out"
}

// hastingsEdges pairs each proposal between states that are not removed with its reverse, and lists
// those that have none.
func hastingsEdges(logMass []float64, live network.Subset, moves []Move) (edges []network.Edge, oneWay []Move) {
	ends := func(m Move) (lo, hi int) { return min(m.From, m.To), max(m.From, m.To) }
	byEdge := func(a, b Move) int {
		aLo, aHi := ends(a)
		bLo, bHi := ends(b)
		return cmp.Or(cmp.Compare(aLo, bLo), cmp.Compare(aHi, bHi))
	}
	moves = slices.Clone(moves)
	slices.SortFunc(moves, byEdge)
	for len(moves) > 0 {
		first := moves[0]
		var up, down float64
		for ; len(moves) > 0 && byEdge(first, moves[0]) == 0; moves = moves[1:] {
			if m := moves[0]; m.From < m.To {
				up += m.Prob
			} else {
				down += m.Prob
			}
		}
		lo, hi := ends(first)
		switch a, b := live.State(lo), live.State(hi); {
		case a < 0 || b < 0 || a == b || up+down == 0:
		case down == 0:
			oneWay = append(oneWay, Move{lo, hi, up})
		case up == 0:
			oneWay = append(oneWay, Move{hi, lo, down})
		default:
			rise := logMass[b] - logMass[a]
			edges = append(edges, network.Edge{A: a, B: b, LogSpeed: min(ieee.Log(up)+max(0, -rise), ieee.Log(down)+max(0, rise))})
		}
	}
	return edges, oneWay
}

func checkMoves(n int, moves []Move) error {
	sums := make([]float64, n)
	for i, m := range moves {
		if min(m.From, m.To) < 0 || max(m.From, m.To) >= n {
			return fmt.Errorf("metro: move %d goes from state %d to state %d, but the states are 0 to %d", i, m.From, m.To, n-1)
		}
		if !(m.Prob >= 0 && m.Prob <= 1) {
			return fmt.Errorf("metro: move %d, from state %d to state %d, has probability %v: it must be from 0 to 1", i, m.From, m.To, m.Prob)
		}
		if m.From != m.To && m.Prob > 0 && m.Prob < leastAccurate {
			return fmt.Errorf("metro: move %d, from state %d to state %d, has probability %v, which has lost digits to underflow: propose it more often, and put the small factor in the log target, which is a LogDensity", i, m.From, m.To, m.Prob)
		}
		sums[m.From] += m.Prob
	}
	for state, sum := range sums {
		if sum > 1+slack {
			return fmt.Errorf("metro: the proposals from state %d have total probability %v: it must be at most 1", state, sum)
		}
	}
	return nil
}

// FromMatrix returns the chain whose transition matrix is m: m.At(x, y) is the probability of a
// step from x to y. The stationary law comes from subtraction-free elimination, so every
// probability is accurate, and the diagonal is only checked. If the chain falls into pieces,
// each has a probability in proportion to its number of states.
//
// FromMatrix fails, naming the entry, unless m is stochastic and reversible to within 1e-11. An
// entry below 9e-311 has lost too many digits to underflow, and is refused too.
func FromMatrix(ctx context.Context, m mat.Matrix) (*Chain, error) {
	if m == nil {
		return nil, errors.New("metro: the transition matrix is nil")
	}
	n, cols := m.Dims()
	if n != cols || n == 0 {
		return nil, fmt.Errorf("metro: the transition matrix is %d x %d: it must be square and not empty", n, cols)
	}
	if err := checkStochastic(ctx, m); err != nil {
		return nil, err
	}
	var edges []network.Edge
	for x := range n {
		for y := range x {
			there, back := m.At(x, y), m.At(y, x)
			const remedy = "give FromProposals the moves and the logarithm of π, as one would a LogDensity"
			if (there == 0) != (back == 0) {
				return nil, fmt.Errorf("metro: the matrix is not reversible: M[%d, %d] = %v but M[%d, %d] = %v; if that 0 is an underflow, %s", x, y, there, y, x, back, remedy)
			}
			if there > 0 && min(there, back) < leastAccurate {
				return nil, fmt.Errorf("metro: of M[%d, %d] = %v and M[%d, %d] = %v, the less has lost digits to underflow: %s", x, y, there, y, x, back, remedy)
			}
			if there > 0 {
				edges = append(edges, network.Edge{A: int32(y), B: int32(x), LogSpeed: ieee.Log(max(there, back))})
			}
		}
	}
	logPi, err := elim.Stationary(ctx, m)
	if err != nil {
		return nil, solverError(ctx, err)
	}
	if err := checkBalance(m, logPi, edges); err != nil {
		return nil, err
	}
	return newChain(logPi, func(logMass []float64, _ network.Subset) *network.Network {
		return network.FromEdges(logMass, edges)
	}), nil
}

func checkStochastic(ctx context.Context, m mat.Matrix) error {
	n, _ := m.Dims()
	for x := range n {
		if err := progress.Report(ctx, "checking the matrix", float64(x)/float64(n)); err != nil {
			return err
		}
		var sum float64
		for y := range n {
			p := m.At(x, y)
			// A diagonal made as 1 less the rest of its row can round to just below zero.
			if !(p >= 0 || x == y && p >= -slack) || p > 1+slack {
				return fmt.Errorf("metro: the matrix is not stochastic: M[%d, %d] = %v is not a probability", x, y, p)
			}
			sum += p
		}
		if math.Abs(sum-1) > slack {
			return fmt.Errorf("metro: the matrix is not stochastic: row %d sums to %v; M[%d, %d] = %v should be what the rest of the row leaves of 1", x, sum, x, x, m.At(x, x))
		}
	}
	return nil
}

// checkBalance names the edge that is furthest from detailed balance, if any is too far.
func checkBalance(m mat.Matrix, logMass []float64, edges []network.Edge) error {
	var err error
	worst := 0.0
	for _, e := range edges {
		x, y := int(e.A), int(e.B)
		excess := logMass[x] - logMass[y] + ieee.Log(m.At(x, y)) - ieee.Log(m.At(y, x))
		if size := math.Abs(excess); size > slack+1e-15*math.Abs(logMass[x]+logMass[y]) && size > worst {
			worst = size
			err = fmt.Errorf("metro: the matrix is not reversible: π[%d]·M[%d, %d] is %.12g times π[%d]·M[%d, %d], and they must be equal", x, x, y, math.Exp(excess), y, y, x)
		}
	}
	return err
}
