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
	steps := make([]step, 0, len(edges))
	for _, e := range edges {
		if steps = append(steps, step{e.From, e.To, e.Value}); !directed && e.From != e.To {
			steps = append(steps, step{e.To, e.From, e.Value})
		}
	}
	// Each degree is summed over its heaviest edge, so that nothing overflows.
	logDegree, sums := slices.Repeat([]float64{math.Inf(-1)}, n), make([]float64, n)
	for _, s := range steps {
		logDegree[s.from] = max(logDegree[s.from], s.log)
	}
	steps = slices.DeleteFunc(steps, func(s step) bool { return isZero(s.log) })
	if len(steps) == 0 {
		return nil, errors.New("metro: the graph has no edge of positive weight")
	}
	if err := grid.RangeOf(logDegree).CheckConstant(); err != nil {
		return nil, err
	}
	for _, s := range steps {
		sums[s.from] += math.Exp(s.log - logDegree[s.from])
	}
	for x, sum := range sums {
		logDegree[x] += math.Log(sum)
	}
	pairs := pairUp(n, steps)
	return &Graph{steps, pairs, logDegree, !directed || !slices.ContainsFunc(pairs, func(p pair) bool { return p.up != p.down })}, nil
}

// Arcs returns the moves of the walk. It stays at a vertex that no edge leaves.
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
