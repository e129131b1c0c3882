package mixing

import (
	"context"
	"math"

	"metrolab/metro/internal/flow"
	"metrolab/metro/internal/ieee"
	"metrolab/metro/internal/markov"
	"metrolab/metro/internal/spectrum"
)

// logTinyRate is the logarithm of an x below which -log(1 - x) equals x to rounding: e^-40 is 4e-18.
const logTinyRate = -40

// decayRate returns the logarithm of a rate r such that the L² distance falls at least as fast as
// exp(-rt): the gap, or in discrete time -log max(1 - gap, -β) for the least eigenvalue β of M.
func decayRate(ctx context.Context, c *markov.Chain, logGap float64, discrete bool) (float64, error) {
	if !discrete {
		return logGap, nil
	}
	beta, err := spectrum.LeastOfM(ctx, c)
	if err != nil {
		return 0, err
	}
	const margin = 1e-13 // ten times the error of β, so that the rate stays a lower bound
	slowest := min(logGap, math.Log(max(1+beta-margin, 0)))
	return modeRate(min(slowest, math.Log1p(-margin)), true), nil
}

// modeRate returns the logarithm of the rate at which a mode decays, from that of its eigenvalue. In
// discrete time the eigenvalue must be below 1.
func modeRate(logValue float64, discrete bool) float64 {
	if !discrete || logValue < logTinyRate {
		return logValue
	}
	return math.Log(-math.Log1p(-math.Exp(logValue)))
}

// fallAt returns a rate times a time, where the rate alone may underflow.
func fallAt(logRate, t float64) float64 { return math.Exp(logRate + ieee.Log(t)) }

// quarterRelaxation returns a power of two near a quarter of one over the gap, within the times
// that can be followed.
func quarterRelaxation(logGap float64) float64 {
	return math.Exp2(math.Floor(min(max(-logGap/math.Ln2-2, 0), math.Log2(flow.MaxTime))))
}
