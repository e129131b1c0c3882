package flow

import (
	"math"
	"slices"

	"metrolab/metro/internal/linsolve"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/vec"
	"metrolab/metro/internal/wide"
)

// MaxLogDensity limits the logarithm of the first density of [Density]. It leaves room below overflow for
// the terms of a series, and makes the mass at a state whose π underflows negligible.
const MaxLogDensity = 640

// Density is like [One], but follows the density h = p/π, which by reversibility moves as M·h. The error at
// each state is below [Resolution]·max(1, h), however small π is there.
func Density(g *network.Network, discrete bool, density, pi []float64) Course {
	s := newBackwardStepper(g, discrete)
	s.pi = pi
	return &one{stepper: s, kept: moment[[]float64]{0, density}}
}

// densityResolvent returns the function that multiplies a density by R.
func densityResolvent(g *network.Network, solver *linsolve.Solver, sigma float64) func(dst, src []float64) {
	root, x := make([]wide.Float, g.Len()), make([]wide.Float, g.Len())
	for i, l := range g.LogMass {
		root[i] = wide.Exp(l / 2)
	}
	return func(dst, src []float64) {
		for i, h := range src {
			x[i] = wide.From(h).Mul(root[i])
		}
		solver.SolveWide(x, x, wide.From(sigma))
		for i := range dst {
			dst[i] = x[i].Div(root[i]).Float64()
		}
	}
}

// densityDepth returns the Depth at which a solve still gives a density of 1e-13 beside the greatest one,
// whose symmetric form √π·h is at most √h.
func densityDepth(density []float64) float64 { return 30 + math.Log(slices.Max(density))/2 }

// relativeSize returns the greatest |term|/max(1, h).
func relativeSize(term, density []float64) (size float64) {
	for i, v := range term {
		if ratio := math.Abs(v) / max(1, density[i]); !(ratio <= size) {
			size = max(size, ratio)
		}
	}
	return size
}

// densityAt sums a series whose omitted coefficients add up to tail. It returns nil if that is not accurate.
func (w *window) densityAt(coefs []float64, tail float64) []float64 {
	density := make([]float64, len(w.terms[0]))
	vec.AddCombination(density, 1, w.terms, coefs)
	for _, term := range w.terms[:len(coefs)] {
		if !(tail*relativeSize(term, density) <= sumTolerance) {
			return nil
		}
	}
	w.rescale(density)
	return density
}
