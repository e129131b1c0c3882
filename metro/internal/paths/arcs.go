package paths

import (
	"context"
	"slices"

	"metrolab/metro/internal/network"
	"metrolab/metro/internal/par"
	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/wide"
)

// Arc returns the arc from i to j, or -1.
func Arc(g *network.Network, i, j int32) int32 {
	if k := slices.Index(g.Neighbours(i), j); k >= 0 {
		return g.Start[i] + int32(k)
	}
	return -1
}

// Reverses returns for each arc the one that runs against it.
func Reverses(g *network.Network) []int32 {
	reverse := make([]int32, len(g.To))
	par.Blocks(g.Len(), func(lo, hi int) {
		for i := int32(lo); i < int32(hi); i++ {
			for e := g.Start[i]; e < g.Start[i+1]; e++ {
				reverse[e] = Arc(g, g.To[e], i)
			}
		}
	})
	return reverse
}

// OnEdges calls f once for each edge, in order, with the arc e that leaves its lesser state i. It
// returns the value for each arc.
func OnEdges(ctx context.Context, g *network.Network, f func(i, e int32) (wide.Float, error)) ([]wide.Float, error) {
	values := make([]wide.Float, len(g.To))
	for i := range int32(g.Len()) {
		if i%256 == 0 {
			if err := progress.Report(ctx, "weighing the edges", float64(i)/float64(g.Len())); err != nil {
				return nil, err
			}
		}
		for e := g.Start[i]; e < g.Start[i+1]; e++ {
			if j := g.To[e]; i < j {
				v, err := f(i, e)
				if err != nil {
					return nil, err
				}
				values[e], values[Arc(g, j, i)] = v, v
			}
		}
	}
	return values, nil
}
