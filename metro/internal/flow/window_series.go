package flow

import (
	"math"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
)

// coefficientNoise is the rounding error of a coefficient, from a transform of values of at most about 1.
const coefficientNoise = 1e-16

// cutSeries cuts the series where its tail, with the rounding of the terms that are kept, is least.
// It returns the coefficients that are kept, and the sum of the sizes of the others.
func (w *window) cutSeries(elapsed float64) (coefs []float64, least float64) {
	coefs = w.series(elapsed)
	last, tail, least := 0, coefficientNoise, math.Inf(1)
	for k := len(coefs) - 1; k > 0; k-- {
		if k <= degree && tail*w.sums[k] < least*w.sums[last] {
			last, least = k, tail
		}
		if size := math.Abs(coefs[k]); size > coefficientNoise {
			tail += size
		}
	}
	return coefs[:last+1], least
}

// series returns the Chebyshev coefficients of the decay of a mode over z^power.
func (w *window) series(elapsed float64) []float64 {
	return resolventSeries(func(ratio float64) float64 {
		lambda, logPower := w.sigma*ratio, -float64(w.power)*math.Log1p(ratio)
		switch {
		case !w.discrete:
			return math.Exp(-elapsed*lambda - logPower)
		case lambda < 1:
			return math.Exp(elapsed*math.Log1p(-lambda) - logPower)
		}
		return 0
	})
}

// resolventSeries takes a function of λ/σ that is 0 at infinity, and returns its Chebyshev coefficients as a
// function of 2z - 1, where z = σ/(σ + λ). It takes the cosine transform at twice the degree, so that the
// coefficients past it measure the tail.
func resolventSeries(f func(ratio float64) float64) []float64 {
	const intervals = 2 * degree
	values := make([]float64, intervals+1)
	for j := range intervals {
		tangent := math.Tan(math.Pi * float64(j) / (2 * intervals)) // z is the square of the cosine
		values[j] = f(tangent * tangent)
	}
	coefs := fourier.NewDCT(len(values)).Transform(nil, values)
	floats.Scale(1.0/intervals, coefs)
	coefs[0] /= 2
	return coefs
}
