package paths

import (
	"container/heap"
	"slices"

	"metrolab/metro/internal/wide"
)

// A forest is what the families that follow spanning trees share.
type forest struct {
	Demand
	reverse []int32
}

func newForest(d Demand) forest { return forest{d, Reverses(d.Net)} }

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

// grow returns the shortest paths to the nearest of some roots, by Dijkstra's algorithm: the arc by which every
// other state leaves. An arc comes after the one that continues its path.
func (s *forest) grow(f *queue, roots []int32, cost []wide.Float) []int32 {
	g := s.Net
	tree := make([]int32, 0, g.Len()-1)
	best, settled := make([]label, g.Len()), make([]bool, g.Len())
	for _, root := range roots {
		*f = append(*f, label{state: root})
	}
	for len(*f) > 0 {
		at := (*f)[0]
		heap.Pop(f)
		if settled[at.state] {
			continue
		}
		if settled[at.state] = true; at.steps > 0 {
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

func (s *forest) from(e int32) int32 { return s.Net.To[s.reverse[e]] }

// toRoot returns the states from x to the root of a tree.
func (s *forest) toRoot(tree []int32, x int32) []int32 {
	path := []int32{x}
	for _, e := range slices.Backward(tree) {
		if s.from(e) == path[len(path)-1] {
			path = append(path, s.Net.To[e])
		}
	}
	return path
}
