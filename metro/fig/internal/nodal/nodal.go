// Package nodal finds where an eigenfunction of a chain changes sign: its nodal domains, and its zeros
// on a line.
//
// An eigenfunction φ has a value for each state, norm 1 under π, and NaN at a removed state. M is the
// chain's transition matrix. Pass φ through [Denoise] first, or rounding errors count as domains.
package nodal

import (
	"math"
	"slices"
	"sync"

	"metrolab/metro"
	"metrolab/metro/fig/internal/scale"
	"metrolab/metro/internal/ieee"
)

// Denoise returns φ with 0 wherever rounding may have chosen its sign: where |φ| < noise·size. The
// size is the norm of φ, which is 1, or if that is greater, the largest |φ| at a neighbour of the opposite
// sign, as across a line of symmetry. Such a value is kept if it satisfies (I-M)φ = λφ at its state,
// since in a well with nearly all of the mass φ is tiny and yet accurate.
func Denoise(c *metro.Chain, phi []float64) []float64 {
	const (
		noise     = 1e-9 // well above the solver's error
		agreement = 1e-6 // on |((I-M)φ)/φ - λ| over the greater of λ and the probability of leaving, which is of order 1 for noise
	)
	// quotient returns ((I-M)φ)/φ at a state, and the probability of leaving it.
	quotient := func(state int) (q, leaving float64) {
		for next, logMove := range c.LogMoves(state) {
			move := math.Exp(logMove)
			q, leaving = q+move*(1-phi[next]/phi[state]), leaving+move
		}
		return q, leaving
	}
	// The eigenvalue is read off where πφ² is greatest, since φ is most accurate there.
	eigenvalue := sync.OnceValue(func() float64 {
		peak, greatest := 0, math.Inf(-1)
		for state, logPi := range c.LogPi() {
			if l := logPi + 2*ieee.Log(math.Abs(phi[state])); l > greatest && scale.Finite(l) {
				peak, greatest = state, l
			}
		}
		q, _ := quotient(peak)
		return q
	})

	clean := slices.Clone(phi)
	e := scale.ExtentOf(phi)
	safe := noise * max(1, -e.Lo, e.Hi) // whatever the neighbours are
	for state, v := range phi {
		if math.Abs(v) >= safe {
			continue
		}
		size := 1.0
		for next := range c.LogMoves(state) {
			if other := math.Abs(phi[next]); other > size && scale.Finite(other) && phi[next]*v < 0 {
				size = other
			}
		}
		if math.Abs(v) < noise*size {
			if q, leaving := quotient(state); !(math.Abs(q-eigenvalue()) < agreement*max(leaving, eigenvalue())) {
				clean[state] = 0
			}
		}
	}
	return clean
}

// Domains numbers the sets of states that the chain can cross without a change in the sign of
// φ: 1, 2, ... where it is positive, and -1, -2, ... where it is negative. Zero and NaN stay as they are.
// It also returns the number of domains.
func Domains(c *metro.Chain, phi []float64) (domains []float64, n int) {
	domains = make([]float64, len(phi))
	var positive, negative float64
	for seed, v := range phi {
		switch {
		case domains[seed] != 0:
			continue
		case v > 0:
			positive++
			domains[seed] = positive
		case v < 0:
			negative++
			domains[seed] = -negative
		default:
			domains[seed] = v
			continue
		}
		for stack := []int{seed}; len(stack) > 0; {
			state := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			for next := range c.LogMoves(state) {
				if domains[next] == 0 && phi[next]*math.Copysign(1, v) > 0 {
					domains[next], stack = domains[seed], append(stack, next)
				}
			}
		}
	}
	return domains, int(positive + negative)
}

// Zeros returns the points at which φ changes sign, by linear interpolation, on a curve that has the
// point (centres[i], heights[i]) for each cell of a line or a ring.
func Zeros(c *metro.Chain, centres, heights, phi []float64) (x, y []float64) {
	lo, hi := c.Box()
	n, steps := len(phi), len(phi)
	if c.IsPeriodic(0) { // go on round to the first state with a sign
		steps += 1 + slices.IndexFunc(phi, func(v float64) bool { return v != 0 })
	}
	last := -1 // the latest state with a sign
	for step := range steps {
		switch v := phi[step%n]; {
		case math.IsNaN(v):
			last = -1
		case v != 0:
			if last >= 0 && (v > 0) != (phi[last] > 0) {
				t := scale.Linear{}.Normalize(phi[last], v, 0)
				at := scale.Lerp(centres[last], centres[step%n]+float64(step/n)*(hi[0]-lo[0]), t)
				if at > hi[0] {
					at -= hi[0] - lo[0]
				}
				x, y = append(x, at), append(y, scale.Lerp(heights[last], heights[step%n], t))
			}
			last = step % n
		}
	}
	return x, y
}
