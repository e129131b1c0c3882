package paths

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"metrolab/metro/internal/budget"
	"metrolab/metro/internal/par"
	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/vec"
	"metrolab/metro/internal/wide"
)

// A spread holds a few spanning trees. Each serves the targets near its root.
type spread struct {
	forest
	trees  [][]int32 // as [forest.grow] returns them
	roots  []int32
	treeOf []int32 // of each target, by state
}

// Spread returns paths on a connected network that keep out of each other's way, given the flow Q of each arc.
//
// The targets are divided among some roots, and the paths to those of one root follow one spanning tree. It is the
// tree of shortest paths for the cost (F + δ)/Q, where F is what the earlier trees carry. That is the derivative
// of the energy ΣF²/Q, so together the trees tend to an electric current, which fills a passage evenly and does not
// hug a corner. Their loads cost O(states) for each tree.
func Spread(ctx context.Context, d Demand, flow []wide.Float) (Family, error) {
	s := &spread{forest: newForest(d), roots: chooseRoots(d, treeCount(d))}
	if err := budget.Check("the spread paths", 4*float64(len(s.roots))*float64(d.Net.Len())); err != nil {
		return nil, err
	}
	resistance := make([]wide.Float, len(flow))
	for e, q := range flow {
		resistance[e] = wide.From(1).Div(q)
	}
	// The trees that carry most go first, so that the small ones can level what they leave.
	shares := s.divideTargets(resistance)
	order := make([]int, len(shares))
	for t := range order {
		order[t] = t
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(shares[b], shares[a]) })

	const together = 2 // trees are grown from the same costs, in parallel
	s.trees = make([][]int32, len(s.roots))
	cost, current, carried := make([]wide.Float, len(flow)), make([]float64, len(flow)), make([]float64, d.Net.Len())
	done := 0
	for batch := range slices.Chunk(order, together) {
		if err := progress.Report(ctx, "spreading the paths", float64(done)/float64(len(order))); err != nil {
			return nil, err
		}
		// δ is about what the batch adds to an edge on its main route, and keeps that route where Q is large.
		delta := float64(len(batch)) * shares[batch[0]] / 2
		for e, r := range resistance {
			cost[e] = r.Scale(current[e] + delta)
		}
		par.For(len(batch), func(k int) { s.trees[batch[k]] = s.grow(new(queue), s.roots[batch[k]:][:1], cost) })
		for _, t := range batch {
			vec.Narrow(carried, d.Source, wide.From(shares[t]))
			for _, e := range slices.Backward(s.trees[t]) {
				mass := carried[s.from(e)]
				carried[d.Net.To[e]] += mass
				current[e] += mass
				current[s.reverse[e]] = current[e]
			}
		}
		done += len(batch)
	}
	return s, nil
}

// treeCount gives each edge across a plane domain about two trees, as far as time and memory allow.
func treeCount(d Demand) int {
	const least, mostArcs = 16, 1 << 26
	n := d.Net.Len()
	return max(min(2*int(math.Sqrt(float64(n))), mostArcs/n), least)
}

// chooseRoots takes a target from each of some equal shares of the sinks' mass. It takes it at random, though
// the same in every run, since a regular choice could fall in a few columns of a grid.
func chooseRoots(d Demand, count int) (roots []int32) {
	rng := rand.New(rand.NewPCG(1, 1))
	share, next, sum := 0, rng.Float64(), 0.0
	for _, y := range d.Targets {
		if sum += float64(count) * d.Sink[y].Float64(); sum > next {
			roots = append(roots, y)
		}
		for sum > next {
			share++
			next = float64(share) + rng.Float64()
		}
	}
	return roots
}

// divideTargets gives each state to the nearest root, and returns the mass of the sinks of each.
func (s *spread) divideTargets(cost []wide.Float) []float64 {
	s.treeOf = make([]int32, s.Net.Len())
	for t, root := range s.roots {
		s.treeOf[root] = int32(t)
	}
	for _, e := range s.grow(new(queue), s.roots, cost) {
		s.treeOf[s.from(e)] = s.treeOf[s.Net.To[e]]
	}
	shares := make([]float64, len(s.roots))
	for _, y := range s.Targets {
		shares[s.treeOf[y]] += s.Sink[y].Float64()
	}
	return shares
}

func (s *spread) Path(x, y int32) []int32 {
	tree := s.trees[s.treeOf[y]]
	up, down := s.toRoot(tree, x), s.toRoot(tree, y)
	for len(up) > 1 && len(down) > 1 && up[len(up)-2] == down[len(down)-2] {
		up, down = up[:len(up)-1], down[:len(down)-1]
	}
	slices.Reverse(down)
	return append(up, down[1:]...)
}
