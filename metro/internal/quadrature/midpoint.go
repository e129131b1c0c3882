package quadrature

import (
	"context"
	"fmt"
	"math"
	"slices"

	"metrolab/metro/internal/density"
	"metrolab/metro/internal/grid"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/wide"
)

// Midpoint returns the mean of f under a target, or the integral of its density if f is nil, on n
// cells along each axis of its finite box. noise estimates the absolute error of rounding.
//
// It calls f only where the density is positive, and fails if density that has underflowed could matter.
func Midpoint(ctx context.Context, t *density.Target, f func([]float64) float64, n int) (value, noise wide.Float, err error) {
	sums, err := midpointSums(ctx, t, n, f)
	if err != nil {
		return value, noise, err
	}
	// A term exp(l) has a relative error of a few times 1e-16·|l|, from the rounding of l. The 10 is an
	// empirical allowance for the function and the summation.
	rounding := 1e-15 * (10 + math.Abs(sums.mass.Log()))
	if f != nil {
		return sums.moment.Div(sums.mass), sums.size.Div(sums.mass).Scale(rounding), nil
	}
	volume := wide.From(1)
	for axis := range t.Dim {
		lo, hi := t.Interval(axis)
		volume = volume.Scale(hi - lo)
	}
	value = sums.mass.Mul(volume).Scale(math.Pow(float64(n), -float64(t.Dim)))
	return value, value.Scale(rounding), nil
}

// gridSums holds the sums over a grid of the density, and of it times f and |f|.
type gridSums struct{ mass, moment, size wide.Float }

func (s *gridSums) add(mass, moment, size wide.Float) {
	s.mass, s.moment, s.size = s.mass.Add(mass), s.moment.Add(moment), s.size.Add(size)
}

func midpointSums(ctx context.Context, t *density.Target, n int, f func([]float64) float64) (total gridSums, err error) {
	const block = 1024 // summing in blocks keeps the rounding small
	lo, hi := t.Box()
	lattice := network.Lattice{Shape: slices.Repeat([]int{n}, t.Dim)}
	axes, span, largest := grid.New(lo, hi, lattice.Shape), grid.EmptyRange(), 0.0
	cells, index := lattice.Size(), make([]int, t.Dim)
	x := make([]float64, t.Dim)
	for first := 0; first < cells; first += block {
		if err := progress.Report(ctx, fmt.Sprintf("summing at N = %d", n), float64(first)/float64(cells)); err != nil {
			return total, err
		}
		var part gridSums
		for cell := first; cell < min(first+block, cells); cell++ {
			axes.Centre(x, index)
			lattice.Advance(index)
			l, value, err := evaluateBoth(t, f, x)
			if err != nil {
				return total, err
			}
			span.Add(cell, l)
			largest = max(largest, math.Abs(value))
			mass := wide.Exp(l)
			term := mass.Scale(value)
			part.add(mass, term, term.Abs())
		}
		total.add(part.mass, part.moment, part.size)
	}
	if total.mass.IsZero() {
		return total, fmt.Errorf("%w (at N = %d)", grid.AllZeroError(t), n)
	}
	if err := span.CheckConstant(); err != nil {
		return total, err
	}
	logError, edge := grid.LostDensity(t, axes, span)
	if !total.outweigh(wide.Exp(logError).Scale(float64(cells)), f, largest, edge) {
		return total, grid.UnderflowError(t.Form, edge)
	}
	return total, nil
}

// outweigh reports whether the sums are right to rounding although some mass was lost to underflow.
// There |f| is taken to be at most its largest on the grid, or its value at the edge of the underflow.
func (s *gridSums) outweigh(lost wide.Float, f func([]float64) float64, largest float64, edge []float64) bool {
	const rounding = 1e-13 // that of a logarithm near -700
	if lost.IsZero() {
		return true
	}
	if f != nil {
		// An f that is 0 on all the rest, as an indicator of the tail is, has its whole mean there.
		largest = max(largest, math.Abs(f(edge)))
		if !(largest <= math.MaxFloat64) || !lost.Scale(largest).Less(s.size.Scale(rounding)) {
			return false
		}
	}
	return lost.Less(s.mass.Scale(rounding))
}

// evaluateBoth returns the log density at x, and f there if the density is positive.
func evaluateBoth(t *density.Target, f func([]float64) float64, x []float64) (l, value float64, err error) {
	l, err = t.LogAt(x)
	switch {
	case err != nil || math.IsInf(l, -1):
		return l, 0, err
	case math.Abs(l) > wide.MaxLog:
		return l, 0, fmt.Errorf("metro: the log density is %.3g at %s, and the limit is ±%g: cap the energy, or forbid the point with an energy of +Inf", l, density.FormatPoint(x), wide.MaxLog)
	case f != nil:
		if value = f(x); !(math.Abs(value) <= math.MaxFloat64) {
			return l, 0, fmt.Errorf("metro: the function is %v at %s: it must be finite", value, density.FormatPoint(x))
		}
	}
	return l, value, nil
}
