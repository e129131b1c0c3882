package eigen

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"metrolab/metro/internal/elim"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/wide"
)

// ErrNotConverged is wrapped by the error of an iteration that did not reach its accuracy.
var ErrNotConverged = errors.New("the iteration did not converge")

const (
	worstError = 1e-10 // an eigenvalue with a larger estimate of error is not returned
	// Eigenvalues closer than this, relatively, count as one that is repeated.
	sameValue = 2e-11
	maxWant   = 32    // eigenvalues in one search
	maxSteps  = 10000 // of a search that no shift can help
	maxMoves  = 60    // changes of operator in a row that find nothing
)

// A pair is an eigenvalue, an estimate of its relative error, and its unit eigenvector ψ.
type pair struct {
	value  wide.Float
	err    float64
	vector []float64
}

// A solver finds the lowest eigenvalues of sign·A, other than the zeros of A.
type solver struct {
	ctx  context.Context
	net  *network.Network
	sign float64
	pieces
	count   int    // of the eigenvalues asked for
	vectors bool   // whether their eigenvectors matter
	known   []pair // ascending
	seed    uint64

	moreCopies bool // the search for copies of the last eigenvalue was cut short

	op      operator
	patient bool // no better operator could be made
	guessed bool // the estimate of the scale of the next eigenvalue has been tried

	plan    *elim.Plan // these are made when first needed
	scales  []float64
	fastest float64
}

func (s *solver) analyse() (*elim.Plan, error) {
	var err error
	if s.plan == nil {
		s.plan, err = elim.Analyse(s.ctx, s.net)
	}
	return s.plan, err
}

// freePlan returns the plan, and lets go of the factor to make room for a new one.
func (s *solver) freePlan() (*elim.Plan, error) {
	s.op = nil
	return s.analyse()
}

// logScale estimates the logarithm of a non-zero eigenvalue, counted from 0. If the context is
// done it returns 0, and the factorisation that follows reports that.
func (s *solver) logScale(j int) float64 {
	if s.scales == nil {
		var err error
		if s.scales, err = s.net.LogScales(s.ctx); err != nil {
			return 0
		}
	}
	return s.scales[j]
}

// norm bounds the eigenvalues of A.
func (s *solver) norm() float64 {
	if s.fastest == 0 {
		s.fastest = slices.Max(s.net.Leave())
	}
	return 2 * s.fastest
}

func (s *solver) locked() [][]float64 {
	locked := slices.Clone(s.nulls)
	for _, p := range s.known {
		locked = append(locked, p.vector)
	}
	return locked
}

func (s *solver) random() []float64 {
	s.seed++
	return randomVector(s.net.Len(), s.seed)
}

func (s *solver) stage() string {
	switch {
	case s.count == 1 && len(s.known) == 0:
		return "finding the eigenvalue"
	case len(s.known) < s.count:
		return fmt.Sprintf("finding eigenvalue %d of %d", len(s.known)+1, s.count)
	}
	return "looking for repeated eigenvalues"
}

// bar returns the value up to which eigenvalues are still wanted, once there are enough.
func (s *solver) bar() wide.Float { return s.known[s.count-1].value.Scale(1 + sameValue) }

// learn records the lowest unknown pairs, and reports whether the work is done.
func (s *solver) learn(pairs ...pair) (done bool) {
	for _, p := range pairs {
		at := len(s.known)
		for at > 0 && p.value.Less(s.known[at-1].value) {
			at--
		}
		s.known = slices.Insert(s.known, at, p)
	}
	if len(s.known) < s.count {
		return false
	}
	// Nothing unknown lies below the first of the new pairs, though copies of the others may.
	lowest := pairs[0].value
	switch {
	case len(s.known)+len(s.nulls) == s.net.Len(), s.bar().Less(lowest):
		return true
	case !s.vectors:
		return !lowest.Less(s.known[s.count-1].value)
	}
	last := s.count - 1 + extraCopies(s.net.Len())
	s.moreCopies = last < len(s.known) && !lowest.Scale(1+sameValue).Less(s.known[last].value)
	return s.moreCopies
}

// extraCopies returns how many copies of the last eigenvalue, beyond those asked for, are found to
// count them and to fix their basis. Keeping k of them orthogonal takes about states·k²
// multiplications at each step of a search, and the limit holds that to a second or so.
func extraCopies(states int) int {
	const work, least = 1 << 28, 32
	return max(int(math.Sqrt(work/float64(states))), least)
}

