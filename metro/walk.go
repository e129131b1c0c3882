package metro

import (
	"math"
	"math/rand/v2"
)

// A walkAxis is the range of one coordinate, and the size of a step along it.
type walkAxis struct {
	lo, hi   float64 // finite, so that a coordinate that overflows is outside
	periodic bool
	step     float64
}

// admit reports whether v is on the axis, after wrapping it if the axis is periodic.
func (a *walkAxis) admit(v float64) (float64, bool) {
	if v >= a.lo && v <= a.hi {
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
	target Target
	walk   Walk
	chain  int
	rng    *rand.Rand
	meter  *stepMeter
	axes   []walkAxis

	x, y   []float64 // the state and the proposal
	energy float64   // at x; finite
}

func newWalker(t Target, w Walk, chain int, meter *stepMeter) *walker {
	dim := t.Dim()
	k := &walker{
		target: t, walk: w, chain: chain, rng: newStream(w.Seed, chainStream, chain), meter: meter,
		axes: make([]walkAxis, dim), x: make([]float64, dim), y: make([]float64, dim),
	}
	lo, hi := t.Box()
	for i := range k.axes {
		a := walkAxis{lo: -math.MaxFloat64, hi: math.MaxFloat64, periodic: t.IsPeriodic(i), step: w.Step}
		if lo != nil {
			a.lo, a.hi = max(a.lo, lo[i]), min(a.hi, hi[i])
		}
		k.axes[i] = a
	}
	return k
}

// run starts the chain, burns it in and records its draws.
func (k *walker) run() (chainDraws, error) {
	if err := k.start(); err != nil {
		return chainDraws{}, err
	}
	if err := k.burn(); err != nil {
		return chainDraws{}, err
	}
	steps := k.walk.Steps
	out := chainDraws{values: make([]float64, steps*len(k.x))}
	for _, a := range k.axes {
		out.steps = append(out.steps, a.step)
	}
	for n := range steps {
		accepted, err := k.move()
		if err != nil {
			return chainDraws{}, err
		}
		if accepted {
			out.accepted++
		}
		for i, v := range k.x {
			out.values[i*steps+n] = v
		}
	}
	return out, nil
}

func (k *walker) burn() error {
	if k.walk.Step == 0 {
		return k.tune()
	}
	for range k.walk.Burn {
		if _, err := k.move(); err != nil {
			return err
		}
	}
	return nil
}

// move takes one step along all the axes at once.
func (k *walker) move() (accepted bool, err error) {
	if err := k.meter.step(); err != nil {
		return false, err
	}
	for i := range k.axes {
		if !k.propose(i) {
			return false, nil
		}
	}
	return k.decide()
}

// moveAlong takes one step along axis i alone.
func (k *walker) moveAlong(i int) (accepted bool, err error) {
	copy(k.y, k.x)
	if !k.propose(i) {
		return false, nil
	}
	return k.decide()
}

// propose draws coordinate i of the proposal, and reports whether it is in the box. One that is
// not must be rejected: drawing again would thin the draws near the walls.
func (k *walker) propose(i int) (inside bool) {
	a := &k.axes[i]
	k.y[i], inside = a.admit(k.x[i] + float64(a.step*k.rng.NormFloat64())) // the conversion forbids a fused multiply-add
	return inside
}

// decide applies the Metropolis rule to the proposal.
func (k *walker) decide() (accepted bool, err error) {
	energy, err := k.target.EnergyAt(k.y)
	if err != nil || !Accept(energy-k.energy, k.target.kT, k.rng) {
		return false, err
	}
	k.x, k.y, k.energy = k.y, k.x, energy
	return true, nil
}
