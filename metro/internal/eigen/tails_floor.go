package eigen

import (
	"slices"

	"metrolab/metro/internal/wide"
)

// mostTailError is the estimated error of φ, over its peak, beyond which a state is given up. The estimate
// comes from one random sample, and can be some tens of times too low.
const mostTailError = 1e-7

// roundingFloor returns the √π below which rounding the rates decides a refined φ, or zero if it does nowhere.
//
// An iteration converges to an eigenvector of the matrix that was factored. Its rounding mixes in about ε
// of other modes, and on a cold slope their φ can exceed this one by more than 1/ε. To first order, an
// error E in the diagonal adds (A - λ)⁻¹Eψ. So one more step, from ψ with random relative errors, measures
// the effect. The step must be gap·(A - s)⁻¹, with s a small gap below λ.
func (s *solver) roundingFloor(t *tail, advance inverseStep, gap float64) (floor wide.Float) {
	// The disturbance is far above the error of the iteration, and even mostWeight times it acts linearly.
	const disturbance, mostWeight = 1e-4, 100
	n := len(t.psi)
	noise, disturbed, response := make([]float64, n), make([]wide.Float, n), make([]wide.Float, n)
	s.random(noise)
	for i, v := range t.psi {
		weight := min(1-s.net.LogMass[i], mostWeight) // a log mass l puts an error of ε·|l| in its rates
		disturbed[i] = v.Scale(1 + disturbance*weight*noise[i])
	}
	advance(response, disturbed)
	advance(disturbed, t.psi)
	for i, v := range disturbed {
		response[i] = response[i].Sub(v)
	}
	project(response, [][]wide.Float{t.psi})

	// A close neighbour is mixed in everywhere, which harms the tail no more than the bulk.
	limit := wide.Max(wide.From(mostTailError*disturbance*gap/(epsilon*s.norm())), wide.Dot(response, response).Sqrt().Scale(maxGain))
	// The peak may itself be an error, so it is taken again from the states that are left.
	for psi := slices.Clone(t.psi); ; {
		bound, before := limit.Mul(peakOf(psi, t.root)), floor
		for k, i := range t.states {
			if floor.Less(t.roots[k]) && bound.Mul(t.roots[k]).Less(response[i].Abs()) {
				floor = t.roots[k].Scale(2) // which clears the states of the same mass
			}
		}
		if floor == before {
			return floor
		}
		for k, i := range t.states {
			if t.roots[k].Less(floor) {
				psi[i] = wide.Float{}
			}
		}
	}
}
