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

// coarsen merges the states in groups of up to eight, and returns the group of each.
func coarsen(g graph, degree []float64) (graph, []int32) {
	// On a uniform grid in d dimensions the best pairs have a cost of d, and the mean number of neighbours
	// is 2d. So the limit admits those, with an empirical floor for sparser graphs.
	limit := max(10, float64(len(g.to))/float64(g.len()))
	var aggregate []int32
	for range 3 { // pairs of pairs of pairs
		pairOf, pairs := match(g, degree, limit)
		g = merge(g, pairOf, pairs)
		sums := make([]float64, len(pairs))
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

// match pairs neighbours greedily; a state left alone is paired with -1. The cost of a pair is
// the condition number that smoothing is left with if its two states move as one.
func match(g graph, degree []float64, limit float64) (pairOf []int32, pairs [][2]int32) {
	pairOf = slices.Repeat([]int32{-1}, g.len())
	pairs = make([][2]int32, 0, g.len()*5/8)
	for i := range int32(g.len()) {
		if pairOf[i] >= 0 {
			continue
		}
		partner, costToBeat := int32(-1), limit
		for e := g.start[i]; e < g.start[i+1]; e++ {
			if j := g.to[e]; pairOf[j] < 0 {
				if cost := degree[i] / g.conductance[e] * (degree[j] / (degree[i] + degree[j])); cost < costToBeat {
					// A later neighbour must be clearly better, by an empirical factor, so that smooth regions form boxes.
					partner, costToBeat = j, cost/1.3
				}
			}
		}
		pairOf[i] = int32(len(pairs))
		if partner >= 0 {
			pairOf[partner] = pairOf[i]
		}
		pairs = append(pairs, [2]int32{i, partner})
	}
	return pairOf, pairs
}

// merge returns the graph of the pairs.
func merge(g graph, pairOf []int32, pairs [][2]int32) graph {
	start := make([]int32, len(pairs)+1)
	to, conductance := budget.Make[int32](len(g.to))[:0], budget.Make[float64](len(g.to))[:0]
	arcTo := slices.Repeat([]int32{-1}, len(pairs)) // the latest arc into each pair
	for p, pair := range pairs {
		for _, i := range pair {
			if i < 0 {
				break
			}
			for e := g.start[i]; e < g.start[i+1]; e++ {
				switch q := pairOf[g.to[e]]; {
				case int(q) == p:
				case arcTo[q] >= start[p]:
					conductance[arcTo[q]] += g.conductance[e]
				default:
					arcTo[q] = int32(len(to))
					to, conductance = append(to, q), append(conductance, g.conductance[e])
				}
			}
		}
		start[p+1] = int32(len(to))
	}
	return graph{start, to, conductance}
}
