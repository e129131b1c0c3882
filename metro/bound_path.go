package metro

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sort"

	"metrolab/metro/internal/bounds"
	"metrolab/metro/internal/markov"
	"metrolab/metro/internal/paths"
	"metrolab/metro/internal/wide"
)

// Paths are the choices of the path technique. The zero value has the default [Route] between all pairs of
// states, and optimised weights.
type Paths struct {
	// Route chooses the path γ(x, y) from each state x to each target y.
	Route Route
	// Weights give each edge a weight w.
	Weights Weights
	// To is the set A of targets.
	To Region
}

// A Congestion is a lower bound on the gap from a family of paths, with the reasons for it.
// A value outside the range of a float64 is NaN if it is too small and +Inf if too large, and its
// logarithm is right.
type Congestion struct {
	// Chain is the chain whose gap is bounded.
	Chain *Chain
	// Value is the bound: 2/W if every state is a target, and otherwise 1/W.
	Value, LogValue float64
	// W is the greatest load on an edge, counting the paths that cross it in either direction.
	W, LogW float64
	// OrientedW counts one direction at a time. It gives the classical bound, which is never
	// better: 1/OrientedW if every state is a target, and otherwise half of that.
	OrientedW, LogOrientedW float64
	// Worst is an edge whose load is W.
	Worst Edge
	// Rounds counts the improvements that were made to the weights.
	Rounds int

	choice  Paths
	targets []int32
	family  paths.Family
	result  *paths.Congestion
}

// An EdgeLoad is the part that one edge plays in a [Congestion].
type EdgeLoad struct {
	Edge
	// LogLoad is the logarithm of the load, at most LogW. It is -Inf if no path uses the edge.
	LogLoad float64
	// LogWeight is the logarithm of w. Optimising makes it +Inf if no path uses the edge.
	LogWeight float64
}

// PathBound bounds the gap from below by the path technique. With |γ| the sum of 1/w² along a path,
// and π_A the law π conditioned on the targets, the load on an edge e is
//
//	w(e)²/Q(e) · Σ |γ(x,y)|·π(x)·π_A(y)   over the pairs whose path crosses e.
//
// Nothing is subtracted and nothing underflows, so the bound is valid to rounding however small it
// is. PathBound fails if the chain falls into pieces, if a path is not one that the chain can
// take, or past the size limit of the route.
func PathBound(ctx context.Context, c *Chain, p Paths) (*Congestion, error) {
	if err := c.checkIrreducible(); err != nil {
		return nil, err
	}
	b, err := c.congest(ctx, p)
	if err != nil {
		return nil, err
	}
	if err := c.core.CheckWalls("path bound", b.LogValue); err != nil {
		return nil, err
	}
	return b, nil
}

func (c *Chain) congest(ctx context.Context, p Paths) (*Congestion, error) {
	if p.Route, p.Weights = p.Route.orDefault(c), p.Weights.orDefault(); p.Weights.err != nil {
		return nil, p.Weights.err
	}
	if err := bounds.CheckPathMemory(&c.core); err != nil {
		return nil, markov.SolverError(ctx, err)
	}
	targets, err := p.To.on(ctx, c)
	if err != nil {
		return nil, err
	}
	b := &Congestion{Chain: c, choice: p, targets: targets}
	if b.family, err = p.Route.family(ctx, c, bounds.Demand(&c.core, targets)); err != nil {
		return nil, err
	}
	lengths, err := c.onEdges(ctx, func(e Edge) (wide.Float, error) { return p.Weights.length(c, e) })
	if err != nil {
		return nil, err
	}
	b.result, err = paths.Congest(ctx, c.core.Net, b.family, c.core.Flows(), lengths, p.Weights.rounds, p.Weights.tolerance)
	if blocked, ok := errors.AsType[paths.Blocked](err); ok {
		return nil, fmt.Errorf("metro: %v meet a density of zero between %s and %s: use ShortestPaths", p.Route, c.core.Name(blocked.From), c.core.Name(blocked.To))
	} else if err != nil {
		return nil, err
	}
	b.conclude()
	return b, nil
}

// conclude fills in the exported fields from the result.
func (b *Congestion) conclude() {
	g, r := b.Chain.core.Net, b.result
	value := b.Chain.perUnit(bounds.FromCongestion(&b.Chain.core, r.W, len(b.targets)))
	w, oriented := b.Chain.inUnits(r.W), b.Chain.inUnits(r.Oriented)
	b.Value, b.LogValue = inRange(value), value.Log()
	b.W, b.LogW = w.Float64(), w.Log()
	b.OrientedW, b.LogOrientedW = oriented.Float64(), oriented.Log()
	from := sort.Search(g.Len(), func(i int) bool { return g.Start[i+1] > r.Worst })
	b.Worst, b.Rounds = b.Chain.edge(int32(from), r.Worst), r.Rounds
}

// Loads returns the load on every edge.
func (b *Congestion) Loads() []EdgeLoad {
	g := b.Chain.core.Net
	loads := make([]EdgeLoad, 0, len(g.To)/2)
	for i := range int32(g.Len()) {
		for e := g.Start[i]; e < g.Start[i+1]; e++ {
			if i < g.To[e] {
				loads = append(loads, EdgeLoad{b.Chain.edge(i, e), b.Chain.inUnits(b.result.Load[e]).Log(), -b.result.Length[e].Log() / 2})
			}
		}
	}
	return loads
}

// Targets returns the states of the set A, ascending.
func (b *Congestion) Targets() []int { return b.Chain.core.Members(b.targets) }

// Path returns the states of the path from one state to another, both included. It is nil if the
// first is removed or the second is not a target.
func (b *Congestion) Path(from, to int) []int {
	c := b.Chain
	c.checkState(from)
	c.checkState(to)
	x, y := c.core.Live.State(from), c.core.Live.State(to)
	if _, target := slices.BinarySearch(b.targets, y); x < 0 || !target {
		return nil
	}
	return c.core.Members(b.family.Path(x, y))
}

// String gives the bound, the choices that made it, and the worst edge.
func (b *Congestion) String() string {
	if b == nil || b.result == nil {
		return "empty path bound"
	}
	return fmt.Sprintf("gap ≥ %s by %v to %v with %v\nW = %s, on the edge from %s to %s", formatLog(b.LogValue),
		b.choice.Route, b.choice.To, b.choice.Weights, formatLog(b.LogW), b.Chain.core.Name(b.Worst.From), b.Chain.core.Name(b.Worst.To))
}
