package eigen

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"metrolab/metro/internal/budget"
	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/vec"
)

// lanczosTolerance bounds the residual of a converged Ritz pair over its θ, and so the relative error
// of θ. It leaves a factor of 100 below WorstError for rounding and for the conversion to λ.
const lanczosTolerance = 1e-12

// A search finds the largest eigenvalues of an operator on the complement of the locked vectors,
// by the Lanczos iteration with full orthogonalisation and thick restarts (Wu and Simon).
type search struct {
	op        operator
	locked    [][]float64
	want      int     // the most pairs to find
	tolerance float64 // on a residual, relative to its θ
	maxSteps  int
	lo, hi    float64 // the range of θ that op resolves
	cutoff    float64 // if positive, only values of θ above it are wanted
	stage     string
}

// basisSize returns the number of vectors at which the search restarts. A larger basis takes fewer
// steps, but each costs more to orthogonalise. The numbers are empirical.
func (s *search) basisSize() int {
	size := 2*s.want + 18
	if s.maxSteps == maxSteps { // a dense cluster, with no shift to part it
		size += 20
	}
	return size
}

// run returns the converged pairs, or else the largest Ritz value with no vector. It overwrites start.
func (s *search) run(ctx context.Context, start []float64) (outcome, []ritz, error) {
	n := len(start)
	free := n - len(s.locked) // the dimension of the complement
	size := min(free, s.basisSize())
	_, norm := vec.Orthogonalise(start, s.locked)
	vec.Scale(1/norm, start)
	all := append(slices.Clip(s.locked), start) // the locked vectors, and then the basis
	var spare [][]float64                       // vectors that a restart has freed
	h := mat.NewSymDense(size, nil)             // the projection of the operator on the basis
	for step := 1; ; step++ {
		basis := all[len(s.locked):]
		m := len(basis)
		var next []float64
		if last := len(spare) - 1; last >= 0 {
			next, spare = spare[last], spare[:last]
		} else {
			next = budget.Make[float64](n)
		}
		s.op.apply(next, basis[m-1])
		column, beta := vec.Orthogonalise(next, all)
		for i, c := range column[len(s.locked):] {
			h.SetSym(i, m-1, c)
		}
		if m == free { // the basis spans the whole complement, and next is rounding error
			beta = 0
		}
		pairs, err := ritzPairs(h.SliceSym(0, m), beta)
		if err != nil {
			return searching, nil, err
		}
		result, count := s.stoppingTest(pairs, step, n)
		if result == converged {
			pairs = pairs[:count]
			vec.Rotate(basis, coefficients(pairs))
			for i := range pairs {
				pairs[i].vector = basis[i]
			}
			return result, pairs, nil
		} else if result != searching {
			return result, pairs[:1], nil
		}
		unconverged := pairs[min(count, m-1)]
		if err := progress.Report(ctx, s.stage, progressOf(unconverged.residual/math.Abs(unconverged.theta))); err != nil {
			return searching, nil, err
		}

		if m == size {
			// Restart from the wanted Ritz vectors and a third of the others. On them h is diagonal, and
			// the next step fills in their couplings to the new vector.
			kept := pairs[:min(s.want+(size-s.want)/3, size-1)]
			vec.Rotate(basis, coefficients(kept))
			spare = append(spare, basis[len(kept):]...)
			all = all[:len(s.locked)+len(kept)]
			h.Zero()
			for i, r := range kept {
				h.SetSym(i, i, r.theta)
			}
		}
		vec.Scale(1/beta, next)
		all = append(all, next)
	}
}
