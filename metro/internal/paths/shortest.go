package paths

import (
	"container/heap"
	"context"
	"slices"

	"metrolab/metro/internal/par"
	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/wide"
)

type shortest struct {
	Demand
	reverse []int32
	// trees holds for each target the arc by which every other state leaves for it. An arc comes
	// after the one that continues its path.
	trees [][]int32
}

// Shortest returns the paths of least cost on a connected network, given a symmetric cost for each
// arc. Among equal costs it prefers fewer steps. Their loads cost O(states) for each target.
func Shortest(ctx context.Context, d Demand, cost []wide.Float) (Family, error) {
	s := &shortest{Demand: d, reverse: Reverses(d.Net), trees: make([][]int32, len(d.Targets))}
	par.With(len(d.Targets), func() *queue { return new(queue) }, func(f *queue, t int, caller bool) {
		if caller {
			_ = progress.Report(ctx, "finding shortest paths", float64(t)/float64(len(d.Targets))) // the error is that of ctx
		}
		if ctx.Err() == nil {
			s.trees[t] = s.grow(f, d.Targets[t], cost)
		}
	})
	return s, ctx.Err()
}

// A label is a tentative path from a state to the root of a tree, which leaves the state by arc.
type label struct {
	cost       wide.Float
	steps      int32
	state, arc int32
}

func (a label) before(b label) bool {
	if a.cost == b.cost {
		return a.steps < b.steps
	}
	return a.cost.Less(b.cost)
}

// A queue is a heap of labels. Callers change the slice themselves, so that no label is boxed.
type queue []label

func (f *queue) Len() int           { return len(*f) }
func (f *queue) Less(i, j int) bool { return (*f)[i].before((*f)[j]) }
func (f *queue) Swap(i, j int)      { (*f)[i], (*f)[j] = (*f)[j], (*f)[i] }
func (f *queue) Push(x any)         { *f = append(*f, x.(label)) }
func (f *queue) Pop() any           { *f = (*f)[:len(*f)-1]; return nil }

// grow returns the tree of shortest paths to a root, by Dijkstra's algorithm.
func (s *shortest) grow(f *queue, root int32, cost []wide.Float) []int32 {
	g := s.Net
	tree := make([]int32, 0, g.Len()-1)
	best, settled := make([]label, g.Len()), make([]bool, g.Len())
	for *f = append(*f, label{state: root}); len(*f) > 0; {
		at := (*f)[0]
		heap.Pop(f)
		if settled[at.state] {
			continue
		}
		if settled[at.state] = true; at.state != root {
			tree = append(tree, at.arc)
		}
		for e := g.Start[at.state]; e < g.Start[at.state+1]; e++ {
			if j := g.To[e]; !settled[j] {
				if next := (label{at.cost.Add(cost[e]), at.steps + 1, j, s.reverse[e]}); best[j].steps == 0 || next.before(best[j]) {
					best[j], *f = next, append(*f, next)
					heap.Fix(f, len(*f)-1)
				}
			}
		}
	}
	return tree
}

func (s *shortest) from(e int32) int32 { return s.Net.To[s.reverse[e]] }

func (s *shortest) Path(x, y int32) []int32 {
	t, _ := slices.BinarySearch(s.Targets, y)
	path := []int32{x}
	for _, e := range slices.Backward(s.trees[t]) {
		if s.from(e) == path[len(path)-1] {
			path = append(path, s.Net.To[e])
		}
	}
	return path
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
