package flow

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/internal/budget"
	"metrolab/metro/internal/linsolve"
	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/vec"
)

// ErrStalled reports that the strides which are accurate are lost in the rounding of the time.
var ErrStalled = errors.New("the law cannot be followed accurately at this time")

const (
	// A series of this degree gives exp(-tλ) to rounding, for σt from about 4 to 120.
	degree = 64
	// Outside this wider range of σt the series is not even tried.
	minSigmaTime, maxSigmaTime = 2, 200
	// centre is σt for the time that a window is made for. It is low in the range, to leave room for later times.
	centre = 12
	// A pointwise window writes exp(-tλ) as z^dampingPower times a series. Applying that power of R adds
	// only positive terms, so a state that the chain soon leaves falls to its true small probability,
	// where the series alone would leave noise of 1e-16. The quotient needs σt from 24 on to converge
	// as fast, and so has a centre of its own.
	dampingPower, dampedCentre = 24, 36
	// The errors that a window may make: in the sum of magnitudes, and as a fraction of the L² norm.
	// They leave room below Resolution for those of many windows.
	sumTolerance, normTolerance = 1e-12, 1e-11
	// A pointwise course asks its solves for the digits of probabilities down to e^-pointwiseDepth,
	// or 1e-178. That is a compromise with the cost of wide numbers: logFloors bounds what underflow
	// may take from smaller ones. It also leaves room for the magnified total.
	pointwiseDepth = 410
)

// A window gives the law over a range of times, as a Chebyshev series in the resolvent
// R = σ(σ + I - M)⁻¹, whose eigenvalues z = σ/(σ + λ) lie in (0, 1].
//
// The terms stay bounded in L²(π), but a drift can make them grow in total variation. So their sizes
// are measured, and the series is used only where they show that it has converged.
type window struct {
	*one
	origin, sigma float64
	power         int         // of R that is taken out of the series
	terms         [][]float64 // Tₖ(2R - I)·R^power applied to the law at the origin
	sums, norms   []float64   // the greatest L¹ and L²(π) norms of the terms up to each; for densities, relative sizes
}

func (c *one) newWindow(ctx context.Context, at moment[[]float64], stride float64) (*window, error) {
	n := len(at.law)
	if err := budget.Check(fmt.Sprintf("following a law on %d states", n), 8*(degree+8)*float64(n)); err != nil {
		return nil, err
	}
	w := &window{one: c, origin: at.time, terms: [][]float64{slices.Clone(at.law)}}
	if w.sigma = centre / w.units(stride); c.pointwise || c.pi != nil {
		w.sigma, w.power = dampedCentre/w.units(stride), dampingPower
	}
	resolve, err := c.resolvent(progress.With(ctx, nil), w.sigma, at.law)
	if err != nil {
		return nil, err
	}
	for k := 0; k < w.power && ctx.Err() == nil; k++ {
		resolve(w.terms[0], w.terms[0])
	}
	// T₁(x) = x and Tₖ₊₁(x) = 2x·Tₖ(x) - Tₖ₋₁(x), with x = 2R - I.
	for k := 0; k < degree && ctx.Err() == nil; k++ {
		next := make([]float64, n)
		resolve(next, w.terms[k])
		floats.Scale(2, next)
		vec.Axpy(-1, w.terms[k], next)
		if k > 0 {
			floats.Scale(2, next)
			vec.Axpy(-1, w.terms[k-1], next)
		}
		w.terms = append(w.terms, next)
	}
	var sum, norm float64
	for _, term := range w.terms {
		if c.pi != nil {
			sum = max(sum, relativeSize(term, w.terms[0]))
		} else {
			sum, norm = max(sum, floats.Norm(term, 1)), max(norm, c.norm(term))
		}
		w.sums, w.norms = append(w.sums, sum), append(w.norms, norm)
	}
	return w, ctx.Err()
}

// units converts a time to that of the chain whose resolvent is taken.
func (w *window) units(t float64) float64 {
	if w.discrete {
		return t / 2
	}
	return t
}

// norm returns the L²(π) norm of the density of a measure, or 0 if that is not controlled.
func (c *one) norm(measure []float64) float64 {
	if c.weight == nil {
		return 0
	}
	return floats.Norm(floats.MulTo(make([]float64, len(measure)), measure, c.weight), 2)
}

// resolvent returns the function that multiplies a measure by R. A course of densities gives the one it starts from.
func (c *one) resolvent(ctx context.Context, sigma float64, density []float64) (func(dst, src []float64), error) {
	logSigma := math.Log(sigma)
	system := linsolve.System{
		Plan:     c.plan,
		LogKill:  func(int32) float64 { return logSigma },
		Span:     math.Inf(1), // every state is killed at the rate σ, which gives the better bound
		LogDecay: func() float64 { return logSigma },
	}
	if c.pointwise {
		system.Depth = pointwiseDepth
	} else if c.pi != nil {
		system.Depth = densityDepth(density)
	}
	solver, err := linsolve.New(ctx, system)
	if err != nil {
		return nil, err
	}
	if c.pi != nil {
		return densityResolvent(c.jumps, solver, sigma), nil
	}
	if !solver.IsWide() {
		c.leastNarrowSigma = min(c.leastNarrowSigma, sigma)
	}
	return func(dst, src []float64) { solver.SolveMeasure(dst, src, sigma) }, nil
}

// at returns the law at a time, or nil if the window is nil or cannot give it accurately.
func (w *window) at(t float64) []float64 {
	if w == nil {
		return nil
	}
	elapsed := w.units(t - w.origin)
	if a := w.sigma * elapsed; a < minSigmaTime || a > maxSigmaTime || elapsed < shortTime/4 { // the last is left to plain steps
		return nil
	}
	coefs, tail := w.cutSeries(elapsed)
	if w.pi != nil {
		return w.densityAt(coefs, tail)
	}
	last := len(coefs) - 1
	if !(tail*w.sums[last] <= sumTolerance*w.total) {
		return nil
	}
	law := make([]float64, len(w.terms[0]))
	vec.AddCombination(law, 1, w.terms, coefs)
	if w.pointwise { // negative noise would be cut to 0, on which two runs could agree
		for i, p := range law {
			law[i] = math.Abs(p)
		}
	}
	normalise(law, w.total)
	if !(tail*w.norms[last] <= normTolerance*w.norm(law)) {
		return nil
	}
	return law
}

// errors estimates the error at each state of the law that at returns. The solves are accurate state
// by state, so it is in proportion to the terms at that state, and not to their norms.
func (w *window) errors(t float64) []float64 {
	const rounding = 1e-14 // of the recurrence: about 1e-16 for each of its terms
	_, tail := w.cutSeries(w.units(t - w.origin))
	errs := make([]float64, len(w.terms[0]))
	for _, term := range w.terms {
		for i, v := range term {
			errs[i] = max(errs[i], (tail+rounding)*math.Abs(v))
		}
	}
	return errs
}
