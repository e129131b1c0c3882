package markov

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"metrolab/metro/internal/grid"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/wide"
)

// A Graph is the random walk that leaves a vertex by an edge with a probability in proportion to its weight.
type Graph struct {
	steps     []step // with the logarithms of the weights
	pairs     []pair
	logDegree []float64
	// Symmetric says that each edge has the weight of its reverse.
	Symmetric bool
}

// NewGraph takes the edges between n vertices. The Value of each is the logarithm of its weight, finite or
// -Inf. Unless the graph is directed, an entry is an edge in both directions, but a loop counts once.
func NewGraph(n int, edges []Entry, directed bool) (*Graph, error) {
	if err := CheckSize(float64(n), 2*float64(len(edges))); err != nil {
		return nil, err
	}
	g := &Graph{steps: make([]step, 0, len(edges)), logDegree: slices.Repeat([]float64{math.Inf(-1)}, n)}
	for _, e := range edges {
		if !directed { // so that the whole weight of a pair is in its step up
			e.From, e.To = min(e.From, e.To), max(e.From, e.To)
		}
		if !isZero(e.Value) {
			g.steps = append(g.steps, step{e.From, e.To, e.Value})
		}
	}
	if len(g.steps) == 0 {
		return nil, errors.New("metro: the graph has no edge of positive weight")
	}
	g.sumDegrees(directed)
	g.pairs = pairUp(n, g.steps)
	g.Symmetric = !directed || !slices.ContainsFunc(g.pairs, func(p pair) bool { return p.up != p.down })
	return g, grid.RangeOf(g.logDegree).CheckConstant()
}

// sumDegrees sums the weights at each vertex over the greatest of them, so that nothing overflows.
func (g *Graph) sumDegrees(directed bool) {
	eachEnd := func(visit func(vertex int32, log float64)) {
		for _, s := range g.steps {
			if visit(s.from, s.log); !directed && s.from != s.to {
				visit(s.to, s.log)
			}
		}
	}
	sums := make([]float64, len(g.logDegree))
	eachEnd(func(x int32, log float64) { g.logDegree[x] = max(g.logDegree[x], log) })
	eachEnd(func(x int32, log float64) { sums[x] += math.Exp(log - g.logDegree[x]) })
	for x, sum := range sums {
		g.logDegree[x] += math.Log(sum)
	}
}

// Arcs returns the moves of the walk on a directed graph. It stays at a vertex that no edge leaves.
func (g *Graph) Arcs() ([]Arc, error) {
	const least = -1e9 // so that products of a million probabilities are still within the range of a wide.Float
	arcs := make([]Arc, len(g.steps))
	for k, s := range g.steps {
		log := s.log - g.logDegree[s.from]
		if log < least {
			return nil, fmt.Errorf("metro: the edge from %d to %d has the probability exp(%.3g), and in a directed graph the limit is exp(%g): leave it out", s.from, s.to, log, least)
		}
		arcs[k] = Arc{s.from, s.to, wide.Exp(log)}
	}
	return arcs, nil
}

// Chain returns the walk on a symmetric graph, whose π is in proportion to the degrees. So a vertex that has
// no edge is removed.
func (g *Graph) Chain() *Chain {
	return newChain(slices.Clone(g.logDegree), func(logMass []float64, live network.Subset) *network.Network {
		edges := make([]network.Edge, len(g.pairs))
		for k, p := range g.pairs {
			edges[k] = network.Edge{A: live.State(int(p.lo)), B: live.State(int(p.hi)), LogSpeed: p.up - min(g.logDegree[p.lo], g.logDegree[p.hi])}
		}
		return network.FromEdges(logMass, edges)
	})
}
