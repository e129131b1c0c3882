package multigrid

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/internal/budget"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/par"
)

// A graph holds the conductances of a Laplacian K, in compressed rows.
type graph struct {
	start, to   []int32
	conductance []float64
}

func (g graph) len() int { return len(g.start) - 1 }

func conductances(net *network.Network) graph {
	g := graph{net.Start, net.To, budget.Make[float64](len(net.To))}
	par.Blocks(g.len(), func(lo, hi int) {
		logSpeed, speed := 0.0, 1.0
		for i := lo; i < hi; i++ {
			for e := g.start[i]; e < g.start[i+1]; e++ {
				if l := net.LogSpeed(e); l != logSpeed {
					logSpeed, speed = l, math.Exp(l)
				}
				w := min(net.Root[i], net.Root[g.to[e]])
				g.conductance[e] = speed * (w * w)
			}
		}
	})
	return g
}

// degrees returns the diagonal of K.
func (g graph) degrees() []float64 {
	d := make([]float64, g.len())
	par.Blocks(len(d), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			d[i] = floats.Sum(g.conductance[g.start[i]:g.start[i+1]])
		}
	})
	return d
}

// coarsen merges the states in groups of up to eight, or more around a hub, and returns the group of each.
func coarsen(g graph, degree []float64) (graph, []int32) {
	// On a uniform grid in d dimensions the best pairs have a cost of d, and the mean number of neighbours
	// is 2d. So the limit admits those, with an empirical floor for sparser graphs.
	limit := max(10, float64(len(g.to))/float64(g.len()))
	var aggregate []int32
	for range 3 { // pairs of pairs of pairs
		pairOf, pairs := match(g, degree, limit)
		g = merge(g, pairOf, pairs)
		sums := make([]float64, pairs)
		for i, p := range pairOf {
			sums[p] += degree[i]
		}
		degree = sums
		if aggregate == nil {
			aggregate = pairOf
			continue
		}
		for i, a := range aggregate {
			aggregate[i] = pairOf[a]
		}
	}
	return g, aggregate
}

// match pairs neighbours greedily, and returns the pair of each state and their number. The cost of a pair is
// the condition number that smoothing is left with if its two states move as one.
//
// A state with no free partner may join the pair of a hub, a neighbour whose degree dwarfs its own. The
// hub hardly moves for such states, so the cost holds for any number of them.
func match(g graph, degree []float64, limit float64) (pairOf []int32, pairs int) {
	const hubRatio = 64 // empirical
	pairOf = slices.Repeat([]int32{-1}, g.len())
	for i := range int32(g.len()) {
		if pairOf[i] >= 0 {
			continue
		}
		partner, costToBeat := int32(-1), limit
		for e := g.start[i]; e < g.start[i+1]; e++ {
			if j := g.to[e]; pairOf[j] < 0 || partner < 0 && degree[j] > hubRatio*degree[i] {
				if cost := degree[i] / g.conductance[e] * (degree[j] / (degree[i] + degree[j])); cost < costToBeat {
					// A later neighbour must be clearly better, by an empirical factor, so that smooth regions form boxes.
					partner, costToBeat = j, cost/1.3
				}
			}
		}
		if partner >= 0 && pairOf[partner] >= 0 {
			pairOf[i] = pairOf[partner]
			continue
		}
		if pairOf[i] = int32(pairs); partner >= 0 {
			pairOf[partner] = pairOf[i]
		}
		pairs++
	}
	return pairOf, pairs
}

// merge returns the graph of some groups of states.
func merge(g graph, groupOf []int32, groups int) graph {
	return mergeArcs(g.start, g.to, groupOf, groups, func(_, e int32) float64 { return g.conductance[e] })
}

// mergeArcs adds up the conductances between groups. It leaves out the states of group -1, and arcs of conductance 0.
func mergeArcs(start, to, groupOf []int32, groups int, conductance func(state, arc int32) float64) graph {
	// A counting sort leaves the members of each group in members[first[group]:first[group+1]].
	first, arcs := make([]int32, groups+2), int32(0)
	for i, group := range groupOf {
		if group >= 0 {
			first[group+2]++
			arcs += start[i+1] - start[i]
		}
	}
	for group := range groups {
		first[group+2] += first[group+1]
	}
	members := make([]int32, first[groups+1])
	for i, group := range groupOf {
		if group >= 0 {
			members[first[group+1]] = int32(i)
			first[group+1]++
		}
	}

	g := graph{make([]int32, groups+1), budget.Make[int32](int(arcs))[:0], budget.Make[float64](int(arcs))[:0]}
	arcTo := slices.Repeat([]int32{-1}, groups) // the latest arc into each group
	for group := range int32(groups) {
		for _, i := range members[first[group]:first[group+1]] {
			for e := start[i]; e < start[i+1]; e++ {
				other := groupOf[to[e]]
				if other < 0 || other == group {
					continue
				}
				if c := conductance(i, e); arcTo[other] >= g.start[group] {
					g.conductance[arcTo[other]] += c
				} else if c > 0 {
					arcTo[other] = int32(len(g.to))
					g.to, g.conductance = append(g.to, other), append(g.conductance, c)
				}
			}
		}
		g.start[group+1] = int32(len(g.to))
	}
	return g
}
