package eigen

import (
	"math"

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
	a := &plain{net: g, diagonal: s.diagonal(1, 0), coupling: budget.Make[float64](len(g.To)), norm: s.norm()}
	par.Blocks(g.Len(), func(lo, hi int) {
		for i := int32(lo); i < int32(hi); i++ {
			for e := g.Start[i]; e < g.Start[i+1]; e++ {
				a.coupling[e] = math.Exp(g.LogCoupling(i, e))
			}
		}
	})
	return a
}

func (a *plain) Multiply(dst, psi []float64) {
	g := a.net
	par.Blocks(len(psi), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			sum, to := a.diagonal[i]*psi[i], g.Neighbours(int32(i))
			for k, c := range a.coupling[g.Start[i]:][:len(to)] {
				sum -= c * psi[to[k]]
			}
			dst[i] = sum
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
