package bounds

import (
	"math"
	"slices"

	"metrolab/metro/internal/markov"
	"metrolab/metro/internal/spectrum"
	"metrolab/metro/internal/wide"
)

// A Cut is a set C of nodes with π(C) ≤ 1/2, and the bounds on the gap that it gives.
type Cut struct {
	Nodes       []int32    // ascending
	Mass        wide.Float // π(C)
	Conductance wide.Float // h = Q(C, Cᶜ)/π(C)
	Lower       wide.Float // h²/2
	Upper       wide.Float // h/π(Cᶜ), from the indicator of C as a test function
}

// SweepCut returns the level set of the eigenfunction φ1 that has the least conductance. The proof of
// Cheeger's inequality looks only at those sets, so the lower bound holds even if another set has less.
func SweepCut(c *markov.Chain, s *spectrum.Spectrum) Cut {
	n := c.Net.Len()
	order, phi := make([]int32, n), make([]wide.Float, n)
	for i := range order {
		order[i] = int32(i)
		phi[i], _ = s.Phi(1, i)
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

	// Cut k has the nodes order[:k+1] below it.
	pi, flows := c.Pi(), cutFlows(c, order)
	above := make([]wide.Float, n)
	for k := n - 2; k >= 0; k-- {
		above[k] = above[k+1].Add(pi[order[k+1]])
	}
	var below, least, mass, rest wide.Float
	var side []int32
	for k, flow := range flows {
		below = below.Add(pi[order[k]])
		light, heavy, nodes := below, above[k], order[:k+1]
		if heavy.Less(light) {
			light, heavy, nodes = heavy, light, order[k+1:]
		}
		if h := flow.Div(light); side == nil || h.Less(least) {
			least, mass, rest, side = h, light, heavy, nodes
		}
	}
	slices.Sort(side)
	lower, upper := least.Mul(least).Scale(0.5), least.Div(rest)
	if s.Incomplete() != nil {
		// Rounding hides part of the eigenfunction, so a level set may have been missed.
		lower = wide.Exp(math.Min(lower.Log(), s.Values[1].Log()))
	}
	return Cut{Nodes: side, Mass: mass, Conductance: least, Lower: lower, Upper: upper}
}

// cutFlows returns the flow between order[:k+1] and the other nodes, for each k but the last.
// A running sum would subtract, and lose the bottleneck. So each edge is added to the few entries of
// a segment tree that cover the cuts which it crosses.
func cutFlows(c *markov.Chain, order []int32) []wide.Float {
	g, cuts := c.Net, len(order)-1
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
			flow := c.Flow(i, e)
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
	for k := 1; k < len(tree); k++ {
		tree[k] = tree[k].Add(tree[k/2])
	}
	return tree[cuts:]
}
