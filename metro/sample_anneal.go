package metro

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"metrolab/metro/internal/crew"
	"metrolab/metro/internal/ieee"
)

// A Cooling says how the temperature falls over the steps of annealing.
type Cooling struct {
	// From is the first kT, which should be about the height of the barriers. Zero means the target's own.
	From float64
	// To is the last kT, reached in geometric progression. Zero means From/1000.
	To float64
	// Schedule, in place of From and To, gives kT from the fraction of the steps done, 0 to 1.
	Schedule func(fraction float64) (kT float64)
}

// A Minimum is the state of lowest energy that was visited.
type Minimum struct {
	// X is the point. It is nil for a [System], which copies its own state in Keep.
	X []float64
	// Energy is the energy there: minus the log density, for a target given by one.
	Energy float64
}

// An Annealing is the outcome of simulated annealing.
type Annealing struct {
	// Minimum is the best of all the chains, and Chains holds the best of each.
	Minimum
	Chains []Minimum
	// Run is the history, for figures and export. Its last coordinate is kT, and for a target the
	// one before is the energy. It is no sample from any law.
	Run *Run
}

// Anneal looks for the minimum of the target's energy by a random walk whose temperature falls.
//
// The burn-in is at the first temperature. A zero Walk.Step is tuned then, and goes on shrinking as
// the walk cools, though every fourth step keeps the first size so that it can still jump between
// wells. Anneal fails where [Sample] does, and on a negative or NaN temperature.
func Anneal(ctx context.Context, t Target, c Cooling, w Walk) (*Annealing, error) {
	w, err := w.forTarget(t)
	if err != nil {
		return nil, err
	}
	if c, err = c.complete(t.kT); err != nil {
		return nil, err
	}
	if err := w.fits(t.Dim()+2, 1); err != nil {
		return nil, err
	}
	run := &Run{target: t, walk: w, names: append(coordinateNames(t.Dim()), "energy", "kT"), cooled: true}
	return newAnnealing(run.fill(ctx, 0, func(copies *copier) samplerMaker {
		private, cooling := copies.target(t), c
		if c.Schedule != nil {
			cooling.Schedule = privateCopy(copies, c.Schedule)
		}
		return func(chain int, m *crew.Meter) sampler {
			return &annealedWalk{walker: newWalker(private, &w, chain, m), cooler: newCooler(cooling, &w)}
		}
	}))
}

// AnnealSystem is [Anneal] for a state of your own, which needs an Energy. It leaves the system in
// its last state, and calls its Keep in the best.
func AnnealSystem(ctx context.Context, s System, c Cooling, w Walk) (*Annealing, error) {
	if s.Energy == nil {
		return nil, errors.New("metro: System.Energy is nil: annealing needs it to compare states")
	}
	run, err := s.newRun("AnnealSystem", w, "kT")
	if err != nil {
		return nil, err
	}
	if c, err = c.complete(0); err != nil {
		return nil, err
	}
	run.cooled = true
	record := math.Inf(1)
	return newAnnealing(run.fill(ctx, 0, func(copies *copier) samplerMaker {
		copies.shared = true
		return func(chain int, _ *crew.Meter) sampler {
			return &annealedSystem{s.newChain(run, chain, 0), newCooler(c, &run.walk), &record}
		}
	}))
}

func (c Cooling) complete(kT float64) (Cooling, error) {
	if c.Schedule != nil {
		if c.From != 0 || c.To != 0 {
			return c, fmt.Errorf("metro: the Cooling has a Schedule, and also From %v and To %v: give one or the other", c.From, c.To)
		}
		return c, nil
	}
	c.From = cmp.Or(c.From, kT)
	c.To = cmp.Or(c.To, c.From/1000)
	switch {
	case !(c.From > 0) || math.IsInf(c.From, 1):
		return c, fmt.Errorf("metro: Cooling.From is %v: give a finite positive kT, about as high as the barriers", c.From)
	case !(c.To > 0 && c.To <= c.From):
		return c, fmt.Errorf("metro: Cooling.To is %v: give a positive kT no higher than From, which is %v", c.To, c.From)
	}
	return c, nil
}

// A cooler keeps the temperature and the record of one chain.
type cooler struct {
	Cooling
	step, steps int // step is negative during the burn-in
	lowest      Minimum
}

func newCooler(c Cooling, w *Walk) cooler {
	return cooler{Cooling: c, step: -w.Burn, steps: w.Steps, lowest: Minimum{Energy: math.Inf(1)}}
}

// temperature returns kT for the coming step.
func (c *cooler) temperature() (float64, error) {
	fraction := float64(max(c.step, 0)) / float64(max(c.steps-1, 1))
	if c.Schedule == nil {
		if ratio := c.To / c.From; ratio >= ieee.MinNormal {
			return c.From * math.Exp(fraction*math.Log(ratio)), nil
		}
		return math.Exp((1-fraction)*ieee.Log(c.From) + fraction*ieee.Log(c.To)), nil
	}
	kT := c.Schedule(fraction)
	if !(kT >= 0) || math.IsInf(kT, 1) {
		return 0, fmt.Errorf("metro: Cooling.Schedule(%v) is %v: a temperature must be finite, and zero or more", fraction, kT)
	}
	return kT, nil
}

