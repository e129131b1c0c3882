package directed

import (
	"cmp"
	"context"
	"slices"

	"metrolab/metro/internal/markov"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/wide"
)

// An Arc is the rate, or the probability, of the move from one state to another.
type Arc = markov.Arc

// A sparse is a matrix in compressed rows, whose columns ascend.
type sparse[T number] struct {
	start, to []int32
	rate      []T
}

func (s *sparse[T]) row(i int32) (to []int32, rate []T) {
	return s.to[s.start[i]:s.start[i+1]], s.rate[s.start[i]:s.start[i+1]]
}

// A Chain is a Markov chain with a stationary law. It never changes once made.
type Chain struct {
	// Pi is the stationary law. Each closed class has a probability in proportion to its number of states.
	Pi []wide.Float
	// Closed holds the first state of each closed class, ascending.
	Closed []int32
	// Transient lists the states that are in no closed class.
	Transient []int32

	out, in sparse[wide.Float] // row i has the moves from i, and those into i
	class   []int32            // numbers the sets of states that can all reach each other
	graph   *network.Network   // joins the ends of each arc; its masses and speeds mean nothing
}

// New returns the chain on n states with the given arcs, which it may reorder. Rates must not be negative,
// and those from a state must sum to at most 1, up to rounding.
// Arcs between the same states add up, and those from a state to itself are ignored.
//
// If detailed balance holds, the chain is reversible, and general is nil. Otherwise reversible is
// (M + M*)/2, for the time reversal M*. A transient state, where that has no meaning, is given a small mass
// and its arcs, so that the two chains have the same nodes and pieces.
func New(ctx context.Context, n int, arcs []Arc) (reversible *markov.Chain, general *Chain, err error) {
	c := &Chain{out: compress(n, arcs)}
	c.in = c.out.transposed()
	c.classify()
	// A spanning tree gives π if detailed balance holds, and saves the elimination.
	if c.Pi = c.treeLaw(); c.Pi != nil && c.Imbalance() == nil {
		return c.reversiblePart(), nil, ctx.Err()
	}
	c.graph = network.FromEdges(make([]float64, n), c.edges(func(_, _ int32, _, _ wide.Float) float64 { return 0 }))
	if c.Pi, err = c.stationary(ctx); err != nil {
		return nil, nil, err
	}
	if c.Imbalance() == nil { // the rounding of the rates added up along the tree
		return c.reversiblePart(), nil, ctx.Err()
	}
	return c.reversiblePart(), c, ctx.Err()
}

func compress(n int, arcs []Arc) sparse[wide.Float] {
	start := make([]int32, n+1)
	for _, a := range arcs {
		start[a.From+1]++
	}
	for i := range n {
		start[i+1] += start[i]
	}
	if !slices.IsSortedFunc(arcs, func(a, b Arc) int { return cmp.Compare(a.From, b.From) }) {
		grouped, next := make([]Arc, len(arcs)), slices.Clone(start)
		for _, a := range arcs {
			grouped[next[a.From]] = a
			next[a.From]++
		}
		arcs = grouped
	}
	s := sparse[wide.Float]{make([]int32, n+1), make([]int32, 0, len(arcs)), make([]wide.Float, 0, len(arcs))}
	for i := range n {
		row := arcs[start[i]:start[i+1]]
		slices.SortStableFunc(row, func(a, b Arc) int { return cmp.Compare(a.To, b.To) })
		for _, a := range row {
			switch last := len(s.to) - 1; {
			case a.From == a.To || a.Rate.IsZero():
			case last >= int(s.start[i]) && s.to[last] == a.To:
				s.rate[last] = s.rate[last].Add(a.Rate)
			default:
				s.to, s.rate = append(s.to, a.To), append(s.rate, a.Rate)
			}
		}
		s.start[i+1] = int32(len(s.to))
	}
	return s
}

func (s *sparse[T]) transposed() sparse[T] {
	t := sparse[T]{make([]int32, len(s.start)), make([]int32, len(s.to)), make([]T, len(s.to))}
	for _, j := range s.to {
		t.start[j+1]++
	}
	for i := range len(s.start) - 1 {
		t.start[i+1] += t.start[i]
	}
	next := slices.Clone(t.start)
	for i := range int32(len(s.start) - 1) {
		to, rate := s.row(i)
		for k, j := range to {
			t.to[next[j]], t.rate[next[j]] = i, rate[k]
			next[j]++
		}
	}
	return t
}

// Len returns the number of states.
func (c *Chain) Len() int { return len(c.out.start) - 1 }

// Arcs returns the number of moves that the chain can make.
func (c *Chain) Arcs() int { return len(c.out.to) }

// Moves returns the states to which i can move, ascending, and the rates. They belong to the chain.
func (c *Chain) Moves(i int32) (to []int32, rate []wide.Float) { return c.out.row(i) }

// Leave returns the total rate out of a state.
func (c *Chain) Leave(i int32) (sum wide.Float) {
	_, rates := c.out.row(i)
	for _, r := range rates {
		sum = sum.Add(r)
	}
	return sum
}

// Hold returns M(i, i). It is 0 if the moves from i leave only what their rounding could.
func (c *Chain) Hold(i int32) float64 {
	const rounding = 1e-13 // as for a reversible chain
	if hold := 1 - c.Leave(i).Float64(); hold >= rounding {
		return hold
	}
	return 0
}

// eachPair visits the states i < j that have an arc between them, with the rates both ways.
func (c *Chain) eachPair(visit func(i, j int32, there, back wide.Float)) {
	for i := range int32(c.Len()) {
		to, out := c.out.row(i)
		from, in := c.in.row(i)
		for len(to)+len(from) > 0 {
			var j int32
			var there, back wide.Float
			if len(from) == 0 || len(to) > 0 && to[0] <= from[0] {
				j, there, to, out = to[0], out[0], to[1:], out[1:]
			} else {
				j = from[0]
			}
			if len(from) > 0 && from[0] == j {
				back, from, in = in[0], from[1:], in[1:]
			}
			if i < j {
				visit(i, j, there, back)
			}
		}
	}
}

func (c *Chain) edges(logSpeed func(i, j int32, there, back wide.Float) float64) []network.Edge {
	edges := make([]network.Edge, 0, c.Arcs())
	c.eachPair(func(i, j int32, there, back wide.Float) {
		edges = append(edges, network.Edge{A: i, B: j, LogSpeed: logSpeed(i, j, there, back)})
	})
	return edges
}
