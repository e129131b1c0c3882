package metro

import (
	"fmt"
	"slices"
	"sync"
)

// A Run holds the draws that [Sample] made. It never changes, and is safe for concurrent use.
// Chains and coordinates are counted from 0, and a method panics if given one that does not exist.
type Run struct {
	target Target
	walk   Walk
	chains []chainDraws

	diagnostics []func() Diagnostics // for each coordinate; computed once
}

// chainDraws is what one chain produced after its burn-in.
type chainDraws struct {
	values   []float64 // all the draws of coordinate 0, then of coordinate 1, and so on
	steps    []float64 // the size of the step along each axis
	accepted int
}

func newRun(t Target, w Walk) *Run {
	r := &Run{target: t, walk: w, chains: make([]chainDraws, w.Chains)}
	for i := range t.Dim() {
		r.diagnostics = append(r.diagnostics, sync.OnceValue(func() Diagnostics { return Diagnose(r.coordinate(i)...) }))
	}
	return r
}

// Target returns the law that was sampled.
func (r *Run) Target() Target { return r.target }

// Dim returns the number of coordinates.
func (r *Run) Dim() int { return r.target.Dim() }

// Chains returns the number of chains.
func (r *Run) Chains() int { return len(r.chains) }

// Steps returns the number of draws in each chain.
func (r *Run) Steps() int { return r.walk.Steps }

// Draws returns a copy of the values that coordinate i took in one chain, in order.
func (r *Run) Draws(chain, i int) []float64 {
	checkRunIndex("chain", chain, r.Chains())
	return slices.Clone(r.coordinate(i)[chain])
}

// Mean returns the mean of coordinate i over all the chains.
func (r *Run) Mean(i int) float64 { return pooledMean(r.coordinate(i)) }

// Diagnostics says how well the run has estimated coordinate i. The first call sorts its draws.
func (r *Run) Diagnostics(i int) Diagnostics {
	checkRunIndex("coordinate", i, r.Dim())
	return r.diagnostics[i]()
}

// Acceptance returns the fraction of the proposals after burn-in that were accepted.
func (r *Run) Acceptance() float64 {
	accepted := 0
	for _, c := range r.chains {
		accepted += c.accepted
	}
	return float64(accepted) / float64(r.Steps()*r.Chains())
}

// StepSize returns the standard deviation of one chain's proposals along axis i: Walk.Step, or
// what tuning chose.
func (r *Run) StepSize(chain, i int) float64 {
	checkRunIndex("chain", chain, r.Chains())
	checkRunIndex("coordinate", i, r.Dim())
	return r.chains[chain].steps[i]
}

// Name returns the name that tables and figures give coordinate i: x, y and z, or x[i] if there are more.
func (r *Run) Name(i int) string {
	checkRunIndex("coordinate", i, r.Dim())
	if r.Dim() <= 3 {
		return "xyz"[i : i+1]
	}
	return fmt.Sprintf("x[%d]", i)
}

// String returns the run's [Run.Summary] as text.
func (r *Run) String() string { return r.Summary().String() }

// coordinate returns the draws of coordinate i in each chain, without copying them.
func (r *Run) coordinate(i int) [][]float64 {
	checkRunIndex("coordinate", i, r.Dim())
	draws := make([][]float64, len(r.chains))
	for k, c := range r.chains {
		draws[k] = c.values[i*r.Steps() : (i+1)*r.Steps()]
	}
	return draws
}

func checkRunIndex(what string, i, n int) {
	switch {
	case n == 0:
		panic("metro: the run is empty: make one with Sample")
	case i < 0 || i >= n:
		panic(fmt.Sprintf("metro: the run has no %s %d: choose from 0 to %d", what, i, n-1))
	}
}
