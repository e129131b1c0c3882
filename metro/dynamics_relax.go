package metro

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"metrolab/metro/internal/flow"
	"metrolab/metro/internal/markov"
	"metrolab/metro/internal/mixing"
)

// A Relaxation is a chain with a list of times, at which [LawAt] gives its laws. It keeps the laws
// from the latest start, and the work that all starts share. It is safe for concurrent use.
type Relaxation struct {
	chain *Chain
	times []float64

	lock   sync.Mutex
	course *flow.Relaxation
}

// Relax prepares to follow the chain of a spectrum through some continuous times, which must not
// decrease. It is for many laws of one chain, such as the frames of a film: [LawAt] finds them many times
// faster than [Evolve]. The eigenvalues tell it which stretches of time need little work.
func Relax(ctx context.Context, s *Spectrum, times []float64) (*Relaxation, error) {
	if s == nil || s.result == nil {
		return nil, errors.New("metro: the spectrum is empty: compute one with Eigen")
	}
	if err := (Dynamics{}).checkTimes("Relax", times); err != nil {
		return nil, err
	}
	steps, err := Dynamics{}.steps(s.Chain, times...)
	if err != nil {
		return nil, err
	}
	logValues := make([]float64, len(s.result.Values))
	for j, perStep := range s.result.Values {
		logValues[j] = perStep.Log()
	}
	course, err := flow.NewRelaxation(ctx, s.Chain.core.Net, steps, logValues)
	if err != nil {
		return nil, markov.SolverError(ctx, err)
	}
	return &Relaxation{chain: s.Chain, times: slices.Clone(times), course: course}, nil
}

// LawAt returns the law at time number k, counted from 0, of the chain that starts in a state. It is
// as accurate as [Evolve] with [Dynamics.Absolute], and does not depend on what was asked for before.
func LawAt(ctx context.Context, r *Relaxation, start, k int) (*Profile, error) {
	if r == nil || r.course == nil {
		return nil, errors.New("metro: the relaxation is empty: make one with Relax")
	}
	if k < 0 || k >= len(r.times) {
		return nil, fmt.Errorf("metro: the relaxation has no time number %d: choose from 0 to %d", k, len(r.times)-1)
	}
	nodes, err := States(start).on(ctx, r.chain)
	if err != nil {
		return nil, err
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	law, err := r.course.Law(ctx, nodes[0], k)
	if err != nil {
		return nil, markov.SolverError(ctx, err)
	}
	return r.chain.lawProfile(r.times[k], mixing.AbsoluteLaw(&r.chain.core, law)), nil
}

// String gives the range of the times, and the chain.
func (r *Relaxation) String() string {
	if r == nil || r.course == nil {
		return "empty relaxation"
	}
	return fmt.Sprintf("relaxation through %d times from %.6g to %.6g of the %v", len(r.times), r.times[0], r.times[len(r.times)-1], r.chain)
}
