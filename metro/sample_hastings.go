package metro

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"metrolab/metro/internal/crew"
	"metrolab/metro/internal/stream"
)

// A Proposal is a way of choosing the next point to try, for [Hastings]. Its functions are given
// copies of the points, which the next call reuses.
type Proposal struct {
	// Draw writes a proposal from x into y, which starts as a copy of x. It must take its
	// randomness from rng.
	Draw func(x, y []float64, rng *rand.Rand)
	// LogDensity is log q(x, y), the log density of proposing y from x, up to a constant that
	// depends on neither. It is nil for a symmetric proposal. In up to 5 continuous dimensions that
	// is tested after the run, by further calls of Draw.
	LogDensity func(x, y []float64) float64
}

// Hastings draws from the target by Metropolis-Hastings: it accepts a proposal from x to y with
// probability min(1, π(y)q(y,x) / π(x)q(x,y)). At kT = 0 it accepts exactly when ΔE <= 0.
//
// A proposal outside the box is rejected. One across a periodic edge wraps around, provided that
// q is the same when both of its points are shifted by a period. Walk.Step does not apply, and
// nothing is tuned. Hastings fails where [Sample] does, and if a proposal or its density is NaN.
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
	var newChain func(chain int, m *crew.Meter) *hastingsChain // of the last goroutine equipped
	_, err = run.fillFromTarget(ctx, 0, func(c *copier, target *directTarget) samplerMaker {
		proposal := Proposal{Draw: privateCopy(c, p.Draw)}
		if p.LogDensity != nil {
			proposal.LogDensity = privateCopy(c, p.LogDensity)
		}
		own := func(chain int, m *crew.Meter) *hastingsChain {
			return newHastingsChain(newWalker(target, &run.walk, chain, m), proposal)
		}
		newChain = own
		return func(chain int, m *crew.Meter) sampler { return own(chain, m) }
	})
	if err == nil && p.LogDensity == nil && t.kT > 0 {
		tester := newChain(0, nil)
		*tester.walker.rng = *stream.New(w.Seed, stream.Check, 0)
		err = tester.checkSymmetry(ctx, run)
	}
	if err != nil {
		return nil, err
	}
	return run, nil
}

type hastingsChain struct {
	walker   *walker
	proposal Proposal
	rng      *rand.Rand
	seen     energyRange // of -log q
	from, to scratch     // the arguments of the proposal's functions
	drawn    []float64   // the proposal before it is wrapped
	wrapped  bool        // drawn is beyond a periodic edge
	image    []float64   // the state, shifted by as many periods as the proposal
}

func newHastingsChain(k *walker, p Proposal) *hastingsChain {
	dim := len(k.x)
	return &hastingsChain{walker: k, proposal: p, rng: rand.New(k.rng), seen: newEnergyRange(),
		from: newScratch(dim), to: newScratch(dim), drawn: make([]float64, dim), image: make([]float64, dim)}
}

func (h *hastingsChain) prepare() (int, error)  { return 0, h.walker.start() }
func (h *hastingsChain) advance(b *block) error { return b.stepwise(h) }

func (h *hastingsChain) halfway() {
	h.walker.halfway()
	h.seen.restart(math.Inf(-1))
}

func (h *hastingsChain) finish(*chainDraws) error {
	if err := cmp.Or(h.walker.checkRounding(), h.seen.check("Proposal.LogDensity", logDensityForm, 1)); err != nil || h.proposal.LogDensity == nil {
		return err
	}
	x := h.walker.x
	q := Target{form: logDensityForm, f: func(y []float64) float64 { return h.proposal.LogDensity(h.from.copyOf(x), h.to.copyOf(y)) }}
	if inside, _ := h.draw(); inside && q.hidesUnderflow(h.drawn) {
		return fmt.Errorf("metro: Proposal.LogDensity from %s to %s comes from a number that underflows: "+
			"write it as a sum of logarithms, not the logarithm of a product", formatPoint(x), formatPoint(h.drawn))
	}
	return nil
}

func (h *hastingsChain) report(dst []float64) error {
	copy(dst, h.walker.x)
	return nil
}

// draw makes a proposal from the walker's x in its y, and reports whether that is in the box.
func (h *hastingsChain) draw() (inside bool, err error) {
	k := h.walker
	y := h.to.copyOf(k.x)
	h.proposal.Draw(h.from.copyOf(k.x), y, h.rng)
	h.wrapped = false
	for i, v := range y {
		if h.drawn[i], k.y[i] = v, v; k.axes[i].holds(v) {
			continue
		}
		if math.IsNaN(v) {
			return false, fmt.Errorf("metro: Proposal.Draw gave %s from %s: a proposal must not be NaN", formatPoint(y), formatPoint(k.x))
		}
		h.wrapped = true
		if k.y[i], inside = k.axes[i].admit(v); !inside {
			return false, nil
		}
	}
	return true, nil
}

func (h *hastingsChain) move() (accepted bool, err error) {
	k := h.walker
	if inside, err := h.draw(); !inside {
		return false, err
	}
	energy, err := k.target.EnergyAt(k.y)
	if err != nil || math.IsInf(energy, 1) {
		return false, err
	}
	luck := k.rng.Exponential()
	if h.proposal.LogDensity == nil || k.kT == 0 {
		accepted = k.accepts(energy, luck)
	} else if accepted, err = h.acceptsCorrected(energy, luck); err != nil {
		return false, err
	}
	if accepted {
		k.x, k.y = k.y, k.x
	}
	return accepted, nil
}

// acceptsCorrected is [walker.accepts] with the Hastings correction q(y, x)/q(x, y).
func (h *hastingsChain) acceptsCorrected(energy, luck float64) (bool, error) {
	k := h.walker
	q := h.proposal.LogDensity
	there := q(h.from.copyOf(k.x), h.to.copyOf(h.drawn))
	back := q(h.from.copyOf(h.drawn), h.to.copyOf(k.x))
	if h.wrapped && !h.isPeriodic(there, back) {
		return false, nil
	}
	if !(math.Abs(there) <= math.MaxFloat64 && back <= math.MaxFloat64) {
		return false, fmt.Errorf("metro: Proposal.LogDensity is %v from %s to %s, and %v back: it must be finite for a move that Draw makes, "+
			"and finite or -Inf for its reverse (add logarithms, if a product of densities underflows)", there, formatPoint(k.x), formatPoint(h.drawn), back)
	}
	h.seen.propose(-there)
	h.seen.propose(-back)
	h.seen.move(-back, -there)
	if !k.accepts(energy, luck+(back-there)) {
		return false, nil
	}
	h.seen.move(-there, -back)
	return true, nil
}

// isPeriodic reports whether a move across a periodic edge, and its reverse, have the same log q when
// they are shifted by the periods that wrap the proposal. Only then is back the density of the move
// that undoes this one. The test gives the same answer from either end, so that rejecting the
// moves that fail it keeps detailed balance.
func (h *hastingsChain) isPeriodic(there, back float64) bool {
	const tolerance = 1e-6 // far above the rounding of the shift, and too small to change the law
	k := h.walker
	for i := range h.image {
		h.image[i] = k.x[i] + (k.y[i] - h.drawn[i])
	}
	matches := func(x, y []float64, logQ float64) bool {
		return math.Abs(h.proposal.LogDensity(h.from.copyOf(x), h.to.copyOf(y))-logQ) < tolerance
	}
	return matches(h.image, k.y, there) && matches(k.y, h.image, back)
}
