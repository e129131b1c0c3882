package mixing

import (
	"context"
	"math"

	"metrolab/metro/internal/distance"
	"metrolab/metro/internal/flow"
	"metrolab/metro/internal/spectrum"
)

const (
	// boundMargin widens a bracket by far more than the errors of the eigenpairs and distances behind it.
	boundMargin = 1e-6
	// mostBoundWork limits the multiplications along arcs that one start may take for a lower bound.
	mostBoundWork = 2e9
)

// A Bracket is the error of a worst start that is out of reach. Its mixing time lies from Lower to Upper.
type Bracket struct {
	Lower, Upper float64
	Cause        error
}

func (b *Bracket) Error() string { return b.Cause.Error() }

// bracket returns a [*Bracket], or the error that prevents one. known may be nil.
func (p *problem) bracket(ctx context.Context, level float64, known *spectrum.Spectrum, cause error) error {
	upper, err := p.upperTime(ctx, level, known)
	if err != nil {
		return err
	}
	// No start takes longer than the worst. On a line or a plane any time is cheap to follow.
	worst := latest{time: math.Exp(p.logLeastTime(level))}
	if p.Discrete {
		worst.time = math.Floor(worst.time)
	}
	g := p.chain.Net
	if dim := len(p.chain.Grid); p.size() <= MaxModalStates && (dim == 1 || dim == 2 || upper*float64(len(g.To)) <= mostBoundWork) {
		for _, x := range p.likelyStarts(known) {
			one := p.fromNode(x)
			if one.underflows(p.Distance, 0, 0) {
				continue
			}
			if t, err := one.crossing(ctx, level, worst.time); err == nil { // a start that fails only proves nothing
				worst.time = t
			}
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	b := &Bracket{Lower: worst.time * (1 - boundMargin), Upper: upper * (1 + boundMargin), Cause: cause}
	if p.Discrete {
		b.Lower, b.Upper = math.Ceil(b.Lower), math.Ceil(b.Upper)
	}
	return b
}

// logLeastTime bounds the worst start's time from below. From the peak of the slowest mode, twice the total
// variation is at least that mode's decay. So are the L² and sup distances, and twice the separation. By
// Pinsker's inequality twice the entropy is at least its square.
func (p *problem) logLeastTime(level float64) float64 {
	decay := 2 * level
	switch p.Distance {
	case distance.L2, distance.Sup:
		decay = level
	case distance.Entropy:
		decay = math.Sqrt(2 * level)
	}
	if decay >= 1 || p.Discrete && p.logGap >= 0 {
		return math.Inf(-1)
	}
	return math.Log(-math.Log(decay)) - modeRate(p.logGap, p.Discrete)
}

// upperTime bounds the worst start's time from above, through the square of the L² distance. From x that is
// at most Σ exp(-2r_j·t)·φ_j(x)² over the known modes, plus exp(-2rt)/π(x) for the rate r of the others.
func (p *problem) upperTime(ctx context.Context, level float64, known *spectrum.Spectrum) (float64, error) {
	// The level is met at the time stretch·t if that square is at most e^logSquare at t.
	logSquare, stretch := 2*math.Log(level), 1.0
	switch p.Distance {
	case distance.TotalVariation:
		logSquare = 2 * math.Log(2*level)
	case distance.Entropy:
		logSquare = level + math.Log(-math.Expm1(-level))
	case distance.Sup, distance.Separation:
		logSquare, stretch = math.Log(level), 2
	}
	logRate, err := decayRate(ctx, p.chain, p.logGap, p.Discrete)
	if err != nil {
		return 0, err
	}
	lo, hi := 0.0, max(p.depth-logSquare, 0)/2*math.Exp(-logRate)
	modes, err := p.newModes(ctx, known)
	for modes != nil && hi <= flow.MaxTime && hi-lo > 1e-4*hi && hi > 1e-4 && ctx.Err() == nil {
		if t := (lo + hi) / 2; modes.squareBound(t) <= math.Exp(min(logSquare, 700)) {
			hi = t
		} else {
			lo = t
		}
	}
	return stretch * hi, err
}
