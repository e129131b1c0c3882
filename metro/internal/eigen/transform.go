package eigen

import (
	"fmt"
	"math"

	"metrolab/metro/internal/wide"
)

// WorstError is the accuracy that is promised. An eigenvalue with a larger estimate is not returned.
const WorstError = 1e-10

// These limits on the work are empirical.
const (
	maxWant    = 400   // eigenvalues in one search, and the most other vectors in its basis
	maxSingle  = 32    // eigenvalues in a search from one vector, or in one for copies
	maxSteps   = 10000 // of a search that no other operator can help
	maxChanges = 60    // of operator in a row, with nothing found
)

// An operator is a spectral transformation. It has the eigenvectors of A, and its eigenvalues θ fall
// as the unknown λ rise, so that a search for its largest finds their lowest.
type operator interface {
	// apply acts on each vector of a block, and width is how many cost little more than one.
	apply(dst, src [][]float64)
	width() int
	// value returns the λ of a θ, and theta the θ of a λ: +Inf if λ is below all that are unknown.
	value(theta float64) wide.Float
	theta(value wide.Float) float64
	// resolved returns the range of θ in which the operator gives λ to full accuracy.
	resolved(known []pair) (lo, hi float64)
	// pair makes an eigenpair of a converged Ritz pair. largest is the largest θ of its search.
	pair(r ritz, largest float64) pair
}

// byLanczos runs searches, starting with s.op and changing it as they call for, until all is known.
func (s *solver) byLanczos() error {
	for changes := 0; changes < maxChanges; {
		q := s.nextSearch()
		if math.IsInf(q.cutoff, 1) { // the pivots of the shift have shown that nothing is left below it
			return nil
		}
		f, err := q.run(s.ctx)
		if err != nil || f.outcome == noneWanted {
			return err
		}
		if f.outcome != converged {
			if err := s.changeOperator(f.outcome, f.pairs[0]); err != nil {
				return err
			}
			changes++
			continue
		}
		pairs := make([]pair, len(f.pairs))
		for i, r := range f.pairs {
			if pairs[i] = s.op.pair(r, f.pairs[0].theta); !(pairs[i].err <= WorstError) {
				return fmt.Errorf("%w: the eigenvalue near %.6g has a relative error of %.1g", ErrNotConverged, pairs[i].value.Float64(), pairs[i].err)
			}
		}
		lowest := pairs[min(f.sure, len(pairs)-1)].value
		if f.sure == len(pairs) {
			lowest = s.op.value(f.ceiling)
		}
		if s.lock(lowest, pairs...) {
			return nil
		}
		changes, s.triedScale, s.lastResort = 0, false, false
	}
	return fmt.Errorf("%w: %d shifts did not isolate eigenvalue %d", ErrNotConverged, maxChanges, len(s.known)+1)
}

// nextSearch asks for the eigenvalues that are missing or, if none is, for any below the cutoff.
func (s *solver) nextSearch() *search {
	q := &search{
		op: s.op, states: s.net.Len(), locked: s.locked(), nulls: len(s.nulls), width: 1, start: s.random, random: s.random,
		want: s.count - len(s.known), tolerance: lanczosTolerance, stage: s.stage, scratch: s.scratch,
	}
	if s.wantVectors {
		q.width = s.op.width()
	}
	switch {
	case q.want <= 0:
		q.want, q.cutoff = min(s.count, maxSingle), s.op.theta(s.cutoff())
	case q.width == 1:
		q.want = min(q.want, maxSingle)
	default:
		q.want, q.start = min(q.want, maxWant), s.lightTailed
	}
	// Past this many steps, an empirical number, a new factor with a shift is taken to be cheaper.
	q.maxSteps = 60 + 10*q.want/q.width
	if s.lastResort {
		q.maxSteps = maxSteps
	}
	// Two more digits are needed in two cases. φ = ψ/√π magnifies the error of ψ where π is small.
	// And the caller of Highest wants 1 - λ, which may lie very near -1, to about 1e-14.
	if s.wantVectors || s.sign < 0 {
		q.tolerance /= 100
	}
	q.lo, q.hi = s.op.resolved(s.known)
	return q
}

