package eigen

import (
	"context"
	"math"

	"metrolab/metro/internal/budget"
	"metrolab/metro/internal/progress"
)

// lanczosTolerance bounds the residual of a converged Ritz pair over its θ, and so the relative error
// of θ. It leaves a factor of 100 below WorstError for rounding and for the conversion to λ.
const lanczosTolerance = 1e-12

// A search finds the largest eigenvalues of an operator on the complement of the locked vectors,
// by the block Lanczos iteration with full orthogonalisation and thick restarts (Wu and Simon).
type search struct {
	op            operator
	states        int
	locked        [][]float64
	nulls         int                 // how many of the locked vectors, from the first, are null vectors
	width         int                 // the vectors in a block, and so the most copies of an eigenvalue that are sure to be found
	start, random func(dst []float64) // make a vector of the first block, and any later one
	want          int                 // the pairs to find
	tolerance     float64             // on a residual, relative to its θ
	maxSteps      int
	lo, hi        float64 // the range of θ that op resolves
	cutoff        float64 // if positive, only values of θ above it are wanted
	stage         func(found int) string
	scratch       *budget.Scratch
}

// A finding is the result of a search.
type finding struct {
	outcome outcome
	pairs   []ritz // those that converged, or else the largest Ritz pair with no vector
	// No eigenvalue was missed above that of pairs[sure]. If sure is len(pairs), none was above ceiling.
	sure    int
	ceiling float64
}

// basisSize returns the number of vectors at which a search restarts. A larger basis takes fewer
// steps, but each costs more to orthogonalise. The numbers are empirical.
func basisSize(want, width int) int {
	if width == 1 {
		return 2*want + 18
	}
	return min(3*want+20, want+maxWant)
}

func (s *search) run(ctx context.Context) (finding, error) {
	size := basisSize(s.want, s.width)
	if s.maxSteps == maxSteps { // a dense cluster, with no shift to part it
		size += 20 * s.width
	}
	k := newKrylov(s, min(s.states-len(s.locked), size))
	stage, done := s.stage(0), 0.0
	for step, testAt := 1, 1; ; step++ {
		k.grow()
		full := len(k.next()) == 0 || k.size+len(k.next()) > size
		if step >= testAt || full {
			pairs, err := k.estimates()
			if err != nil {
				return finding{}, err
			}
			f := s.stoppingTest(pairs, step)
			switch f.outcome {
			case searching:
			case converged:
				return s.deliver(ctx, k, f)
			default:
				return finding{outcome: f.outcome, pairs: pairs[:1]}, nil
			}
			unconverged := pairs[min(len(f.pairs), len(pairs)-1)]
			stage, done = s.stage(len(f.pairs)), progressOf(unconverged.residual/math.Abs(unconverged.theta))
			testAt = step + s.stepsToNextTest(pairs, step)
		}
		if err := progress.Report(ctx, stage, done); err != nil {
			return finding{}, err
		}
		if full { // keep the wanted Ritz vectors and a third of the others
			k.restart(min(s.want+(size-s.want)/3, k.size-1))
		}
	}
}

// deliver gives the converged pairs their vectors.
func (s *search) deliver(ctx context.Context, k *krylov, f finding) (finding, error) {
	k.restart(len(f.pairs))
	for i, v := range k.basis() {
		f.pairs[i].vector = v
	}
	return f, progress.Report(ctx, s.stage(len(f.pairs)), 1)
}
