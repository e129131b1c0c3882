package mcmc

import (
	"context"
	"math"

	"metrolab/metro/internal/density"
	"metrolab/metro/internal/par"
	"metrolab/metro/internal/stream"
	"metrolab/metro/realfunc"
)

// RandomWalk draws from t by random-walk Metropolis.
func RandomWalk(ctx context.Context, t *density.Target, w Walk) (*Draws, error) {
	d := &Draws{Walk: w, Dim: t.Dim, RandomWalk: true}
	return d.runOn(ctx, t, 0, func(_ *cloner, t *density.Target) newSampler {
		return func(chain int, m *par.Meter) sampler { return newWalker(t, &d.Walk, chain, m) }
	})
}

// accepts is the Metropolis rule without an exponential. variate is exponentially distributed, as
// -log u is, so that u < exp(-dE/kT) reads dE < kT·variate.
func accepts(dE, kT, variate float64) bool { return dE <= kT*variate && dE <= math.MaxFloat64 }

// A walkAxis is the range of one coordinate, and the size of a step along it.
type walkAxis struct {
	lo, hi   float64 // finite, so that a coordinate that overflows is outside
	periodic bool
	step     float64
}

func (a *walkAxis) holds(v float64) bool { return v >= a.lo && v <= a.hi }

// admit reports whether v is on the axis, after wrapping it if the axis is periodic.
func (a *walkAxis) admit(v float64) (float64, bool) {
	if a.holds(v) {
		return v, true
	}
	if !a.periodic || math.IsInf(v-a.lo, 0) || math.IsNaN(v) {
		return v, false
	}
	offset := math.Mod(v-a.lo, a.hi-a.lo)
	if offset < 0 {
		offset += a.hi - a.lo
	}
	return min(a.lo+offset, a.hi), true
}

// A walker is one chain of a random walk.
type walker struct {
	target *density.Target
	walk   *Walk
	chain  int
	rng    *stream.Stream
	meter  *par.Meter
	axes   []walkAxis
	kT     float64

	x, y     []float64         // the state and the proposal
	energy   float64           // at x; finite
	noise    []float64         // the steps of a block, in units of their size
	argument realfunc.Argument // the copy of a proposal that a function of a slice is given
	seen     energyRange

	batch        realfunc.Batch
	oftenRejects bool // in the last block
}

func newWalker(t *density.Target, w *Walk, chain int, meter *par.Meter) *walker {
	dim := t.Dim
	k := &walker{
		target: t, walk: w, chain: chain, rng: stream.New(w.Seed, stream.Chain, chain), meter: meter, kT: t.KT, seen: newEnergyRange(),
		axes: make([]walkAxis, dim), x: make([]float64, dim), y: make([]float64, dim),
	}
	for i := range k.axes {
		lo, hi := t.Interval(i)
		k.axes[i] = walkAxis{lo: max(lo, -math.MaxFloat64), hi: min(hi, math.MaxFloat64), periodic: t.IsPeriodic(i), step: w.Step}
	}
	return k
}

// prepare starts the chain. If the step is to be tuned, that is its burn-in.
func (k *walker) prepare() (burnt int, err error) {
	if err := k.start(); err != nil || k.walk.Step != 0 {
		return 0, err
	}
	return k.walk.Burn, k.tune()
}

func (k *walker) finish(out *Chain) error {
	for _, a := range k.axes {
		out.Steps = append(out.Steps, a.step)
	}
	return k.checkRounding()
}

// drawSteps fills dst with steps of size 1.
func (k *walker) drawSteps(dst []float64) {
	if k.walk.Uniform {
		k.rng.Uniforms(dst)
	} else {
		k.rng.Normals(dst)
	}
}

// admit wraps y along the periodic axes, and reports whether it is then in the box. A proposal that
// is not must be rejected: drawing again would thin the draws near the walls.
func (k *walker) admit(y []float64) (inside bool) {
	for i := range k.axes {
		if y[i], inside = k.axes[i].admit(y[i]); !inside {
			return false
		}
	}
	return true
}

// move takes one step along all the axes at once.
func (k *walker) move() (accepted bool, err error) {
	k.drawSteps(k.y)
	for i, a := range k.axes {
		k.y[i] = k.x[i] + float64(a.step*k.y[i])
	}
	if !k.admit(k.y) {
		return false, nil
	}
	return k.decide()
}

// moveAlong takes one step along axis i alone.
func (k *walker) moveAlong(i int) (accepted bool, err error) {
	copy(k.y, k.x)
	k.drawSteps(k.y[i : i+1])
	var inside bool
	if k.y[i], inside = k.axes[i].admit(k.x[i] + float64(k.axes[i].step*k.y[i])); !inside {
		return false, nil
	}
	return k.decide()
}

// decide applies the Metropolis rule to the proposal.
func (k *walker) decide() (accepted bool, err error) {
	energy, err := k.target.EnergyAt(k.y)
	if err != nil || !k.accepts(energy, k.rng.Exponential()) {
		return false, err
	}
	k.x, k.y = k.y, k.x
	return true, nil
}

// accepts applies the Metropolis rule to a proposal of the given energy. If it is accepted the
// walker takes that energy, and the caller must move it to the point.
func (k *walker) accepts(energy, variate float64) bool {
	k.seen.propose(energy)
	if !accepts(energy-k.energy, k.kT, variate) {
		return false
	}
	k.seen.move(k.energy, energy)
	k.energy = energy
	return true
}

func (k *walker) halfway() { k.seen.restart(k.energy) }

func (k *walker) checkRounding() error {
	return k.seen.check("the "+k.target.Form.String(), k.target.Form, k.kT)
}
