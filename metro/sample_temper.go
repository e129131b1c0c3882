package metro

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/internal/crew"
	"metrolab/metro/internal/ieee"
)

// A Ladder is the temperatures of parallel tempering, in geometric progression from the target's
// own, which is 1 for a density.
type Ladder struct {
	// Hottest is the highest kT. It should be about the height of the barriers.
	Hottest float64
	// Rungs is the number of temperatures, the target's included. Zero means enough for about half
	// of the swaps to be accepted if the wells are parabolic.
	Rungs int
}

const (
	maxRungs    = 1000
	minSwapRate = 0.02
	// A rung that spends this share of its steps within kT of where the density underflows would
	// often go beyond, and underflow is a wall to it.
	confinedShare = 0.1
)

// Temper draws from the target by parallel tempering, which crosses barriers that hold [Sample].
//
// Each chain is a random walk at every temperature of the ladder. A step moves each of them, and
// then offers neighbours to swap states, the even and the odd pairs by turns. The run holds the
// draws at the target's own temperature.
//
// Each rung tunes its own step before the burn-in, taking as long again. A given Walk.Step is that
// of the coldest, and grows as √kT. The target must have a finite integral at every temperature.
func Temper(ctx context.Context, t Target, l Ladder, w Walk) (*Run, error) {
	w, err := w.forTarget(t)
	if err != nil {
		return nil, err
	}
	ladder, err := l.temperatures(t)
	if err != nil {
		return nil, err
	}
	if err := w.fits(t.Dim(), len(ladder)); err != nil {
		return nil, err
	}
	var tuning float64
	if w.Step == 0 {
		tuning = float64(len(ladder)) * float64(w.Burn)
	}
	run := &Run{target: t, walk: w, names: coordinateNames(t.Dim()), hasStep: true, ladder: ladder}
	return run.fillFromTarget(ctx, tuning, func(_ *copier, private *directTarget) samplerMaker {
		return func(chain int, m *crew.Meter) sampler {
			p := &temperedChain{swapped: make([]int, len(ladder)-1), offered: make([]int, len(ladder)-1)}
			for i, kT := range ladder {
				k := newWalker(private, &run.walk, chain, m)
				if k.kT = kT; i > 0 {
					k.rng = p.rungs[0].rng
					k.scale(math.Sqrt(kT / ladder[0]))
				}
				p.rungs = append(p.rungs, k)
			}
			return p
		}
	})
}

func (l Ladder) temperatures(t Target) ([]float64, error) {
	switch {
	case t.kT == 0:
		return nil, fmt.Errorf("metro: cannot temper the %v: give it a positive kT, or look for its minimum with Anneal", t)
	case !(l.Hottest > t.kT) || math.IsInf(l.Hottest, 1):
		return nil, fmt.Errorf("metro: Ladder.Hottest is %v: give a finite kT above the target's %v, about as high as the barriers", l.Hottest, t.kT)
	case l.Rungs == 0:
		// The energy spreads by kT·√(d/2), and neighbours must overlap.
		l.Rungs = min(2+int((ieee.Log(l.Hottest)-ieee.Log(t.kT))*math.Sqrt(float64(t.Dim()))/1.2), maxRungs)
	case l.Rungs < 2 || l.Rungs > maxRungs:
		return nil, fmt.Errorf("metro: Ladder.Rungs is %d: give from 2 to %d, or 0 to have it chosen", l.Rungs, maxRungs)
	}
	ladder := floats.Span(make([]float64, l.Rungs), ieee.Log(t.kT), ieee.Log(l.Hottest))
	for i, logKT := range ladder {
		ladder[i] = math.Exp(logKT)
	}
	ladder[0], ladder[l.Rungs-1] = t.kT, l.Hottest
	return ladder, nil
}

type temperedChain struct {
	rungs            []*walker // the coldest first
	steps            int       // so far, the burn-in included
	swapped, offered []int     // after the burn-in, between each rung and the next
	// Of the late steps, those since halfway, how many left the hottest rung within its kT of the
	// highest finite energy that it has met.
	late, nearTop int
}

