package metro

import (
	"context"
	"errors"
	"fmt"
	"math"

	"metrolab/metro/internal/flow"
	"metrolab/metro/internal/progress"
)

// ErrPeriodic is wrapped by the error of asking for the discrete mixing time of a periodic chain.
var ErrPeriodic = errors.New("the chain is periodic")

// MixingTime returns the first time at which the chain is within a total-variation distance level
// of π from every start, in continuous time. The usual level is 1/4. See [MixingTimeOf].
func MixingTime(ctx context.Context, c *Chain, level float64) (float64, error) {
	return MixingTimeOf(ctx, c, level, Dynamics{})
}

// MixingTimeOf is like [MixingTime], from any start and in either kind of time. The distance at the
// time that it returns is right to 1e-9, however metastable the chain.
//
// The worst start always works up to [MaxWorstStartStates] states. Up to [MaxModalStates] it works
// if all but the 64 slowest modes have died out by the mixing time, as in valleys, wells and smooth
// densities in one or two dimensions. One start works wherever [Gap] does by elimination.
//
// It fails if the chain falls into pieces, with [ErrPeriodic], past a time of 1e280, or if the
// distance lingers within rounding of the level, as it does at 1/2 between two equal deep wells.
func MixingTimeOf(ctx context.Context, c *Chain, level float64, d Dynamics) (float64, error) {
	const least = 1e-7
	if err := c.checkIrreducible(); err != nil {
		return 0, err
	}
	if !(level >= least && level < 1) {
		return 0, fmt.Errorf("metro: the level of a mixing time is %v: it must be at least %g and less than 1, and is usually 0.25", level, least)
	}
	if d.Discrete && flow.Periodic(c.net) {
		return 0, fmt.Errorf("metro: %w: it alternates between two sets of states, so it has no discrete mixing time; use continuous time, or let it hold", ErrPeriodic)
	}
	start, err := d.start(ctx, c)
	if err != nil {
		return 0, err
	}
	if start == nil && c.net.Len() > MaxWorstStartStates {
		return c.modalMixingTime(ctx, level, d.Discrete)
	}
	gap, err := wideGap(ctx, c)
	if err != nil {
		return 0, err
	}
	logGap := gap.Log()
	var course flow.Course
	guess := 1.0
	if start == nil {
		if level < 0.5 && math.Log(-math.Log(2*level))-logGap > math.Log(flow.MaxTime) {
			return 0, fmt.Errorf("metro: the mixing time is of the order of %s, one over the gap, and times beyond %g cannot be followed", formatLog(-logGap), flow.MaxTime)
		}
		course = flow.Every(c.net, d.Discrete)
	} else {
		course, guess = flow.One(c.net, d.Discrete, start, nil), quarterRelaxation(logGap)
	}
	_, pi := c.netLogPi()
	// The search takes a probe for each doubling of the time, and one for each bit of the answer.
	probes, expected := 0.0, 48+max(-logGap/math.Ln2-math.Log2(guess), 0)
	t, err := flow.Crossing(level, guess, d.Discrete, func(t float64) (float64, error) {
		if probes++; progress.Report(ctx, "finding the mixing time", probes/expected) != nil {
			return 0, ctx.Err()
		}
		laws, err := course.At(ctx, t)
		if err != nil {
			return 0, err
		}
		return worstVariation(laws, pi), nil
	}, course.Keep)
	return t, solverError(ctx, err)
}

// quarterRelaxation returns a power of two near a quarter of one over the gap, within the times
// that can be followed.
func quarterRelaxation(logGap float64) float64 {
	return math.Exp2(math.Floor(min(max(-logGap/math.Ln2-2, 0), math.Log2(flow.MaxTime))))
}