// changeOperator replaces s.op after a search that found nothing. top is its largest Ritz pair.
func (s *solver) changeOperator(result outcome, top ritz) error {
	if result == outOfSteps && s.lastResort {
		return fmt.Errorf("%w: after %d steps the eigenvalue near exp(%.6g) has a relative residual of %.1g, as it lies in a dense cluster",
			ErrNotConverged, maxSteps, s.op.value(top.theta).Log(), top.residual/top.theta)
	}
	op, isInverse := s.op.(*inverse)
	switch {
	case isInverse && result == unresolved:
		return s.useInverse(s.nextSigma(op, top))
	case isInverse && !s.canShiftTo(op.value(top.theta)):
		s.lastResort = true
		return nil
	}
	return s.shiftBelow(top)
}

// sigmaRatio is the σ/λ that is aimed at. Then θ = σ/(σ + λ) is about 0.01, and stays in the resolved
// range of an inverse if λ proves 100 times smaller or 1e5 times larger than its estimate.
const sigmaRatio = 1e-2

// nextSigma chooses a σ a little below the lowest unknown eigenvalue, which op could not resolve.
func (s *solver) nextSigma(op *inverse, top ritz) wide.Float {
	// A θ is known only to this fraction, some hundreds of ε, of the largest θ of the operator.
	const noise = 1e-13
	lo, hi := op.resolved(s.known)
	if top.theta > hi { // λ < σ
		if 1-top.theta < noise { // λ/σ ≈ 1 - θ is lost in rounding, and is only known to be less than that
			return op.sigma.Scale(noise)
		}
		return op.value(top.theta).Scale(sigmaRatio)
	}
	// λ is far above σ. A θ below the noise gives only a lower bound on it. Rather than climb by
	// such bounds, 11 decades for each factorisation, try once the estimate from the depths of the
	// wells. It can be off by a power of the number of states, so aim lower.
	leastTheta := lo * inverseRange * noise
	sigma := op.value(max(top.theta, leastTheta)).Scale(sigmaRatio)
	if top.theta < leastTheta && !s.triedScale {
		s.triedScale = true
		return wide.Max(sigma, wide.Exp(s.logScale(len(s.known))).Scale(sigmaRatio*sigmaRatio))
	}
	return sigma
}

// shiftBelow shifts to just below the lowest unknown eigenvalue.
//
// Some eigenvalue of the operator is within the residual of top.theta, so the λ of their sum is tried
// first. If the pivots show an unknown eigenvalue below that, the shift backs off geometrically, but
// no further than the shift that is already in use.
func (s *solver) shiftBelow(top ritz) error {
	const backOff = 8 // empirical
	var current float64
	if op, ok := s.op.(*shifted); ok {
		current = op.shift
	}
	if !(top.theta > 0) {
		return errNotFinite
	}
	value := s.op.value(top.theta).Float64()
	distance := max(value-s.op.value(top.theta+top.residual).Float64(), shiftMargin*math.Abs(value))
	for ; value-distance > current; distance *= backOff {
		if op, err := s.newShifted(value - distance); op != nil || err != nil {
			s.op = op
			return err
		}
	}
	s.lastResort = true
	switch {
	case s.op != nil: // no shift was tried, so the operator is still there
		return nil
	case s.sign > 0:
		return s.useInverse(wide.From(value / (1 / sigmaRatio)))
	}
	return s.useShift(current)
}

func (s *solver) useInverse(sigma wide.Float) error {
	op, err := s.newInverse(sigma)
	s.op = op
	return err
}

// useShift takes a shift that is known to lie below every unknown eigenvalue.
func (s *solver) useShift(shift float64) error {
	op, err := s.newShifted(shift)
	if op == nil && err == nil {
		err = fmt.Errorf("%w: the elimination at the shift %g broke down", ErrNotConverged, shift)
	}
	s.op = op
	return err
}
