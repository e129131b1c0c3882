package metro

import (
	"context"
	"errors"
	"fmt"
	"math"

	"metrolab/metro/internal/eigen"
	"metrolab/metro/internal/spectrum"
	"metrolab/metro/internal/wide"
)

// ErrNotConverged is wrapped by the error of an iteration that did not reach its accuracy.
var ErrNotConverged = eigen.ErrNotConverged

// ErrUnderflow is wrapped by the error of a result that is too small for a float64.
var ErrUnderflow = errors.New("too small for a float64")

// Gap returns the spectral gap of a chain: the second eigenvalue of I - M. Its relative error is
// below 1e-10 however small it is.
//
// The gap is 0 only if the chain falls into pieces, and [Chain.Warning] then says where. Below
// 2.2e-308 Gap fails with [ErrUnderflow], and [LogGap] has the answer. It also fails on a chain of
// one state, if the work would not fit in memory, or with [ErrNotConverged]. And it fails if the log
// density holds a constant beyond ±1e6, whose rounding costs that accuracy: [Eigen] then gives the
// gap with its error.
func Gap(ctx context.Context, c *Chain) (float64, error) {
	gap, err := accurateGap(ctx, c)
	if err != nil {
		return 0, err
	}
	if math.IsNaN(inRange(gap)) {
		return 0, fmt.Errorf("metro: the gap is %s, %w: use LogGap", formatWide(gap), ErrUnderflow)
	}
	return gap.Float64(), nil
}

// LogGap returns the natural logarithm of the spectral gap, also where [Gap] underflows.
// It is -Inf if the chain falls into pieces.
func LogGap(ctx context.Context, c *Chain) (float64, error) {
	gap, err := accurateGap(ctx, c)
	if err != nil {
		return 0, err
	}
	return gap.Log(), nil
}

func accurateGap(ctx context.Context, c *Chain) (wide.Float, error) {
	if err := c.check(); err != nil {
		return wide.Float{}, err
	}
	gap, err := spectrum.AccurateGap(ctx, &c.core)
	return c.perUnit(gap), err
}

// MinEigenvalue returns the most negative eigenvalue β of M itself, or the least if none is
// negative, to an absolute error of about 1e-14. In discrete time the distance to π decays like
// the powers of max(1 - gap, -β), so a chain with β = -1 is periodic and never mixes.
func MinEigenvalue(ctx context.Context, c *Chain) (float64, error) {
	if err := c.check(); err != nil {
		return 0, err
	}
	return spectrum.LeastOfM(ctx, &c.core)
}
