package elim

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"metrolab/metro/internal/budget"
	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/wide"
)

// Stationary returns the logarithms of the unnormalised stationary law of a transition matrix.
// The matrix need not be reversible, but its zeros must lie symmetrically. Each connected piece
// gets a mass equal to its number of states.
//
// This is the same subtraction-free elimination, on rates rather than couplings, since those
// need the law. It skips zeros, so a banded matrix is cheap.
func Stationary(ctx context.Context, m mat.Matrix) ([]float64, error) {
	n, _ := m.Dims()
	if err := budget.Check(fmt.Sprintf("the stationary law of a matrix of %d states", n), 16*float64(n)*float64(n)); err != nil {
		return nil, err
	}
	rate := make([][]wide.Float, n)
	for i := range rate {
		rate[i] = make([]wide.Float, n)
		for j := range n {
			if i != j {
				rate[i][j] = wide.From(m.At(i, j))
			}
		}
	}
	for k := n - 1; k > 0; k-- {
		if err := progress.Report(ctx, "finding the stationary law", 1-float64(k)/float64(n)); err != nil {
			return nil, err
		}
		var pivot wide.Float
		first := k // the first state that k moves to
		for j := k - 1; j >= 0; j-- {
			if rate[k][j] = rate[k][j].Normal(); !rate[k][j].IsZero() {
				pivot, first = pivot.Add(rate[k][j]), j
			}
		}
		for i := first; i < k; i++ {
			rate[i][k] = rate[i][k].Normal().Div(pivot)
			wide.Axpy(rate[i][k], rate[k][first:k], rate[i][first:])
		}
	}

	// A state that moves to no earlier one is the first of its piece, and stands for it.
	mass, piece := make([]wide.Float, n), make([]int, n)
	total, size := make([]wide.Float, n), make([]float64, n)
	for k := range n {
		piece[k] = k
		for i := range k {
			if !rate[i][k].IsZero() {
				mass[k], piece[k] = mass[k].Add(mass[i].Mul(rate[i][k])), piece[i]
			}
		}
		if piece[k] == k {
			mass[k] = wide.From(1)
		}
		total[piece[k]] = total[piece[k]].Add(mass[k])
		size[piece[k]]++
	}
	logPi := make([]float64, n)
	for k, p := range piece {
		logPi[k] = mass[k].Div(total[p]).Scale(size[p]).Log()
	}
	return logPi, nil
}
