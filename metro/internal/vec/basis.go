package vec

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/internal/par"
)

// Inner returns the inner product of two long vectors.
func Inner(x, y []float64) float64 {
	return par.Sum(len(x), func(lo, hi int) float64 { return Dot(x[lo:hi], y[lo:hi]) })
}

// Norm returns the Euclidean norm of x, whose squares must not overflow.
func Norm(x []float64) float64 { return math.Sqrt(Inner(x, x)) }

// Scale multiplies x by a.
func Scale(a float64, x []float64) {
	par.Blocks(len(x), func(lo, hi int) { floats.Scale(a, x[lo:hi]) })
}

// Inners returns the inner product of x with each vector of a basis.
func Inners(basis [][]float64, x []float64) []float64 {
	m := len(basis)
	parts := make([]float64, par.Count(len(x))*m)
	par.Blocks(len(x), func(lo, hi int) {
		for j, v := range basis {
			parts[lo/par.Block*m+j] = Dot(x[lo:hi], v[lo:hi])
		}
	})
	sums := make([]float64, m)
	for i, part := range parts {
		sums[i%m] += part
	}
	return sums
}

// AddCombination adds a·Σ coef[j]·basis[j] to dst.
func AddCombination(dst []float64, a float64, basis [][]float64, coef []float64) {
	par.Blocks(len(dst), func(lo, hi int) {
		for j, c := range coef {
			Axpy(a*c, basis[j][lo:hi], dst[lo:hi])
		}
	})
}

// Orthogonalise removes from x its components along an orthonormal basis, to working
// precision. It returns them, and the norm of what is left.
//
// It repeats classical Gram-Schmidt by the criterion of Daniel, Gragg, Kaufman and Stewart. Two passes
// are enough unless x lies in the span to rounding, and the limit ends the loop if it does.
func Orthogonalise(x []float64, basis [][]float64) (components []float64, norm float64) {
	components = make([]float64, len(basis))
	for range 4 {
		c := Inners(basis, x)
		AddCombination(x, -1, basis, c)
		floats.Add(components, c)
		// A pass that removed less than it left has made no error worth a further pass.
		if norm = Norm(x); floats.Norm(c, 2) <= norm {
			break
		}
	}
	return components, norm
}
