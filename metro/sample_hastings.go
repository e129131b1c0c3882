package metro

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"metrolab/metro/internal/crew"
)

// A Proposal is a way of choosing the next point to try, for [Hastings].
type Proposal struct {
	// Draw writes a proposal from x into y, which starts as a copy of x. It must not change x, and
	// must take its randomness from rng.
	Draw func(x, y []float64, rng *rand.Rand)
	// LogDensity is log q(x, y), the log density of proposing y from x, up to a constant that
	// depends on neither. It is nil for a symmetric proposal.
	LogDensity func(x, y []float64) float64
}

// Hastings draws from the target by Metropolis-Hastings: it accepts a proposal from x to y with
// probability min(1, π(y)q(y,x) / π(x)q(x,y)). At kT = 0 it accepts exactly when ΔE <= 0.
//
// A proposal outside the box is rejected, even across a periodic edge, since wrapping would change
// q: wrap it in Draw. Walk.Step does not apply, and nothing is tuned. Hastings fails where [Sample]
// does, and if a proposal or its density is NaN.
func Hastings(ctx context.Context, t Target, p Proposal, w Walk) (*Run, error) {
	if err := t.Err(); err != nil {
		return nil, err
	}
	if p.Draw == nil {
		return nil, errors.New("metro: Proposal.Draw is nil: give a func(x, y []float64, rng *rand.Rand) that fills y")
	}
	w, err := w.withOwnMoves("Hastings", t.Dim())
	if err != nil {
		return nil, err
	}
	run := &Run{target: t, walk: w, names: coordinateNames(t.Dim())}
	return run.fill(ctx, 0, func(c *copier) samplerMaker {
		target, proposal := c.target(t), Proposal{Draw: privateCopy(c, p.Draw)}
		if p.LogDensity != nil {
			proposal.LogDensity = privateCopy(c, p.LogDensity)
		}
		return func(chain int, m *crew.Meter) sampler {
			k := newWalker(target, &w, chain, m)
			return &hastingsChain{k, proposal, rand.New(k.rng)}
		}
	})
}

type hastingsChain struct {
	walker   *walker
	proposal Proposal
	rng      *rand.Rand
}

func (h *hastingsChain) prepare() (int, error)  { return 0, h.walker.start() }
func (h *hastingsChain) advance(b *block) error { return b.stepwise(h) }
func (h *hastingsChain) finish(*chainDraws)     {}

func (h *hastingsChain) report(dst []float64) error {
	copy(dst, h.walker.x)
	return nil
}

func (h *hastingsChain) move() (accepted bool, err error) {
	k := h.walker
	copy(k.y, k.x)
	h.proposal.Draw(k.x, k.y, h.rng)
	for i, v := range k.y {
		if math.IsNaN(v) {
			return false, fmt.Errorf("metro: Proposal.Draw gave %s from %s: a proposal must not be NaN", formatPoint(k.y), formatPoint(k.x))
		}
		if !k.axes[i].holds(v) {
			return false, nil
		}
	}
	energy, err := k.target.EnergyAt(k.y)
	if err != nil || math.IsInf(energy, 1) {
		return false, err
	}
	luck := k.rng.Exponential()
	if q := h.proposal.LogDensity; q != nil && k.kT > 0 {
		there, back := q(k.x, k.y), q(k.y, k.x)
		if !(math.Abs(there) <= math.MaxFloat64 && back <= math.MaxFloat64) {
			return false, fmt.Errorf("metro: Proposal.LogDensity is %v from %s to %s, and %v back: it must be finite for a move "+
				"that Draw makes, and finite or -Inf for its reverse", there, formatPoint(k.x), formatPoint(k.y), back)
		}
		luck += back - there
	}
	if !affords(energy-k.energy, k.kT, luck) {
		return false, nil
	}
	k.x, k.y, k.energy = k.y, k.x, energy
	return true, nil
}
