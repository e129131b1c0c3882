package paths

import (
	"context"
	"slices"

	"metrolab/metro/internal/par"
	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/wide"
)

type shortest struct {
	forest
	trees [][]int32 // of each target
}

// Shortest returns the paths of least cost on a connected network, given a symmetric cost for each
// arc. Among equal costs it prefers fewer steps. Their loads cost O(states) for each target.
func Shortest(ctx context.Context, d Demand, cost []wide.Float) (Family, error) {
	s := &shortest{forest: newForest(d), trees: make([][]int32, len(d.Targets))}
	par.With(len(d.Targets), func() *queue { return new(queue) }, func(f *queue, t int, caller bool) {
		if caller {
			_ = progress.Report(ctx, "finding shortest paths", float64(t)/float64(len(d.Targets))) // the error is that of ctx
		}
		if ctx.Err() == nil {
			s.trees[t] = s.grow(f, d.Targets[t:t+1], cost)
		}
	})
	return s, ctx.Err()
}

func (s *shortest) Path(x, y int32) []int32 {
	t, _ := slices.BinarySearch(s.Targets, y)
	return s.toRoot(s.trees[t], x)
}

// Load finds the distances from the root outwards, and gathers the loads from the leaves inwards.
func (s *shortest) Load(ctx context.Context, load, length []wide.Float) error {
	return sumLoads(ctx, load, len(s.Targets), func() func(int, []wide.Float) error {
		distance, carried := make([]wide.Float, s.Net.Len()), make([]wide.Float, s.Net.Len())
		return func(t int, load []wide.Float) error {
			root := s.Targets[t]
			distance[root], carried[root] = wide.Float{}, wide.Float{}
			for _, e := range s.trees[t] {
				x := s.from(e)
				distance[x] = distance[s.Net.To[e]].Add(length[e])
				carried[x] = distance[x].Mul(s.Source[x]).Mul(s.Sink[root])
			}
			for _, e := range slices.Backward(s.trees[t]) {
				load[e].Accumulate(carried[s.from(e)])
				carried[s.Net.To[e]].Accumulate(carried[s.from(e)])
			}
			return nil
		}
	})
}
