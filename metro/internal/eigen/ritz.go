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

// ritzPairs diagonalises the projection h of an operator on a basis, largest value first. For a Lanczos
// basis whose next vector had the norm beta, a residual is beta times the last coefficient.
func ritzPairs(h mat.Symmetric, beta float64) ([]ritz, error) {
	m := h.SymmetricDim()
	var eig mat.EigenSym
	if sum := beta + mat.Sum(h); math.IsNaN(sum) || math.IsInf(sum, 0) || !eig.Factorize(h, true) {
		return nil, errNotFinite
	}
	var vectors mat.Dense
	eig.VectorsTo(&vectors)
	pairs := make([]ritz, m)
	for i, theta := range eig.RawValues() {
		pairs[m-1-i] = ritz{theta, beta * math.Abs(vectors.At(m-1, i)), mat.Col(nil, i, &vectors)}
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