func (p *temperedChain) prepare() (int, error) {
	for _, k := range p.rungs {
		if _, err := k.prepare(); err != nil {
			return 0, fmt.Errorf("%w (on the rung at kT = %.3g)", err, k.kT)
		}
	}
	return 0, nil
}

func (p *temperedChain) advance(b *block) error { return b.stepwise(p) }

func (p *temperedChain) move() (accepted bool, err error) {
	for _, k := range slices.Backward(p.rungs) {
		if accepted, err = k.move(); err != nil {
			return false, err
		}
	}
	for i := p.steps % 2; i+1 < len(p.rungs); i += 2 {
		cold, hot := p.rungs[i], p.rungs[i+1]
		p.offered[i]++
		if affords((hot.energy-cold.energy)*(1-cold.kT/hot.kT), cold.kT, cold.rng.Exponential()) {
			cold.seen.held = max(cold.seen.held, hot.energy)
			cold.x, hot.x, cold.energy, hot.energy = hot.x, cold.x, hot.energy, cold.energy
			p.swapped[i]++
		}
	}
	if hottest := p.rungs[len(p.rungs)-1]; hottest.energy+hottest.kT > hottest.seen.proposed {
		p.nearTop++
	}
	p.late++
	if p.steps++; p.steps == p.rungs[0].walk.Burn {
		clear(p.swapped)
		clear(p.offered)
	}
	return accepted, nil
}

func (p *temperedChain) report(dst []float64) error {
	copy(dst, p.rungs[0].x)
	return nil
}

func (p *temperedChain) halfway() {
	p.rungs[0].halfway()
	p.late, p.nearTop = 0, 0
}

// finish fails only for the rounding that the coldest rung meets. The hotter ones see the same
// rounded energies, so however far they go they leave its law as it is.
func (p *temperedChain) finish(out *chainDraws) error {
	coldest, hottest := p.rungs[0], p.rungs[len(p.rungs)-1]
	coldest.seen.proposed = max(coldest.seen.proposed, hottest.seen.proposed)
	out.confined = float64(p.nearTop) > confinedShare*float64(p.late) &&
		hottest.seen.underflows(hottest.seen.proposed, coldest.target.form, coldest.kT)
	for i, n := range p.swapped {
		out.swaps = append(out.swaps, float64(n)/float64(max(p.offered[i], 1)))
	}
	return coldest.finish(out)
}

// Swaps returns the temperatures of a run of [Temper], and the fraction of the swaps between each
// and the next that were accepted. Both are nil for any other run.
func (r *Run) Swaps() (kT, rates []float64) {
	if r.ladder == nil {
		return nil, nil
	}
	rates = make([]float64, len(r.ladder)-1)
	for _, c := range r.chains {
		floats.AddScaled(rates, 1/float64(r.Chains()), c.swaps)
	}
	return slices.Clone(r.ladder), rates
}

func (r *Run) ladderNote() string {
	kT, rates := r.Swaps()
	return fmt.Sprintf("Tempered on %d rungs from kT = %.3g to %.3g, with %.0f%% to %.0f%% of the swaps accepted.",
		len(kT), kT[0], kT[len(kT)-1], 100*slices.Min(rates), 100*slices.Max(rates))
}

// brokenRungs lists the temperatures that are cut off from the next.
func (r *Run) brokenRungs() (broken []string) {
	kT, rates := r.Swaps()
	for i, rate := range rates {
		if rate < minSwapRate {
			broken = append(broken, fmt.Sprintf("%.3g", kT[i]))
		}
	}
	return broken
}

// confinedRungs lists the hottest temperature if underflow confines it.
func (r *Run) confinedRungs() []string {
	if !slices.ContainsFunc(r.chains, func(c chainDraws) bool { return c.confined }) {
		return nil
	}
	return []string{fmt.Sprintf("%.3g", r.ladder[len(r.ladder)-1])}
}
