package eigen

import (
	"errors"
	"math"

	"metrolab/metro/internal/elim"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/par"
	"metrolab/metro/internal/vec"
	"metrolab/metro/internal/wide"
)

// shiftFloor is the least λ, beside the fastest rate, at which ordinary pivots are used. Their
// absolute errors spoil the eigenvector a little, and the Dirichlet form squares that.
const shiftFloor = 1e-7

// A shifted is (sign·A - shift)⁻¹, for a shift just below the lowest unknown eigenvalue of sign·A.
// It pulls a cluster apart.
type shifted struct {
	net         *network.Network
	sign, shift float64
	norm        float64 // bounds A
	diagonal    []float64
	coupling    []float64 // for each arc
	factor      *elim.Factor[float64]
	residual    []float64
}

// newShifted returns nil if an unknown eigenvalue lies below the shift, as the signs of the
// pivots tell, or if the shift is an eigenvalue of some leading block.
func (s *solver) newShifted(shift float64) (*shifted, error) {
	plan, err := s.freePlan()
	if err != nil {
		return nil, err
	}
	g := s.net
	op := &shifted{net: g, sign: s.sign, shift: shift, norm: s.norm(), diagonal: g.Leave()}
	for i, leave := range op.diagonal {
		op.diagonal[i] = s.sign*leave - shift
	}
	var below int
	if op.factor, below, err = plan.Shifted(s.ctx, s.sign, op.diagonal); errors.Is(err, elim.ErrSingular) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	for _, p := range s.known {
		if p.value.Float64() < shift {
			below--
		}
	}
	if below != len(s.nulls) {
		return nil, nil
	}
	op.coupling, op.residual = make([]float64, len(g.To)), make([]float64, g.Len())
	par.Blocks(g.Len(), func(lo, hi int) {
		for i := int32(lo); i < int32(hi); i++ {
			for e := g.Start[i]; e < g.Start[i+1]; e++ {
				op.coupling[e] = s.sign * math.Exp(g.LogCoupling(i, e))
			}
		}
	})
	return op, nil
}

// misfit sets op.residual to a·b - (sign·A - shift)x, and returns its norm.
func (op *shifted) misfit(x []float64, a float64, b []float64) float64 {
	g := op.net
	par.Blocks(len(x), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			r := a*b[i] - op.diagonal[i]*x[i]
			for e := g.Start[i]; e < g.Start[i+1]; e++ {
				r += op.coupling[e] * x[g.To[e]]
			}
			op.residual[i] = r
		}
	})
	return vec.Norm(op.residual)
}

// apply refines its solution, since an indefinite elimination without pivoting can lose digits.
func (op *shifted) apply(dst, src []float64) {
	op.factor.Solve(dst, src)
	for range 3 {
		if op.misfit(dst, 1, src) <= 4*epsilon*op.norm*vec.Norm(dst) {
			break
		}
		op.factor.Solve(op.residual, op.residual)
		vec.Axpy(1, op.residual, dst)
	}
}

func (op *shifted) value(theta float64) wide.Float { return wide.From(op.shift + 1/theta) }

func (op *shifted) theta(value wide.Float) float64 { return 1 / max(value.Float64()-op.shift, 0) }

func (op *shifted) window(known []pair) (lo, hi float64) {
	for _, p := range known {
		lo = max(lo, 1e-6/math.Abs(p.value.Float64()-op.shift))
	}
	return lo, math.Inf(1)
}

// pair takes the value from the Dirichlet form, and its error from the true residual: squared,
// over the distance at which the shift has resolved the spectrum.
func (op *shifted) pair(r ritz, _ float64) pair {
	value := op.sign * op.net.Energy(r.vector) / vec.Inner(r.vector, r.vector)
	misfit := op.misfit(r.vector, value-op.shift, r.vector)
	err := (min(misfit, misfit*misfit*r.theta)+r.residual/(r.theta*r.theta))/math.Abs(value) + 16*epsilon
	return pair{wide.From(value), err, r.vector}
}
