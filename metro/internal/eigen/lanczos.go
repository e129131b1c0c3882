package eigen

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"metrolab/metro/internal/budget"
	"metrolab/metro/internal/par"
	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/vec"
	"metrolab/metro/internal/wide"
)

const (
	epsilon   = 0x1p-52
	tolerance = 1e-12 // on the residual of a Ritz pair, relative to its value
	// One search takes only Ritz values within this factor of its largest, whose rounding
	// errors they all share.
	searchRange = 1e3
)

var errNotFinite = errors.New("the iteration met a number that is not finite")

// An operator has the eigenvectors of A. Its eigenvalues θ fall as those sought, λ, rise.
type operator interface {
	apply(dst, src []float64)
	// value returns the λ of a θ, and theta the θ of a λ: +Inf if λ is below all that are unknown.
	value(theta float64) wide.Float
	theta(value wide.Float) float64
	// window returns the range of θ that the operator resolves to full accuracy.
	window(known []pair) (lo, hi float64)
	// pair makes an eigenpair of a converged Ritz pair. largest is the largest θ of its search.
	pair(r ritz, largest float64) pair
}

// A ritz is an approximate eigenpair of an operator.
type ritz struct {
	theta, residual float64
	vector          []float64 // its coefficients in the basis, and at the end the vector itself
}

// A verdict says how a search ended.
type verdict int

const (
	searching verdict = iota
	converged
	nothingBelow // no unknown eigenvalue is below the bar
	outside      // the largest θ is outside the window
	slow         // the steps ran out
)

// A search finds the largest eigenvalues of an operator on the complement of the locked vectors,
// by the Lanczos iteration with full orthogonalisation and thick restarts.
type search struct {
	op        operator
	locked    [][]float64
	tolerance float64
	want      int
	steps     int
	lo, hi    float64 // the window
	bar       float64 // if positive, only values of θ above it are wanted
	stage     string
}

// run returns the converged pairs, or else the largest Ritz value with no vector.
func (s *search) run(ctx context.Context, start []float64) (verdict, []ritz, error) {
	n := len(start)
	free := n - len(s.locked)
	size := min(free, 2*s.want+18)
	if s.steps > 1000 {
		size = min(free, size+20)
	}
	_, norm := vec.Orthogonalise(start, s.locked)
	vec.Scale(1/norm, start)
	all := append(slices.Clip(s.locked), start) // and then the basis
	var spare [][]float64
	h := mat.NewSymDense(size, nil)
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
		if m == free {
			beta = 0
		}
		pairs, err := ritzPairs(h.SliceSym(0, m), beta)
		if err != nil {
			return searching, nil, err
		}
		v, count := s.judge(pairs, step, n)
		if v == converged {
			pairs = pairs[:count]
			vec.Rotate(basis, coefficients(pairs))
			for i := range pairs {
				pairs[i].vector = basis[i]
			}
			return v, pairs, nil
		} else if v != searching {
			return v, pairs[:1], nil
		}
		lagging := pairs[min(count, m-1)]
		if err := progress.Report(ctx, s.stage, digits(lagging.residual/math.Abs(lagging.theta))); err != nil {
			return searching, nil, err
		}

		if m == size {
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

// judge decides whether to stop, and counts the leading pairs that have converged.
func (s *search) judge(pairs []ritz, step, n int) (verdict, int) {
	top := pairs[0]
	// Once the top has converged, more steps would only build on rounding errors if the space
	// is invariant.
	settled := top.residual <= s.tolerance*math.Abs(top.theta)
	if s.bar > 0 && top.theta < s.bar {
		// An eigenvalue above the bar would by now have outgrown the rest a millionfold, or
		// would show in the residual.
		growth := float64(min(step-1, len(pairs))) * math.Acosh(2*s.bar/max(top.theta, epsilon*s.bar)-1)
		if growth > math.Log(1e6*math.Sqrt(float64(n))) || step > 2 && top.residual <= 1e-6*(s.bar-top.theta) {
			return nothingBelow, 0
		}
	}
	if top.theta > s.hi || top.theta <= s.lo && (step >= 8 || settled) {
		return outside, 0
	}
	wanted, count := 0, 0
	for i, r := range pairs[:min(s.want, len(pairs))] {
		if i > 0 && r.theta < max(top.theta/searchRange, s.lo, s.bar) {
			break
		}
		if wanted++; count == i && r.residual <= s.tolerance*r.theta {
			count++
		}
	}
	switch {
	case count == wanted, count > 0 && step >= s.steps:
		return converged, count
	case step >= s.steps:
		return slow, 0
	}
	return searching, count
}

// ritzPairs diagonalises the projection of an operator, largest value first.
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

// digits turns a relative error into the fraction of the way to the tolerance.
func digits(err float64) float64 {
	if !(err < 1) {
		return 0
	}
	return math.Log(err) / math.Log(tolerance)
}

// randomVector returns the same n numbers in (-1, 1) for the same seed, by SplitMix64.
func randomVector(n int, seed uint64) []float64 {
	v := budget.Make[float64](n)
	par.Blocks(n, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			z := (seed<<32 + uint64(i) + 1) * 0x9e3779b97f4a7c15
			z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
			z = (z ^ z>>27) * 0x94d049bb133111eb
			v[i] = float64(int64(z^z>>31)) / (1 << 63)
		}
	})
	return v
}
