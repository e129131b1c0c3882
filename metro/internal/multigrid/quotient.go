package multigrid

import (
	"context"
	"math"

	"metrolab/metro/internal/network"
	"metrolab/metro/internal/par"
)

// A Quotient is a network in which groups of states are joined into one, and others are left out.
type Quotient struct {
	// Group numbers the group of each state, or is -1. The groups must be connected to each other.
	Group  []int32
	Groups int
	// Conductances are divided by e^LogUnit. Those below e^LogLeast are left out.
	LogUnit, LogLeast float64
}

// NewLaplacian builds the hierarchy of a quotient of a network.
func NewLaplacian(ctx context.Context, net *network.Network, q Quotient) (*Laplacian, error) {
	return newLaplacian(ctx, mergeArcs(net.Start, net.To, q.Group, q.Groups, func(state, arc int32) float64 {
		if l := net.LogConductance(state, arc); l >= q.LogLeast {
			return math.Exp(l - q.LogUnit)
		}
		return 0
	}))
}

// Energy returns uᵀKv, from the differences along the edges.
func (k *Laplacian) Energy(u, v []float64) float64 {
	g := k.fine
	return par.Sum(len(u), func(lo, hi int) (sum float64) {
		for i := lo; i < hi; i++ {
			for e := g.start[i]; e < g.start[i+1]; e++ {
				j := g.to[e]
				sum += g.conductance[e] * (u[i] - u[j]) * (v[i] - v[j])
			}
		}
		return sum / 2
	})
}
