package metro

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"metrolab/metro/internal/density"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/wide"
	"metrolab/metro/realfunc"
)

// MaxQuadratureCells limits the cells of one grid of [NormalisingConstant] or [Expectation].
const MaxQuadratureCells = 1 << 30

// NormalisingConstant returns the integral of a target's unnormalised density over its box, by the
// midpoint rule on grids of each of the sizes. The sums are safe from overflow and underflow. It fails
// if the density itself underflows, unless what is lost is below the rounding of the sum.
func NormalisingConstant(ctx context.Context, t Target, sizes []int) (*Quadrature, error) {
	return integrate(ctx, "normalising constant", t, sizes, nil)
}

// Expectation returns the mean of f under the stationary law of the grid of each of the sizes. It
// calls f only where the density is positive, and fails if a tail that has underflowed could matter.
func Expectation[F Function](ctx context.Context, t Target, f F, sizes []int) (*Quadrature, error) {
	g, ok := realfunc.Of(f)
	if !ok {
		return nil, errors.New("metro: the function is nil")
	}
	if dim := g.Dim(); t.Err() == nil && dim != 0 && dim != t.Dim() {
		return nil, fmt.Errorf("metro: the function takes %d coordinates, and the target has %d", dim, t.Dim())
	}
	return integrate(ctx, "expectation", t, sizes, g.OnSlices())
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
	tooLarge := func(n int) bool { return math.Pow(float64(n), float64(t.Dim())) > MaxQuadratureCells }
	if n := sizes[len(sizes)-1]; tooLarge(n) {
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
	valueAt := func(n int) (value, noise wide.Float, err error) {
		sums, err := midpointSums(ctx, &t.law, n, f)
		if err != nil {
			return value, noise, err
		}
		// The logarithm of the density is rounded, so a large one costs digits.
		rounding := 1e-15 * (10 + math.Abs(sums.mass.Log()))
		if f != nil {
			return sums.moment.Div(sums.mass), sums.size.Div(sums.mass).Scale(rounding), nil
		}
		value = sums.mass.Mul(volume).Scale(math.Pow(float64(n), -float64(t.Dim())))
		return value, value.Scale(rounding), nil
	}
	q := &Quadrature{Name: name, Sizes: sizes}
	for _, n := range sizes {
		value, noise, err := valueAt(n)
		if err != nil {
			return nil, err
		}
		q.values, q.noise = append(q.values, value), noise
		q.Values, q.LogValues = append(q.Values, signedInRange(value)), append(q.LogValues, value.Log())
	}
	q.extrapolate(func(n int) (wide.Float, bool) {
		if tooLarge(n) {
			return wide.Float{}, false
		}
		value, _, err := valueAt(n) // the caller did not ask for this grid, so its failure is not theirs
		return value, err == nil
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return q, nil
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
	axes, span, largest := newGridAxes(lo, hi, lattice.Shape), emptyLogRange(), 0.0
	cells, index := lattice.Size(), make([]int, t.Dim)
	x := make([]float64, t.Dim)
	for first := 0; first < cells; first += block {
		if err := progress.Report(ctx, fmt.Sprintf("summing at N = %d", n), float64(first)/float64(cells)); err != nil {
			return total, err
		}
		var part gridSums
		for cell := first; cell < min(first+block, cells); cell++ {
			centreOf(x, axes, index)
			lattice.Advance(index)
			l, value, err := evaluateBoth(t, f, x)
			if err != nil {
				return total, err
			}
			span.add(cell, l)
			largest = max(largest, math.Abs(value))
			mass := wide.Exp(l)
			term := mass.Scale(value)
			part.add(mass, term, term.Abs())
		}
		total.add(part.mass, part.moment, part.size)
	}
	if total.mass.IsZero() {
		return total, fmt.Errorf("%w (at N = %d)", allZeroError(t), n)
	}
	if err := span.checkConstant(); err != nil {
		return total, err
	}
	logError, edge := lostDensity(t, axes, span)
	if !total.outweigh(wide.Exp(logError).Scale(float64(cells)), f, largest, edge) {
		return total, underflowError(t.Form, edge)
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
