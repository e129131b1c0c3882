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
)

// stoppingTest decides whether to stop, and counts the leading Ritz pairs that have converged.
// n is the number of states.
func (s *search) stoppingTest(pairs []ritz, step, n int) (outcome, int) {
	switch {
	case s.nothingAboveCutoff(pairs, step, n):
		return noneWanted, 0
	case s.isUnresolved(pairs[0], step):
		return unresolved, 0
	}
	wanted, count := s.countConverged(pairs)
	switch {
	case count == wanted, count > 0 && step >= s.maxSteps:
		return converged, count
	case step >= s.maxSteps:
		return outOfSteps, 0
	}
	return searching, count
}

// nothingAboveCutoff reports whether the operator has no eigenvalue above the cutoff c, but for
// missRisk. With θ the largest Ritz value, either of two tests shows it, long before θ converges.
func (s *search) nothingAboveCutoff(pairs []ritz, step, n int) bool {
	top := pairs[0]
	if !(s.cutoff > 0 && top.theta < s.cutoff) {
		return false
	}
	// The Krylov space holds the Chebyshev polynomial of degree k that is at most 1 on [0, θ]. At c it
	// is about exp(k·acosh(2c/θ - 1)). Once that exceeds √n/missRisk, an eigenvector above c would
	// have come to dominate the starting vector (the Kaniel-Paige bound).
	degree := float64(min(step-1, len(pairs)))
	logGrowth := degree * math.Acosh(2*s.cutoff/max(top.theta, epsilon*s.cutoff)-1)
	if logGrowth > math.Log(1/missRisk*math.Sqrt(float64(n))) {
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
	const stepsToRise = 8 // empirical
	hasConverged := top.residual <= s.tolerance*math.Abs(top.theta)
	return top.theta > s.hi || top.theta <= s.lo && (step >= stepsToRise || hasConverged)
}

// countConverged counts the leading pairs that this search should deliver, and those of them, from
// the first on, that have converged.
func (s *search) countConverged(pairs []ritz) (wanted, count int) {
	least := max(pairs[0].theta/searchRange, s.lo, s.cutoff)
	for i, r := range pairs[:min(s.want, len(pairs))] {
		if i > 0 && r.theta < least {
			break
		}
		if wanted++; count == i && r.residual <= s.tolerance*r.theta {
			count++
		}
	}
	return wanted, count
}
