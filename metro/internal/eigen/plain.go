package eigen

import (
	"math"
	"slices"

	"metrolab/metro/internal/budget"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/par"
)

// A preconditioned matrix is A with a rough inverse.
type preconditioned interface {
	Multiply(dst, psi []float64)
	Solve(dst, b []float64)
}

// plainFloor is the least eigenvalue that can be confirmed with no multigrid. Rounding leaves a residual of some ε.
const plainFloor = 1e-4

// A plain matrix has a multiple of the identity for its rough inverse. That serves a chain that mixes
// quickly, whatever its graph and however far π falls: a walk on a group, or a single cold well.
type plain struct {
	net                *network.Network
	diagonal, coupling []float64
	norm               float64
}

func (s *solver) newPlain() *plain {
	g := s.net
	a := &plain{net: g, diagonal: make([]float64, g.Len()), coupling: budget.Make[float64](len(g.To))}
	par.Blocks(g.Len(), func(lo, hi int) {
		logSpeed, speed := 0.0, 1.0
		for i := int32(lo); i < int32(hi); i++ {
			var leave float64
			for e := g.Start[i]; e < g.Start[i+1]; e++ {
				if l := g.LogSpeed(e); l != logSpeed {
					logSpeed, speed = l, math.Exp(l)
				}
				rise, ratio := g.LogMass[g.To[e]]-g.LogMass[i], 1.0 // of the lesser √m to the greater
				if rise != 0 {
					ratio = math.Exp(-math.Abs(rise) / 2)
				}
				if a.coupling[e] = speed * ratio; rise < 0 {
					leave += speed * ratio * ratio
				} else {
					leave += speed
				}
			}
			a.diagonal[i] = leave
		}
	})
	a.norm = 2 * slices.Max(a.diagonal)
	return a
}

func (a *plain) Multiply(dst, psi []float64) {
	g := a.net
	par.Blocks(len(psi), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			to := g.Neighbours(int32(i))
			coupling := a.coupling[g.Start[i]:][:len(to)]
			var even, odd float64 // two sums, so that an addition need not wait for the one before
			for k := 1; k < len(to); k += 2 {
				even, odd = even+coupling[k-1]*psi[to[k-1]], odd+coupling[k]*psi[to[k]]
			}
			if last := len(to) - 1; last%2 == 0 {
				even += coupling[last] * psi[to[last]]
			}
			dst[i] = a.diagonal[i]*psi[i] - (even + odd)
		}
	})
}

func (a *plain) Solve(dst, b []float64) {
	par.Blocks(len(b), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			dst[i] = b[i] / a.norm
		}
	})
}
