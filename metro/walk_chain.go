package metro

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/internal/crew"
	"metrolab/metro/internal/stream"
)

// WalkChain simulates a chain in discrete time, so that its paths can be laid beside the exact
// answers: see [Run.Occupancy] and [Run.LawAt].
//
// The coordinates of the run are the centre of the cell, or the number of the state if the chain is
// not a grid. Walk.Start is given in the same way, and any point of a cell will do. Without it each
// chain begins in a state chosen uniformly. Walk.Step does not apply.
func WalkChain(ctx context.Context, c *Chain, w Walk) (*Run, error) {
	return walkChain(ctx, c, 0, w)
}

// WalkContinuous is [WalkChain] in continuous time, where the law after time t is exp(-t(I-M)).
// Each step of the walk lets a time dt pass. The work goes by the jumps, so a long wait in one
// state costs nothing.
func WalkContinuous(ctx context.Context, c *Chain, dt float64, w Walk) (*Run, error) {
	if !(dt > 0) || math.IsInf(dt, 1) {
		return nil, fmt.Errorf("metro: WalkContinuous got dt = %v: give a finite positive time between draws", dt)
	}
	return walkChain(ctx, c, dt, w)
}

// walkChain walks in discrete time if dt is 0.
func walkChain(ctx context.Context, c *Chain, dt float64, w Walk) (*Run, error) {
	if c == nil || c.Len() == 0 {
		return nil, errors.New("metro: the chain is nil or empty: make one with Grid")
	}
	names := []string{"state"}
	if c.Dim() > 0 {
		names = coordinateNames(c.Dim())
	}
	w, err := w.withOwnMoves("a Chain", len(names))
	if err != nil {
		return nil, err
	}
	table, err := newJumpTable(ctx, c)
	if err != nil {
		return nil, err
	}
	starts := table.live
	if w.Start != nil {
		state, err := table.startAt(c, w.Start)
		if err != nil {
			return nil, err
		}
		starts = []int32{int32(state)}
	}
	run := &Run{walk: w, names: names, grid: c, interval: dt, unrated: dt > 0}
	return run.fill(ctx, 0, func(*copier) samplerMaker {
		return func(chain int, m *crew.Meter) sampler {
			rng := stream.New(w.Seed, stream.Chain, chain)
			return &chainWalker{jumpTable: table, rng: rng, meter: m, dt: dt, state: starts[rand.New(rng).IntN(len(starts))]}
		}
	})
}

// A jumpTable holds the moves of a chain in the form for drawing them.
type jumpTable struct {
	first   []int // the moves from x are first[x] to first[x+1]-1
	to      []int32
	upTo    []float64 // the probability of a move and of those before it from the same state
	live    []int32   // the states that are not removed
	centres [][]float64
}

func newJumpTable(ctx context.Context, c *Chain) (*jumpTable, error) {
	t := &jumpTable{first: make([]int, c.Len()+1)}
	for x, logPi := range c.LogPi() {
		if x%4096 == 0 {
			if err := ReportProgress(ctx, "listing the moves", float64(x)/float64(c.Len())); err != nil {
				return nil, err
			}
		}
		if !math.IsInf(logPi, -1) {
			t.live = append(t.live, int32(x))
		}
		sum := 0.0
		for y, logMove := range c.LogMoves(x) {
			sum += math.Exp(logMove)
			t.to, t.upTo = append(t.to, int32(y)), append(t.upTo, sum)
		}
		t.first[x+1] = len(t.to)
	}
	for axis := range c.Dim() {
		t.centres = append(t.centres, c.Centres(axis))
	}
	return t, nil
}

func (t *jumpTable) startAt(c *Chain, x []float64) (state int, err error) {
	lo, hi := c.Box()
	for axis, n := range c.Shape() {
		if !(x[axis] >= lo[axis] && x[axis] <= hi[axis]) {
			return 0, fmt.Errorf("metro: Walk.Start is %s, outside %s: give a point in it", formatPoint(x), formatBox(lo, hi))
		}
		state = state*n + cellAlong(x[axis], lo[axis], hi[axis], n)
	}
	if c.Dim() == 0 {
		if !(x[0] >= 0 && x[0] < float64(c.Len())) || x[0] != math.Trunc(x[0]) {
			return 0, fmt.Errorf("metro: Walk.Start is %s: give the number of a state, from 0 to %d", formatPoint(x), c.Len()-1)
		}
		state = int(x[0])
	}
	if _, found := slices.BinarySearch(t.live, int32(state)); !found {
		return 0, fmt.Errorf("metro: the density is zero at Walk.Start %s: give a point where it is positive", formatPoint(x))
	}
	return state, nil
}

