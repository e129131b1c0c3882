package markov

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"metrolab/metro/internal/grid"
	"metrolab/metro/internal/ieee"
	"metrolab/metro/internal/network"
)

// slack is the relative error that rounding may leave in a row's sum or in detailed balance. It is a
// tenth of the 1e-10 that is promised for eigenvalues, and the worst rounding of a sum of 90,000 terms.
const slack = 1e-11

// A Move says that in state From the chain proposes state To with probability Prob.
type Move struct {
	From, To int
	Prob     float64
}

// FromProposals returns the Metropolis-Hastings chain for the given moves and unnormalised log
// probabilities, which are finite or -Inf, and not all -Inf. It reorders the moves.
func FromProposals(ctx context.Context, logTarget []float64, moves []Move) (*Chain, error) {
	if err := cmp.Or(grid.RangeOf(logTarget).CheckConstant(), checkMoves(len(logTarget), moves), ctx.Err()); err != nil {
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

func checkMoves(n int, moves []Move) error {
	sums := make([]float64, n)
	for i, m := range moves {
		if min(m.From, m.To) < 0 || max(m.From, m.To) >= n {
			return fmt.Errorf("metro: move %d goes from state %d to state %d, but the states are 0 to %d", i, m.From, m.To, n-1)
		}
		if !(m.Prob >= 0 && m.Prob <= 1) {
			return fmt.Errorf("metro: move %d, from state %d to state %d, has probability %v: it must be from 0 to 1", i, m.From, m.To, m.Prob)
		}
		if m.From != m.To && m.Prob > 0 && m.Prob < grid.LeastAccurate {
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

// hastingsEdges pairs each proposal between states that are not removed with its reverse, and lists
// those that have none.
func hastingsEdges(logMass []float64, live network.Subset, moves []Move) (edges []network.Edge, oneWay []Move) {
	ends := func(m Move) (lo, hi int) { return min(m.From, m.To), max(m.From, m.To) }
	byEdge := func(a, b Move) int {
		aLo, aHi := ends(a)
		bLo, bHi := ends(b)
		return cmp.Or(cmp.Compare(aLo, bLo), cmp.Compare(aHi, bHi))
	}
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
			// The conductance is min(m(a)·up, m(b)·down), and the speed is that over the lesser mass.
			rise := logMass[b] - logMass[a]
			edges = append(edges, network.Edge{A: a, B: b, LogSpeed: min(ieee.Log(up)+max(0, -rise), ieee.Log(down)+max(0, rise))})
		}
	}
	return edges, oneWay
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
