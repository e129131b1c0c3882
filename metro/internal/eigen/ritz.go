package eigen

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/mat"
)

var errNotFinite = errors.New("the iteration met a number that is not finite")

// A ritz is an approximate eigenpair of an operator.
type ritz struct {
	theta, residual float64   // the value, and the norm of the residual
	vector          []float64 // its coefficients in the basis, and at the end the vector itself
}

// ritzPairs diagonalises the projection h of an operator on a basis, largest value first.
func ritzPairs(h mat.Symmetric) ([]ritz, error) {
	var v decomposition
	if err := v.diagonalise(h); err != nil {
		return nil, err
	}
	pairs := make([]ritz, len(v.values))
	for i, vector := range v.vectors(len(pairs)) {
		pairs[i] = ritz{theta: v.values[i], vector: vector}
	}
	return pairs, nil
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