func cellAlong(x, lo, hi float64, n int) int { return min(int((x-lo)/(hi-lo)*float64(n)), n-1) }

type chainWalker struct {
	*jumpTable
	rng   *stream.Stream
	meter *crew.Meter
	dt    float64
	state int32
	jumps int
}

func (k *chainWalker) prepare() (int, error)    { return 0, nil }
func (k *chainWalker) advance(b *block) error   { return b.stepwise(k) }
func (k *chainWalker) halfway()                 {}
func (k *chainWalker) finish(*chainDraws) error { return nil }

// jump makes the move whose share of the probability holds u, if there is one.
func (k *chainWalker) jump(u float64) bool {
	for e := k.first[k.state]; e < k.first[k.state+1]; e++ {
		if u <= k.upTo[e] {
			k.state = k.to[e]
			return true
		}
	}
	return false
}

func (k *chainWalker) move() (accepted bool, err error) {
	if k.dt == 0 {
		return k.jump(k.rng.Float64()), nil
	}
	// Waiting has no memory, so a wait that outlasts the step can be forgotten.
	for left := k.dt; k.first[k.state] < k.first[k.state+1]; {
		rate := k.upTo[k.first[k.state+1]-1]
		if left -= k.rng.Exponential() / rate; left < 0 {
			break
		}
		k.jump(rate * k.rng.Float64())
		if k.jumps++; k.jumps%4096 == 0 {
			if err := k.meter.Check(); err != nil {
				return false, err
			}
		}
	}
	return false, nil
}

func (k *chainWalker) report(dst []float64) error {
	rest := int(k.state)
	dst[0] = float64(rest)
	for axis, centres := range slices.Backward(k.centres) {
		dst[axis], rest = centres[rest%len(centres)], rest/len(centres)
	}
	return nil
}

// Chain returns the chain that [WalkChain] or [WalkContinuous] walked, and nil for any other run.
func (r *Run) Chain() *Chain { return r.grid }

// States returns the numbers of the states that one path of [WalkChain] or [WalkContinuous] visited.
// It panics for any other run, as do Occupancy and LawAt.
func (r *Run) States(chain int) []int {
	checkRunIndex("chain", chain, r.Chains())
	stateOf, states := r.stateFinder(), make([]int, r.Steps())
	for n := range states {
		states[n] = stateOf(chain, n)
	}
	return states
}

// Occupancy returns the fraction of all the draws in each state, which estimates π.
func (r *Run) Occupancy() []float64 { return r.frequencies(0, r.Steps()) }

// LawAt returns the fraction of the chains in each state at draw n, counted from 0. With no burn-in
// or thinning, that estimates the law after n+1 steps.
func (r *Run) LawAt(n int) []float64 {
	checkRunIndex("draw", n, r.Steps())
	return r.frequencies(n, n+1)
}

func (r *Run) frequencies(from, to int) []float64 {
	stateOf := r.stateFinder()
	law := make([]float64, r.grid.Len())
	for chain := range r.chains {
		for n := from; n < to; n++ {
			law[stateOf(chain, n)]++
		}
	}
	floats.Scale(1/float64(r.Chains()*(to-from)), law)
	return law
}

func (r *Run) stateFinder() func(chain, draw int) int {
	if r.grid == nil {
		panic("metro: the run has no numbered states: make one with WalkChain or WalkContinuous")
	}
	lo, hi := r.grid.Box()
	shape, draws := r.grid.Shape(), r.Steps()
	return func(chain, draw int) (state int) {
		values := r.chains[chain].values
		if shape == nil {
			return int(values[draw])
		}
		for axis, n := range shape {
			state = state*n + cellAlong(values[axis*draws+draw], lo[axis], hi[axis], n)
		}
		return state
	}
}
