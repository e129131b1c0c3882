package mixing

import (
	"context"
	"fmt"
	"math"

	"metrolab/metro/internal/flow"
	"metrolab/metro/internal/markov"
	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/spectrum"
	"metrolab/metro/numfmt"
)

// Time returns the first time at which the total-variation distance from π is at most a level. In
// discrete time the chain must not be periodic.
func Time(ctx context.Context, c *markov.Chain, start []float64, discrete bool, level float64) (float64, error) {
	gap, err := spectrum.Gap(ctx, c)
	if err != nil {
		return 0, err
	}
	logGap := gap.Log()
	var course flow.Course
	guess := 1.0
	if start == nil {
		// The worst start has 2·TV ≥ exp(-gap·t), so it takes at least -log(2·level)/gap.
		if level < 0.5 && math.Log(-math.Log(2*level))-logGap > math.Log(flow.MaxTime) {
			return 0, fmt.Errorf("metro: the mixing time is of the order of %s, one over the gap, and times beyond %g cannot be followed", numfmt.FromLog(-logGap, 'g', 6), flow.MaxTime)
		}
		course = flow.Every(c.Net, discrete)
	} else {
		course, guess = flow.One(c.Net, discrete, start, nil), quarterRelaxation(logGap)
	}
	_, pi := stationary(c)
	// The search takes a probe for each doubling of the time, and one for each bit of the answer.
	probes, expected := 0.0, 48+max(-logGap/math.Ln2-math.Log2(guess), 0)
	t, err := flow.Crossing(level, guess, discrete, func(t float64) (float64, error) {
		if probes++; progress.Report(ctx, "finding the mixing time", probes/expected) != nil {
			return 0, ctx.Err()
		}
		laws, err := course.At(ctx, t)
		if err != nil {
			return 0, err
		}
		return worstVariation(laws, pi), nil
	}, course.Keep)
	return t, markov.SolverError(ctx, err)
}
