package flow

import (
	"context"
	"fmt"
	"math"

	"metrolab/metro/internal/budget"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/progress"
)

// sparseSlowdown is how many terms of a dense product, of which only half is computed, cost as much as
// one along an arc. It is empirical.
const sparseSlowdown = 7

// sparing is the course of [Sparing]. A nil law is the identity.
type sparing struct {
	*stepper
	*multiplier
	kept, latest moment[[][]float64]
	stride       moment[[][]float64] // the kernel that last moved the kept one on
}

// Sparing is like [Every], but holds a few kernels where that holds one for each binary digit of the time.
// So it suits a large chain that is wanted at a few times, or at times whose gaps stay or double.
func Sparing(g *network.Network, discrete bool) Course {
	return &sparing{stepper: newBackwardStepper(g, discrete), multiplier: newMultiplier(g)}
}

func (c *sparing) Keep() { c.kept = c.latest }

func (c *sparing) At(ctx context.Context, t float64) ([][]float64, error) {
	n := c.net.Len()
	c.latest = moment[[][]float64]{}
	// A product needs its factors, a packed copy of one, and its result.
	if err := budget.Check(fmt.Sprintf("following every start of %d states", n), 3*8*float64(n*n)); err != nil {
		return nil, err
	}
	var laws [][]float64
	switch gap := t - c.kept.time; {
	case gap == 0 && c.kept.law != nil:
		laws = c.kept.law
	case c.stepsCost(gap) <= 1:
		laws = c.advanceKernel(ctx, c.kept.law, gap)
	case c.kept.law == nil:
		laws = c.kernel(ctx, t)
	case doublings(c.kept.time, t) > 0:
		laws = c.square(ctx, c.kept.law, doublings(c.kept.time, t))
	default:
		last := c.stride
		c.stride = moment[[][]float64]{time: gap}
		if count := doublings(last.time, gap); count >= 0 {
			c.stride.law = c.square(ctx, last.law, count)
		} else {
			c.stride.law = c.kernel(ctx, gap)
		}
		laws = c.product(ctx, c.kept.law, c.stride.law)
	}
	c.latest = moment[[][]float64]{t, laws}
	return laws, ctx.Err()
}

// doublings returns how often one time must be doubled to give another, or -1 if that never gives it.
func doublings(from, to float64) int {
	if count := math.Ilogb(to) - math.Ilogb(from); from > 0 && count >= 0 && math.Ldexp(from, count) == to {
		return count
	}
	return -1
}

// stepsCost returns the cost of advanceKernel, in products.
func (c *sparing) stepsCost(t float64) float64 {
	if t > longestSeries {
		return math.Inf(1)
	}
	n := float64(c.net.Len())
	return float64(len(c.stepWeights(t, 1))-1) * sparseSlowdown * (float64(len(c.net.To)) + 2*n) / (n * n)
}

// kernel steps to t/2^k and squares k times, for the k that costs least. In discrete time it rounds
// down, and makes up a step after each squaring that needs one.
func (c *sparing) kernel(ctx context.Context, t float64) [][]float64 {
	part := func(k int) float64 {
		if c.discrete {
			return math.Floor(math.Ldexp(t, -k))
		}
		return math.Ldexp(t, -k)
	}
	squarings, least := 0, math.Inf(1)
	for k := 0; float64(k) < least && part(k) > 0; k++ {
		if cost := float64(k) + c.stepsCost(part(k)); cost < least {
			squarings, least = k, cost
		}
	}
	stage := fmt.Sprintf("following every start, in %d products of %d × %d matrices", int(math.Ceil(least)), c.net.Len(), c.net.Len())
	_ = progress.Report(ctx, stage, 0) // the caller looks at ctx
	laws := c.advanceKernel(ctx, nil, part(squarings))
	for k := squarings - 1; k >= 0 && progress.Report(ctx, stage, 1-float64(k+1)/least) == nil; k-- {
		if laws = c.product(ctx, laws, laws); part(k) > 2*part(k+1) {
			laws = c.advanceKernel(ctx, laws, 1)
		}
	}
	return laws
}

func (c *sparing) square(ctx context.Context, laws [][]float64, count int) [][]float64 {
	for ; count > 0 && ctx.Err() == nil; count-- {
		laws = c.product(ctx, laws, laws)
	}
	return laws
}
