package eigen

import "math"

// An outcome says how a search ended.
type outcome int

const (
	searching  outcome = iota
	converged          // some pairs were found
	noneWanted         // every θ is below the cutoff
	unresolved         // the largest θ is outside the range that the operator resolves
	outOfSteps         // nothing has converged, as in a dense cluster
)

const (
	// One search takes only Ritz values within this factor of its largest. They all have rounding
	// errors of a few ε times that one, and 4ε·searchRange is about lanczosTolerance.
	searchRange = 1e3
	// missRisk is about the chance that a search overlooks an eigenvalue on the wanted side of the
	// cutoff. A random unit vector of n elements has a component below missRisk/√n along a given
	// eigenvector with about that probability.
	missRisk = 1e-6
	// Values of θ within this relative distance form a cluster, which a search may take for copies of one.
	clusterWidth = 1e-6
)

// stoppingTest decides whether to stop. Its finding holds the leading Ritz pairs that have converged.
func (s *search) stoppingTest(pairs []ritz, step int) finding {
	switch {
	case s.nothingAboveCutoff(pairs, step):
		return finding{outcome: noneWanted}
	case s.isUnresolved(pairs[0], step):
		return finding{outcome: unresolved}
	}
	wanted, count := s.countConverged(pairs)
	f := finding{pairs: pairs[:count]}
	if count == 0 {
		if step >= s.maxSteps {
			f.outcome = outOfSteps
		}
		return f
	}
	// If all that was asked for is here, a few more steps may save a search for copies.
	final := s.bound(&f, pairs[count:]) || count < s.want && s.cutoff == 0
	if count == wanted && final || step >= s.maxSteps || s.spansTooMuch(pairs, count) {
		f.outcome = converged
	}
	return f
}

// bound sets f.sure and f.ceiling from the converged pairs and the rest. It reports whether more
// steps would leave them as they are.
//
// A block has random components in as many directions of an eigenspace as it has vectors, and they
// converge together. So a cluster of fewer is complete, once the next Ritz pair is clearly not on its
// way there. That pair has a component of at most residual/distance along any eigenvector of the cluster.
func (s *search) bound(f *finding, rest []ritz) (final bool) {
	const mostComponent = 1e-3
	for i := 0; i+s.width <= len(f.pairs); i++ {
		if f.pairs[i+s.width-1].theta >= f.pairs[i].theta*(1-clusterWidth) {
			f.sure = i
			return true
		}
	}
	if f.sure = len(f.pairs) - 1; len(rest) == 0 {
		return true
	}
	last, next := f.pairs[f.sure].theta, max(rest[0].theta, 0)
	if rest[0].residual < mostComponent*(last-next) {
		f.sure, f.ceiling = len(f.pairs), (last+next)/2
		return true
	}
	return rest[0].residual <= s.tolerance*next
}

// spansTooMuch reports whether the converged pairs stand so far above the others that the last one
// wanted is likely to be out of searchRange. A new search without them then costs less now than
// later. It supposes that the later λ grow in proportion to their number, as they do in two dimensions,
// unless a Ritz value shows that they grow less.
func (s *search) spansTooMuch(pairs []ritz, count int) bool {
	const leastGap = 8 // empirical
	if count >= min(s.want, len(pairs)) || s.width == 1 {
		return false
	}
	next := pairs[count].theta
	last := next / float64(s.want-count)
	if s.want <= len(pairs) {
		last = max(last, pairs[s.want-1].theta)
	}
	return pairs[count-1].theta > leastGap*next && pairs[0].theta > searchRange*last
}

// stepsToNextTest returns a number of steps within which the search is unlikely to end. A test costs
// the cube of the size of the basis, which can be more than a step does. The numbers are empirical.
func (s *search) stepsToNextTest(pairs []ritz, step int) int {
	const statesPerSquare, digitsPerStep = 16, 2
	if statesPerSquare*len(pairs)*len(pairs) <= s.states || s.width == 1 || s.cutoff > 0 {
		return 1
	}
	wanted, count := s.countConverged(pairs)
	last := pairs[wanted-1]
	digits := math.Log10(max(min(last.residual/math.Abs(last.theta), 1)/s.tolerance, 1))
	if math.IsNaN(digits) {
		return 1
	}
	return max(1, min(step, max(int(digits/digitsPerStep), 3*(wanted-count)/(2*s.width))))
}

// nothingAboveCutoff reports whether the operator has no eigenvalue above the cutoff c, but for
// missRisk. With θ the largest Ritz value, either of two tests shows it, long before θ converges.
func (s *search) nothingAboveCutoff(pairs []ritz, step int) bool {
	top := pairs[0]
	if !(s.cutoff > 0 && top.theta < s.cutoff) {
		return false
	}
	// The Krylov space holds the Chebyshev polynomial of degree k that is at most 1 on [0, θ]. At c it
	// is about exp(k·acosh(2c/θ - 1)). Once that exceeds √n/missRisk, an eigenvector above c would
	// have come to dominate the starting vector (the Kaniel-Paige bound).
	degree := float64(min(step-1, len(pairs)/s.width))
	logGrowth := degree * math.Acosh(2*s.cutoff/max(top.theta, epsilon*s.cutoff)-1)
	if logGrowth > math.Log(1/missRisk*math.Sqrt(float64(s.states))) {
		return true
	}
	// The Ritz vector has a component of at most residual/(c - θ) along any eigenvector above c,
	// though each step favours such components. So the test waits until there have been a few.
	const leastSteps = 3 // empirical
	return step >= leastSteps && top.residual <= missRisk*(s.cutoff-top.theta)
}

// isUnresolved reports whether the largest eigenvalue is outside the resolved range.
//
// Ritz values approach it from below. So one that is too large settles the matter, but one that is
// too small is given some steps to rise. It is given none once it has converged: the Krylov space
// may then be invariant, and more steps would build on rounding errors.
func (s *search) isUnresolved(top ritz, step int) bool {
	stepsToRise := 8 // these are empirical
	if top.theta < s.lo/searchRange {
		stepsToRise = 3
	}
	hasConverged := top.residual <= s.tolerance*math.Abs(top.theta)
	return top.theta > s.hi || top.theta <= s.lo && (step >= stepsToRise || hasConverged)
}

// countConverged counts the leading pairs that this search should deliver, and those of them, from
// the first on, that have converged. It goes past s.want to the end of a cluster, by less than a block.
func (s *search) countConverged(pairs []ritz) (wanted, count int) {
	least := max(pairs[0].theta/searchRange, s.lo, s.cutoff)
	for i, r := range pairs[:min(s.want+s.width-1, len(pairs))] {
		if i > 0 && r.theta < least || i >= s.want && r.theta < pairs[s.want-1].theta*(1-clusterWidth) {
			break
		}
		if wanted++; count == i && r.residual <= s.tolerance*r.theta {
			count++
		}
	}
	return wanted, count
}
