package metro

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"metrolab/metro/internal/eigen"
	"metrolab/metro/internal/network"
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

// accurateGap is for the results that carry no estimate of their error.
func accurateGap(ctx context.Context, c *Chain) (wide.Float, error) {
	const promised = 1e-10
	gap, err := wideGap(ctx, c)
	// Behind a barrier as high as the constant, the logarithm of the gap is itself rounded as much.
	if err == nil && roundingOf(c.logPeak) > promised && math.Abs(c.logPeak) > 16*math.Abs(gap.Log()) {
		return wide.Float{}, fmt.Errorf("%w, or use Eigen, which gives the gap with its error", constantError(c.logPeak))
	}
	return gap, err
}

func wideGap(ctx context.Context, c *Chain) (wide.Float, error) {
	if err := c.check(); err != nil {
		return wide.Float{}, err
	}
	if c.net.Len() < 2 {
		return wide.Float{}, errors.New("metro: a chain of one state has no gap: it needs two states of positive density")
	}
	gap, err := eigen.Gap(ctx, c.net)
	if err != nil {
		return wide.Float{}, solverError(ctx, err)
	}
	return gap, c.checkResolved(gap)
}

// checkResolved refuses an eigenvalue that depends on the height of a wall that was cut down.
func (c *Chain) checkResolved(value wide.Float) error {
	if c.untamed == nil || value.IsZero() || value.Log() > -network.Cliff/2 {
		return nil
	}
	return fmt.Errorf("metro: the log density spans %.3g and an eigenvalue is below exp(%g), which is out of reach: cap the energy, or forbid its highest points with +Inf",
		-slices.Min(c.untamed), -network.Cliff/2)
}

// MinEigenvalue returns the most negative eigenvalue β of M itself, or the least if none is
// negative, to an absolute error of about 1e-14. In discrete time the distance to π decays like
// the powers of max(1 - gap, -β), so a chain with β = -1 is periodic and never mixes.
func MinEigenvalue(ctx context.Context, c *Chain) (float64, error) {
	if err := c.check(); err != nil {
		return 0, err
	}
	highest, err := eigen.Highest(ctx, c.net)
	if err != nil {
		return 0, solverError(ctx, err)
	}
	return max(1-highest, -1), nil
}

func (c *Chain) check() error {
	if c == nil || c.net == nil {
		return errors.New("metro: the chain is empty: make one with Grid, FromTable, FromProposals or FromMatrix")
	}
	return nil
}

// solverError names the package in an error, but leaves that of the context as it is.
func solverError(ctx context.Context, err error) error {
	if err == nil || errors.Is(err, ctx.Err()) {
		return err
	}
	return fmt.Errorf("metro: %w", err)
}
