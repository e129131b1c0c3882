package metro

import (
	"context"

	"metrolab/metro/internal/budget"
	"metrolab/metro/internal/crew"
)

const (
	samplingStage = "sampling"
	blockSteps    = 64
	blockMargin   = 2 // spare numbers after the last state of a block
)

// A sampler is one chain of any kind.
type sampler interface {
	// prepare puts the chain at its start, and returns how much of the burn-in that has used.
	prepare() (burnt int, err error)
	// advance takes the steps of a block.
	advance(b *block) error
	// halfway is called once half of the steps after the burn-in have been taken.
	halfway()
	// finish adds to the draws what else the chain has to tell. It fails if they cannot be right.
	finish(out *chainDraws) error
}

// A samplerMaker makes the chains that one goroutine runs.
type samplerMaker func(chain int, m *crew.Meter) sampler

// A block is up to blockSteps successive steps.
type block struct {
	steps        int
	dim          int
	first, every int       // the states after steps first, first+every, ... will be read
	states       []float64 // the state after each step, end to end
	accepted     int       // a running total
}

func (b *block) state(step int) []float64 { return b.states[step*b.dim:][:b.dim:b.dim] }

// A mover is a chain that takes one step at a time.
type mover interface {
	move() (accepted bool, err error)
	// report writes the state to dst.
	report(dst []float64) error
}

// stepwise fills the block from a mover, asking only for the states that will be read.
func (b *block) stepwise(m mover) error {
	for n, wanted := 0, b.first; n < b.steps; n++ {
		accepted, err := m.move()
		if err != nil {
			return err
		}
		if accepted {
			b.accepted++
		}
		if n == wanted {
			if err := m.report(b.state(n)); err != nil {
				return err
			}
			wanted += b.every
		}
	}
	return nil
}

// fill runs the chains of r, whose walk and names are set, and returns r. equip is called once for
// each goroutine. extraWork is what a chain counts on its meter besides its burn-in and its steps.
func (r *Run) fill(ctx context.Context, extraWork float64, equip func(*copier) samplerMaker) (*Run, error) {
	w := &r.walk
	r.chains = make([]chainDraws, w.Chains)
	err := crew.Job{
		Stage: samplingStage, Chains: w.Chains, Work: extraWork + float64(w.Burn) + float64(w.Steps),
		Hire: func() (crew.Worker, bool) {
			c := newCopier(ctx)
			newSampler := equip(c)
			observables := c.observables(w)
			argument := newScratch(r.Dim())
			states := make([]float64, blockSteps*r.Dim()+blockMargin)
			return func(chain int, m *crew.Meter) error {
				rec := recorder{walk: w, sampler: newSampler(chain, m), meter: m, observables: observables, argument: argument,
					block: block{dim: r.Dim(), states: states}}
				err := rec.run()
				r.chains[chain] = rec.out
				return err
			}, !c.shared
		},
	}.Run(ctx)
	if err != nil {
		return nil, err
	}
	return r.seal(), nil
}

// fillFromTarget is [Run.fill] for a sampler of r.target, of which equip is given a private copy.
// It adds a burn-in if the run turns out to need one, and examines the target's tails.
func (r *Run) fillFromTarget(ctx context.Context, extraWork float64, equip func(*copier, *directTarget) samplerMaker) (*Run, error) {
	var private *directTarget
	equipped := func(c *copier) samplerMaker {
		private = c.target(r.target)
		return equip(c, private)
	}
	if _, err := r.fill(ctx, extraWork, equipped); err != nil {
		return nil, err
	}
	if burn := r.neededBurn(); burn > 0 {
		r.walk.Burn = burn
		return r.fillFromTarget(ctx, extraWork, equip)
	}
	if err := r.checkHiddenUnderflow(&private.Target); err != nil {
		return nil, err
	}
	if err := r.probeTails(ctx, private); err != nil {
		return nil, err
	}
	return r, nil
}

// A recorder drives one chain and keeps what the walk asks for.
type recorder struct {
	walk        *Walk
	sampler     sampler
	meter       *crew.Meter
	observables []observable
	argument    scratch // of the observables
	block       block
	out         chainDraws
}

func (r *recorder) run() error {
	burnt, err := r.sampler.prepare()
	if err != nil {
		return err
	}
	r.block.first = blockSteps
	for left := r.walk.Burn - burnt; left > 0; left -= blockSteps {
		if err := r.advance(left); err != nil {
			return err
		}
	}
	r.block.accepted = 0
	if err := r.record(); err != nil {
		return err
	}
	r.out.accepted = r.block.accepted
	return r.sampler.finish(&r.out)
}

// advance takes a block of steps, or as many as are left.
func (r *recorder) advance(left int) error {
	r.block.steps = min(left, blockSteps)
	if err := r.meter.Add(r.block.steps); err != nil {
		return err
	}
	return r.sampler.advance(&r.block)
}

func (r *recorder) record() error {
	b, thin := &r.block, r.walk.Thin
	draws := r.walk.Steps / thin
	r.out.values = budget.Make[float64](draws * b.dim)
	for range r.observables {
		r.out.tallies = append(r.out.tallies, newRunningTally(r.walk.Steps))
	}
	kept, next := 0, thin-1 // next is the step to keep, counted from the start of the block
	for left := r.walk.Steps; left > 0; left -= blockSteps {
		if b.first, b.every = next, thin; len(r.observables) > 0 {
			b.first, b.every = 0, 1
		}
		if err := r.advance(left); err != nil {
			return err
		}
		if half := r.walk.Steps / 2; left > half && left-b.steps <= half {
			r.sampler.halfway()
		}
		count := 0
		if next < b.steps {
			count = (b.steps-1-next)/thin + 1
		}
		for i := range b.dim {
			gather(r.out.values[i*draws+kept:][:count], b.states, next*b.dim+i, thin*b.dim)
		}
		kept, next = kept+count, next+count*thin-b.steps
		for i, o := range r.observables {
			if err := r.out.tallies[i].observe(o, b, r.argument); err != nil {
				return err
			}
		}
	}
	return nil
}

func gather(dst, src []float64, first, stride int) {
	for i := range dst {
		dst[i] = src[first]
		first += stride
	}
}
