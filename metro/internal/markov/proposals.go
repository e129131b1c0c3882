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
// probabilities, which are finite or -Inf, and not all -Inf. There is at most one rule,
// which has passed [Rule.Check].
func FromProposals(ctx context.Context, logTarget []float64, moves []Move, rule ...Rule) (*Chain, error) {
	n := len(logTarget)
	if err := cmp.Or(grid.RangeOf(logTarget).CheckConstant(), checkMoves(n, moves), CheckSize(float64(n), float64(len(moves))), ctx.Err()); err != nil {
		return nil, err
	}
	steps := make([]step, len(moves))
	for k, m := range moves {
		steps[k] = step{int32(m.From), int32(m.To), ieee.Log(m.Prob)}
	}
	return hastings(slices.Clone(logTarget), steps, append(rule, Rule{})[0], nil), nil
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

// hastings returns the chain that accepts the proposed steps by a rule. It takes over the log masses.
func hastings(logMass []float64, proposals []step, rule Rule, labels *Labels) *Chain {
	var oneWay []pair
	pairs := pairUp(len(logMass), proposals)
	c := newChain(logMass, func(logMass []float64, live network.Subset) *network.Network {
		edges := make([]network.Edge, 0, len(pairs))
		for _, p := range pairs {
			switch a, b := live.State(int(p.lo)), live.State(int(p.hi)); {
			case a < 0 || b < 0:
			case isZero(p.up) || isZero(p.down):
				oneWay = append(oneWay, p)
			default:
				// The conductance is min(m(a)·up, m(b)·down), and the speed is that over the lesser mass.
				rise := logMass[b] - logMass[a]
				speed := min(p.up+max(0, -rise), p.down+max(0, rise))
				if rule.Barker || rule.Lazy > 0 {
					speed += rule.logFactor(rise + (p.down - p.up))
				}
				edges = append(edges, network.Edge{A: a, B: b, LogSpeed: speed})
			}
		}
		return network.FromEdges(logMass, edges)
	})
	c.Rule, c.Labels = rule, labels
	c.oneWay = c.oneWayWarning(oneWay)
	return c
}

func (c *Chain) oneWayWarning(pairs []pair) string {
	if len(pairs) == 0 {
		return ""
	}
	from, to := int(pairs[0].lo), int(pairs[0].hi)
	if isZero(pairs[0].up) {
		from, to = to, from
	}
	text := fmt.Sprintf("the move from %s to %s is never accepted, since there is no move from %d to %d", c.Name(from), c.Name(to), to, from)
	if len(pairs) > 1 {
		text += fmt.Sprintf(" (one of %d such moves)", len(pairs))
	}
	if c.Labels != nil {
		return text + ": add the reverse, or set Space.AcceptAll to take every move"
	}
	return text + ": add the reverse, or leave the move out"
}
