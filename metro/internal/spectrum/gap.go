package spectrum

import (
	"context"
	"errors"
	"fmt"
	"math"

	"metrolab/metro/internal/eigen"
	"metrolab/metro/internal/grid"
	"metrolab/metro/internal/markov"
	"metrolab/metro/internal/wide"
)

// Gap returns λ1, which is 0 if the chain falls into pieces. It takes the log density as exact.
func Gap(ctx context.Context, c *markov.Chain) (wide.Float, error) {
	if c.Net.Len() < 2 {
		return wide.Float{}, errors.New("metro: a chain of one state has no gap: it needs two states of positive density")
	}
	gap, err := eigen.Gap(ctx, c.Net)
	if err != nil {
		return wide.Float{}, markov.SolverError(ctx, err)
	}
	return gap, c.CheckEigenvalue(gap)
}

// AccurateGap is like [Gap], but fails if a large constant in the log density has cost the gap its
// relative error of 1e-10. It is for results that carry no estimate of their error.
func AccurateGap(ctx context.Context, c *markov.Chain) (wide.Float, error) {
	gap, err := Gap(ctx, c)
	// If |log gap| is within a factor 16 of the constant, its own rounding is within four bits of the
	// constant's, and leaving the constant out would gain little.
	if err == nil && grid.RoundingError(c.LogPeak) > eigen.WorstError && math.Abs(c.LogPeak) > 16*math.Abs(gap.Log()) {
		return wide.Float{}, fmt.Errorf("%w, or use Eigen, which gives the gap with its error", grid.ConstantError(c.LogPeak))
	}
	return gap, err
}

// LeastOfM returns the least eigenvalue β of M itself, to an absolute error of about 1e-14.
func LeastOfM(ctx context.Context, c *markov.Chain) (float64, error) {
	highest, err := eigen.Highest(ctx, c.Net)
	if err != nil {
		return 0, markov.SolverError(ctx, err)
	}
	return max(1-highest, -1), nil
}
