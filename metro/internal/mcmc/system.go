package mcmc

import (
	"context"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"metrolab/metro/internal/par"
	"metrolab/metro/internal/stream"
)

// A System has the fields of metro.System, which documents them.
type System struct {
	Move        func(rng *rand.Rand) (dE float64)
	Apply, Undo func()
	Reset       func(rng *rand.Rand)
	Energy      func() float64
	Measure     map[string]func() float64
	Keep        func()
}

// Metropolis runs a system at temperature kT. The names are those of its energy and its measurements.
func Metropolis(ctx context.Context, s System, names []string, kT float64, w Walk) (*Draws, error) {
	d := &Draws{Walk: w, Dim: len(names)}
	return d.run(ctx, 0, func(c *cloner) newSampler {
		c.shared = true
		return func(chain int, _ *par.Meter) sampler { return s.newChain(names, w.Seed, chain, kT) }
	})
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

func (s *System) newChain(names []string, seed uint64, chain int, kT float64) *systemChain {
	c := &systemChain{System: *s, names: names, stream: stream.New(seed, stream.Chain, chain), kT: kT}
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

func (c *systemChain) halfway() {}

func (c *systemChain) finish(*Chain) error {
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
	if accepted = accepts(dE, c.kT, c.stream.Exponential()); accepted {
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