// iterate runs searches, changing the operator as they call for, until all is known.
func (s *solver) iterate() error {
	for moves := 0; moves < maxMoves; {
		q := search{op: s.op, locked: s.locked(), want: min(s.count-len(s.known), maxWant), stage: s.stage()}
		if q.want <= 0 {
			q.want = min(s.count, maxWant)
			if q.bar = s.op.theta(s.bar()); math.IsInf(q.bar, 1) {
				return nil
			}
		}
		if q.steps = 60 + 10*q.want; s.patient {
			q.steps = maxSteps
		}
		// Tails magnify the error of a vector, and at the top the distance from 2 is what matters.
		if q.tolerance = tolerance; s.vectors || s.sign < 0 {
			q.tolerance /= 100
		}
		q.lo, q.hi = s.op.window(s.known)
		verdict, found, err := q.run(s.ctx, s.random())
		if err != nil || verdict == nothingBelow {
			return err
		}
		if verdict != converged {
			if err := s.move(verdict, found[0]); err != nil {
				return err
			}
			moves++
			continue
		}
		pairs := make([]pair, len(found))
		for i, r := range found {
			if pairs[i] = s.op.pair(r, found[0].theta); !(pairs[i].err <= worstError) {
				return fmt.Errorf("%w: the eigenvalue near %.6g has a relative error of %.1g", ErrNotConverged, pairs[i].value.Float64(), pairs[i].err)
			}
		}
		if s.learn(pairs...) {
			return nil
		}
		moves, s.guessed, s.patient = 0, false, false
	}
	return fmt.Errorf("%w: %d shifts did not isolate eigenvalue %d", ErrNotConverged, maxMoves, len(s.known)+1)
}

// move changes the operator after a search that found nothing. top is its best Ritz value.
func (s *solver) move(v verdict, top ritz) error {
	if v == slow && s.patient {
		return fmt.Errorf("%w: after %d steps the eigenvalue near exp(%.6g) has a relative residual of %.1g, as it lies in a dense cluster",
			ErrNotConverged, maxSteps, s.op.value(top.theta).Log(), top.residual/top.theta)
	}
	op, ok := s.op.(*inverse)
	switch {
	case ok && v == outside:
		return s.invert(s.rescale(op, top))
	case ok && !wide.From(shiftFloor*s.norm()).Less(op.value(top.theta)):
		s.patient = true
		return nil
	}
	return s.approach(top)
}

func (s *solver) invert(sigma wide.Float) error {
	op, err := s.newInverse(sigma)
	s.op = op
	return err
}

// rescale chooses a σ a little below the lowest unknown eigenvalue, which op could not resolve.
func (s *solver) rescale(op *inverse, top ritz) wide.Float {
	const visible = 1e-13 // the least part of θ that stands above rounding
	lo, hi := op.window(s.known)
	if top.theta > hi {
		if 1-top.theta < visible {
			return op.sigma.Scale(visible)
		}
		return op.value(top.theta).Scale(1e-2)
	}
	least := lo * factorRange * visible
	sigma := op.value(max(top.theta, least)).Scale(1e-2)
	if top.theta < least && !s.guessed {
		s.guessed = true
		return wide.Max(sigma, wide.Exp(s.logScale(len(s.known))).Scale(1e-4))
	}
	return sigma
}

// approach shifts to just below the lowest unknown eigenvalue, backing off if it overshoots.
func (s *solver) approach(top ritz) error {
	var from float64
	if op, ok := s.op.(*shifted); ok {
		from = op.shift
	}
	if !(top.theta > 0) {
		return errNotFinite
	}
	value := s.op.value(top.theta).Float64()
	distance := max(value-s.op.value(top.theta+top.residual).Float64(), 1e-8*math.Abs(value))
	for ; value-distance > from; distance *= 8 {
		if op, err := s.newShifted(value - distance); op != nil || err != nil {
			s.op = op
			return err
		}
	}
	s.patient = true
	if s.op != nil {
		return nil
	}
	if s.sign > 0 {
		return s.invert(wide.From(value / 100))
	}
	return s.shiftTo(from)
}

// shiftTo takes a shift that is known to lie below every unknown eigenvalue.
func (s *solver) shiftTo(shift float64) error {
	op, err := s.newShifted(shift)
	if op == nil && err == nil {
		err = fmt.Errorf("%w: the elimination at the shift %g broke down", ErrNotConverged, shift)
	}
	s.op = op
	return err
}
