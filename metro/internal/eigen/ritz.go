package eigen

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"metrolab/metro/internal/vec"
)

var errNotFinite = errors.New("the iteration met a number that is not finite")

// A ritz is an approximate eigenpair of an operator.
type ritz struct {
	theta, residual float64   // the value, and the norm of the residual
	vector          []float64 // its coefficients in the basis, and at the end the vector itself
}

// ritzPairs diagonalises the projection h of an operator on a basis, largest value first.
func ritzPairs(h mat.Symmetric) ([]ritz, error) {
	identity := vec.NewBlock(h.SymmetricDim(), h.SymmetricDim())
	for i, row := range identity {
		row[i] = 1
	}
	return transformed(h, identity)
}

// transformed is like ritzPairs, but gives for each eigenvector of h that combination of the rows z,
// which it overwrites.
func transformed(h mat.Symmetric, z [][]float64) ([]ritz, error) {
	values, err := diagonalise(h, z)
	pairs := make([]ritz, len(values))
	for i, theta := range values {
		pairs[i] = ritz{theta: theta, vector: z[i]}
	}
	slices.SortStableFunc(pairs, func(a, b ritz) int { return cmp.Compare(b.theta, a.theta) })
	return pairs, err
}

func coefficients(pairs []ritz) [][]float64 {
	coefs := make([][]float64, len(pairs))
	for i, r := range pairs {
		coefs[i] = r.vector
	}
	return coefs
}

// progressOf returns the fraction of the digits of lanczosTolerance that a relative error has reached.
func progressOf(err float64) float64 {
	if !(err < 1) {
		return 0
	}
	return math.Log(err) / math.Log(lanczosTolerance)
}
