package network

import (
	"cmp"
	"context"
	"slices"
)

// LogScales estimates the logarithms of the non-zero eigenvalues, ascending. The estimates
// capture the exponential order, and may be off by a factor polynomial in the number of states.
//
// Edges are added in order of falling conductance, as in Kruskal's algorithm. One that joins two
// clusters is the saddle between two wells. It gives the eigenvalue of the two-state chain that they
// form: its conductance times 1/m(a) + 1/m(b), for the masses of the clusters.
func (g *Network) LogScales(ctx context.Context) ([]float64, error) {
	type edge struct {
		logConductance float64
		a, b           int32
	}
	edges := make([]edge, 0, len(g.To)/2)
	for i := range int32(g.Len()) {
		for e := g.Start[i]; e < g.Start[i+1]; e++ {
			if i < g.To[e] {
				edges = append(edges, edge{g.LogConductance(i, e), i, g.To[e]})
			}
		}
	}
	slices.SortFunc(edges, func(x, y edge) int {
		if ctx.Err() != nil {
			return 0 // which ends the sort at once
		}
		return cmp.Compare(y.logConductance, x.logConductance)
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	sets, mass := NewForest(g.Len()), slices.Clone(g.LogMass)
	scales := make([]float64, 0, g.Len())
	for _, e := range edges {
		if a, b := sets.Find(e.a), sets.Find(e.b); a != b {
			total := LogAdd(mass[a], mass[b])
			scales = append(scales, e.logConductance+total-mass[a]-mass[b])
			mass[sets.Join(a, b)] = total
		}
	}
	slices.Sort(scales)
	return scales, nil
}