type annealedWalk struct {
	walker *walker
	cooler
	hot   []walkAxis // with the steps of the first temperature
	hotKT float64
}

func (a *annealedWalk) prepare() (burnt int, err error) {
	if a.walker.kT, err = a.temperature(); err != nil {
		return 0, err
	}
	burnt, err = a.walker.prepare()
	a.step += burnt
	a.hot, a.hotKT = slices.Clone(a.walker.axes), a.walker.kT
	a.lowest = Minimum{slices.Clone(a.walker.x), a.walker.energy}
	return burnt, err
}

func (a *annealedWalk) advance(b *block) error { return b.stepwise(a) }
func (a *annealedWalk) halfway()               { a.walker.halfway() }

// finish judges rounding at the minimum alone, and against the first temperature, which is the
// height of the barriers. What it finds matters only if this chain turns out to be the best.
func (a *annealedWalk) finish(out *chainDraws) error {
	k := a.walker
	k.kT, k.seen.held = a.hotKT, a.lowest.Energy
	out.lowest, out.rounding = a.lowest, k.checkRounding()
	if k.target.hidesUnderflow(a.lowest.X) {
		out.rounding = hiddenUnderflowError(k.target.form, a.lowest.X)
	}
	return nil
}

func (a *annealedWalk) move() (accepted bool, err error) {
	const gain = 0.05 // follows a halving of the step in about a hundred moves
	k := a.walker
	if k.kT, err = a.temperature(); err != nil {
		return false, err
	}
	if a.step++; a.step%4 == 0 {
		cool := k.axes
		k.axes = a.hot
		accepted, err = k.move()
		k.axes = cool
	} else if accepted, err = k.move(); k.walk.Step == 0 {
		k.adapt(accepted, gain)
	}
	if k.energy < a.lowest.Energy {
		a.lowest.Energy = k.energy
		copy(a.lowest.X, k.x)
	}
	return accepted, err
}

func (a *annealedWalk) report(dst []float64) error {
	n := copy(dst, a.walker.x)
	dst[n], dst[n+1] = a.walker.energy, a.walker.kT
	return nil
}

type annealedSystem struct {
	system *systemChain
	cooler
	record *float64 // the lowest energy of all the chains so far
}

func (a *annealedSystem) prepare() (int, error) {
	_, err := a.system.prepare()
	if err == nil {
		a.note()
	}
	return 0, err
}

func (a *annealedSystem) advance(b *block) error { return b.stepwise(a) }
func (a *annealedSystem) halfway()               {}

func (a *annealedSystem) finish(out *chainDraws) error {
	out.lowest = a.lowest
	return a.system.finish(out)
}

func (a *annealedSystem) move() (accepted bool, err error) {
	if a.system.kT, err = a.temperature(); err != nil {
		return false, err
	}
	a.step++
	if accepted, err = a.system.move(); err == nil && a.system.audit.energy < a.lowest.Energy {
		if err = a.system.compare(); err == nil { // a sum of many ΔE has drifted
			a.note()
		}
	}
	return accepted, err
}

func (a *annealedSystem) note() {
	energy := a.system.audit.energy
	a.lowest.Energy = min(a.lowest.Energy, energy)
	if energy < *a.record {
		if *a.record = energy; a.system.Keep != nil {
			a.system.Keep()
		}
	}
}

func (a *annealedSystem) report(dst []float64) error {
	dst[len(dst)-1] = a.system.kT
	return a.system.report(dst)
}

func newAnnealing(run *Run, err error) (*Annealing, error) {
	if err != nil {
		return nil, err
	}
	best := slices.MinFunc(run.chains, func(a, b chainDraws) int { return cmp.Compare(a.lowest.Energy, b.lowest.Energy) })
	if best.rounding != nil {
		return nil, best.rounding
	}
	a := &Annealing{Minimum: Minimum{slices.Clone(best.lowest.X), best.lowest.Energy}, Run: run}
	for _, c := range run.chains {
		a.Chains = append(a.Chains, c.lowest)
	}
	return a, nil
}

// Summary returns a table of the best state of each chain.
func (a *Annealing) Summary() Table {
	t := Table{
		Title:  a.String(),
		Header: []string{"chain", "lowest energy"},
		Notes:  []string{"Annealing cannot prove a minimum global. If the chains disagree, raise Steps or start hotter."},
	}
	if a.X != nil {
		t.Header = append(t.Header, "at")
	}
	for chain, m := range a.Chains {
		row := []string{strconv.Itoa(chain), fmt.Sprintf("%.6g", m.Energy)}
		if m.X != nil {
			row = append(row, formatPoint(m.X))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// String gives the minimum in one line.
func (m Minimum) String() string {
	if m.X == nil {
		return fmt.Sprintf("lowest energy %.6g", m.Energy)
	}
	return fmt.Sprintf("lowest energy %.6g at %s", m.Energy, formatPoint(m.X))
}
