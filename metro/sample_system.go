package metro

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"metrolab/metro/internal/crew"
	"metrolab/metro/internal/stream"
)

// A System is a state of your own, such as a row of spins or a tour of cities, which its functions
// share. They are called from one goroutine, and must take their randomness from rng.
type System struct {
	// Move chooses a move, and returns the change in energy that it brings: +Inf forbids it.
	// A move and its reverse must be equally likely to be chosen.
	Move func(rng *rand.Rand) (dE float64)
	// Apply is called if the move is accepted, and Undo if it is rejected. Give Apply if Move leaves
	// the state as it is, and Undo if Move changes it.
	Apply, Undo func()
	// Reset puts the state where a chain begins. Without it there is one chain, which begins with the
	// state as it is.
	Reset func(rng *rand.Rand)
	// Energy returns the energy of the state. If it is given, it is coordinate 0 of the run, and the
	// sum of the accepted ΔE is checked against it throughout the run.
	Energy func() float64
	// Measure names the other coordinates of the run, which are in the order of their names.
	// They are only computed for the steps that are kept or observed.
	Measure map[string]func() float64
	// Keep, if given, is called by [AnnealSystem] whenever the state is the best yet, to copy it.
	Keep func()
}

// Metropolis runs the Metropolis algorithm on a system at temperature kT, and leaves it in its last
// state. Walk.Step and Walk.Start do not apply. The functions in Walk.Observe get the coordinates.
//
// It fails if a ΔE is NaN or does not match System.Energy, or a measurement is not finite.
func Metropolis(ctx context.Context, s System, kT float64, w Walk) (*Run, error) {
	if !(kT >= 0) {
		return nil, fmt.Errorf("metro: kT is %v: a temperature must be zero or more", kT)
	}
	run, err := s.newRun("Metropolis", w)
	if err != nil {
		return nil, err
	}
	return run.fill(ctx, 0, func(c *copier) samplerMaker {
		c.shared = true
		return func(chain int, _ *crew.Meter) sampler { return s.newChain(run, chain, kT) }
	})
}

// newRun checks the system and the walk, and returns a run to fill. It has the extra coordinates last.
func (s *System) newRun(sampler string, w Walk, extra ...string) (*Run, error) {
	s.Measure = maps.Clone(s.Measure)
	names := slices.Sorted(maps.Keys(s.Measure))
	switch unset := slices.IndexFunc(names, func(name string) bool { return s.Measure[name] == nil }); {
	case s.Move == nil:
		return nil, errors.New("metro: System.Move is nil: give a func(rng *rand.Rand) float64 that chooses a move and returns its ΔE")
	case s.Apply == nil && s.Undo == nil:
		return nil, errors.New("metro: the System has neither Apply nor Undo: give Apply to make an accepted move, or Undo to take back a rejected one")
	case s.Energy == nil && len(names) == 0:
		return nil, errors.New("metro: the System has nothing to record: give it Energy or Measure")
	case unset >= 0:
		return nil, fmt.Errorf("metro: System.Measure[%q] is nil: give a func() float64", names[unset])
	case w.Start != nil:
		return nil, fmt.Errorf("metro: Walk.Start is %v, but a System holds its own state: set that, or give it Reset", w.Start)
	case s.Reset == nil && w.Chains > 1:
		return nil, fmt.Errorf("metro: Walk.Chains is %d, but each chain would go on from the last: give the System a Reset", w.Chains)
	case s.Reset == nil && w.Chains == 0:
		w.Chains = 1
	}
	if s.Energy != nil {
		names = slices.Insert(names, 0, "energy")
	}
	names = append(names, extra...)
	w, err := w.withOwnMoves(sampler, len(names))
	return &Run{walk: w, names: names}, err
}

type systemChain struct {
	System
	names    []string
	measures []func() float64
	stream   *stream.Stream
	rng      *rand.Rand // on stream
	kT       float64
	audit    energyAudit
}

func (s *System) newChain(r *Run, chain int, kT float64) *systemChain {
	c := &systemChain{System: *s, names: r.names, stream: stream.New(r.walk.Seed, stream.Chain, chain), kT: kT}
	c.rng = rand.New(c.stream)
	if s.Energy != nil {
		c.measures = append(c.measures, s.Energy)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Measure)) {
		c.measures = append(c.measures, s.Measure[name])
	}
	return c
}

func (c *systemChain) prepare() (int, error) {
	if c.Reset != nil {
		c.Reset(c.rng)
	}
	if c.Energy != nil {
		energy := c.Energy()
		if !(math.Abs(energy) <= math.MaxFloat64) {
			return 0, fmt.Errorf("metro: System.Energy is %v at the start: begin in a state of finite energy", energy)
		}
		c.audit.begin(energy)
	}
	return 0, nil
}

func (c *systemChain) advance(b *block) error { return b.stepwise(c) }
func (c *systemChain) halfway()               {}

func (c *systemChain) finish(*chainDraws) error {
	if c.Energy == nil {
		return nil
	}
	return c.compare()
}

func (c *systemChain) move() (accepted bool, err error) {
	dE := c.Move(c.rng)
	if c.audit.propose(dE); math.IsNaN(dE) {
		return false, fmt.Errorf("metro: System.Move returned NaN at step %d: return a number, or +Inf to forbid the move", c.audit.steps)
	}
	then := c.Undo
	if accepted = affords(dE, c.kT, c.stream.Exponential()); accepted {
		then = c.Apply
		c.audit.accept(dE)
	}
	if then != nil {
		then()
	}
	if c.audit.steps == c.audit.due {
		return accepted, c.compare()
	}
	return accepted, nil
}

// compare computes the energy, and fails if the moves do not account for it.
func (c *systemChain) compare() error { return c.audit.compare(c.Energy(), c.kT) }

func (c *systemChain) report(dst []float64) error {
	for i, f := range c.measures {
		if dst[i] = f(); !(math.Abs(dst[i]) <= math.MaxFloat64) {
			return fmt.Errorf("metro: the measurement %q is %v at step %d: it must be finite", c.names[i], dst[i], c.audit.steps)
		}
	}
	if c.Energy == nil || c.audit.agrees(dst[0]) {
		return nil
	}
	return c.audit.compare(dst[0], c.kT)
}
