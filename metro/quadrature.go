package metro

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"metrolab/metro/internal/network"
	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/wide"
)

// MaxQuadratureCells limits the cells of one grid of [NormalisingConstant] or [Expectation].
const MaxQuadratureCells = 1 << 30

// NormalisingConstant returns the integral of a target's unnormalised density over its box, by the
// midpoint rule on grids of each of the sizes. The sums are safe from overflow and underflow.
func NormalisingConstant(ctx context.Context, t Target, sizes []int) (*Quadrature, error) {
	return integrate(ctx, "normalising constant", t, sizes, nil)
}

// Expectation returns the mean of f under the stationary law of the grid of each of the sizes. It
// calls f only where the density is positive.
func Expectation[F Function](ctx context.Context, t Target, f F, sizes []int) (*Quadrature, error) {
	g, dim := pointwise[float64](reflect.ValueOf(f))
	if g == nil {
		return nil, errors.New("metro: the function is nil")
	}
	if t.Err() == nil && dim != 0 && dim != t.Dim() {
		return nil, fmt.Errorf("metro: the function takes %d coordinates, and the target has %d", dim, t.Dim())
	}
	return integrate(ctx, "expectation", t, sizes, g)
}

// integrate finds the mean of f, or the integral of the density if f is nil.
func integrate(ctx context.Context, name string, t Target, sizes []int, f func([]float64) float64) (*Quadrature, error) {
	if err := t.Err(); err != nil {
		return nil, err
	}
	sizes = slices.Compact(slices.Sorted(slices.Values(sizes)))
	if len(sizes) == 0 || sizes[0] < 1 {
		return nil, fmt.Errorf("metro: the sizes of the grids are %v: give one or more, each at least 1", sizes)
	}
	if n := sizes[len(sizes)-1]; math.Pow(float64(n), float64(t.Dim())) > MaxQuadratureCells {
		return nil, fmt.Errorf("metro: a grid of %d^%d cells is past the limit of %d: use smaller sizes", n, t.Dim(), MaxQuadratureCells)
	}
	lo, hi := t.Box()
	volume := wide.From(1)
	for axis := range t.Dim() {
		if lo == nil || math.IsInf(hi[axis]-lo[axis], 0) {
			return nil, errors.New("metro: a grid needs a finite box: add .On(lo, hi) to the target")
		}
		volume = volume.Scale(hi[axis] - lo[axis])
	}
	q := &Quadrature{Name: name, Sizes: sizes}
	for _, n := range sizes {
		mass, moment, size, err := midpointSums(ctx, &t, n, f)
		if err != nil {
			return nil, err
		}
		if f == nil {
			q.values = append(q.values, mass.Mul(volume).Scale(math.Pow(float64(n), -float64(t.Dim()))))
			// The logarithm of the density is rounded, so a large one costs digits.
			q.noise = q.values[len(q.values)-1].Scale(1e-15 * (10 + math.Abs(mass.Log())))
		} else {
			q.values = append(q.values, moment.Div(mass))
			q.noise = size.Div(mass).Scale(1e-15 * (10 + math.Abs(mass.Log())))
		}
	}
	q.extrapolate()
	return q, nil
}

// midpointSums returns the sums over a grid of the density, and of it times f and |f|.
func midpointSums(ctx context.Context, t *Target, n int, f func([]float64) float64) (mass, moment, size wide.Float, err error) {
	const block = 1024 // summing in blocks keeps the rounding small
	lo, hi := t.Box()
	lattice := network.Lattice{Shape: slices.Repeat([]int{n}, t.Dim())}
	cells, index, x := lattice.Size(), make([]int, t.Dim()), make([]float64, t.Dim())
	for first := 0; first < cells; first += block {
		if err := progress.Report(ctx, fmt.Sprintf("summing at N = %d", n), float64(first)/float64(cells)); err != nil {
			return mass, moment, size, err
		}
		var sums [3]wide.Float
		for range min(block, cells-first) {
			for axis, i := range index {
				x[axis] = centre(lo[axis], hi[axis], i, n)
			}
			lattice.Advance(index)
			density, value, err := weighPoint(t, f, x)
			if err != nil {
				return mass, moment, size, err
			}
			term := density.Scale(value)
			sums = [3]wide.Float{sums[0].Add(density), sums[1].Add(term), sums[2].Add(term.Abs())}
		}
		mass, moment, size = mass.Add(sums[0]), moment.Add(sums[1]), size.Add(sums[2])
	}
	if mass.IsZero() {
		err = fmt.Errorf("metro: the density is zero on every cell of %s at N = %d: move the box, or give a log density if it underflows", formatBox(lo, hi), n)
	}
	return mass, moment, size, err
}

func weighPoint(t *Target, f func([]float64) float64, x []float64) (density wide.Float, value float64, err error) {
	l, err := t.LogAt(x)
	switch {
	case err != nil || math.IsInf(l, -1):
		return density, 0, err
	case math.Abs(l) > wide.MaxLog:
		return density, 0, fmt.Errorf("metro: the log density is %.3g at %s, and the limit is ±%g: cap the energy, or forbid the point with an energy of +Inf", l, formatPoint(x), wide.MaxLog)
	case f != nil:
		if value = f(x); !(math.Abs(value) <= math.MaxFloat64) {
			return density, 0, fmt.Errorf("metro: the function is %v at %s: it must be finite", value, formatPoint(x))
		}
	}
	return wide.Exp(l), value, nil
}
