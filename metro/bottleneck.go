package metro

import (
	"context"
	"fmt"
	"math"
	"slices"

	"metrolab/metro/internal/wide"
)

// A Cut is a set C of states that the chain is slow to leave, with Cheeger's bounds on the gap.
// A value too small for a float64 is NaN, and its logarithm is right.
type Cut struct {
	// Chain is the chain that is cut.
	Chain *Chain
	// States lists C, which is the less probable side, ascending.
	States []int
	// Mass is π(C).
	Mass, LogMass float64
	// Conductance is h = Q(C, Cᶜ)/π(C).
	Conductance, LogConductance float64
	// Lower is h²/2.
	Lower, LogLower float64
	// Upper is h/π(Cᶜ), the bound from the indicator of C. It is at most 2h.
	Upper, LogUpper float64
}

// Bottleneck returns the level set of the slowest eigenfunction that has the least conductance.
// The proof of Cheeger's inequality looks only at those sets, so both bounds hold even if some
// other set has less.
func Bottleneck(ctx context.Context, c *Chain) (*Cut, error) {
	if err := c.checkIrreducible(); err != nil {
		return nil, err
	}
	s, err := Eigen(ctx, c, 1)
	if err != nil {
		return nil, err
	}
	cut := c.sweepLevels(s)
	if err := c.checkWalls("bottleneck", cut.LogMass); err != nil {
		return nil, err
	}
	return cut, ctx.Err()
}

func (c *Chain) sweepLevels(s *Spectrum) *Cut {
	n := c.net.Len()
	order, phi := make([]int32, n), make([]wide.Float, n)
	for i := range order {
		order[i] = int32(i)
		phi[i], _ = s.phi(1, i)
	}
	slices.SortStableFunc(order, func(i, j int32) int {
		switch {
		case phi[i].Less(phi[j]):
			return -1
		case phi[j].Less(phi[i]):
			return 1
		}
		return 0
	})

	// Cut k has the states order[:k+1] below it.
	pi, flows := c.widePi(), c.cutFlows(order)
	above := make([]wide.Float, n)
	for k := n - 2; k >= 0; k-- {
		above[k] = above[k+1].Add(pi[order[k+1]])
	}
	var below, least, mass, rest wide.Float
	var side []int32
	for k, flow := range flows {
		below = below.Add(pi[order[k]])
		light, heavy, states := below, above[k], order[:k+1]
		if heavy.Less(light) {
			light, heavy, states = heavy, light, order[k+1:]
		}
		if h := flow.Div(light); side == nil || h.Less(least) {
			least, mass, rest, side = h, light, heavy, states
		}
	}
	slices.Sort(side)
	lower, upper := least.Mul(least).Scale(0.5), least.Div(rest)
	if s.tailWarning() != "" {
		// Rounding hides part of the eigenfunction, so a level set may have been missed.
		lower = wide.Exp(math.Min(lower.Log(), s.LogValues[1]))
	}
	return &Cut{
		Chain: c, States: c.members(side), Mass: inRange(mass), LogMass: mass.Log(),
		Conductance: inRange(least), LogConductance: least.Log(),
		Lower: inRange(lower), LogLower: lower.Log(), Upper: inRange(upper), LogUpper: upper.Log(),
	}
}

// cutFlows returns the flow between order[:k+1] and the other states, for each k but the last.
// A running sum would subtract, and lose the bottleneck. So each edge is added to the few nodes of
// a segment tree that cover the cuts which it crosses.
func (c *Chain) cutFlows(order []int32) []wide.Float {
	g, cuts := c.net, len(order)-1
	rank := make([]int, len(order))
	for k, i := range order {
		rank[i] = k
	}
	tree := make([]wide.Float, 2*cuts)
	for _, i := range order {
		for e := g.Start[i]; e < g.Start[i+1]; e++ {
			if rank[g.To[e]] < rank[i] {
				continue
			}
			flow := c.flowAlong(i, e)
			for lo, hi := cuts+rank[i], cuts+rank[g.To[e]]; lo < hi; lo, hi = (lo+1)/2, hi/2 {
				if lo%2 == 1 {
					tree[lo].Accumulate(flow)
				}
				if hi%2 == 1 {
					tree[hi-1].Accumulate(flow)
				}
			}
		}
	}
	for node := 1; node < len(tree); node++ {
		tree[node] = tree[node].Add(tree[node/2])
	}
	return tree[cuts:]
}

// String describes the set, and gives the bounds.
func (c *Cut) String() string {
	if c == nil || c.Chain == nil {
		return "empty cut"
	}
	return fmt.Sprintf("bottleneck around %d of %d states, of probability %s and conductance %s\n%s ≤ gap ≤ %s",
		len(c.States), c.Chain.Len(), formatLog(c.LogMass), formatLog(c.LogConductance), formatLog(c.LogLower), formatLog(c.LogUpper))
}
