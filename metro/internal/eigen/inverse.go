package eigen

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/internal/elim"
	"metrolab/metro/internal/par"
	"metrolab/metro/internal/vec"
	"metrolab/metro/internal/wide"
)

// factorRange is how far above its lowest eigenvalue an inverse is trusted. Errors in the lower
// eigenvectors, which are projected out, grow by this factor, but enter squared.
const factorRange = 1e7

// An inverse is scale·(A + σ)⁻¹, by subtraction-free elimination. With σ = 0 the heaviest state of
// each piece is killed instead, which on centred vectors changes the solution only by a constant.
type inverse struct {
	sigma wide.Float
	scale wide.Float // brings θ near 1: σ, or else set by the first vector
	factor
	scratch []wide.Float
}

// A factor is in one arithmetic or the other.
type factor struct {
	narrow *elim.Factor[float64]
	wide   *elim.Factor[wide.Float]
}

// relaxer returns the step that solves, and multiplies by scale. Every element is accurate.
func (f factor) relaxer(scale wide.Float) relaxer {
	if f.narrow == nil {
		return func(dst, psi []wide.Float) {
			f.wide.Solve(dst, psi)
			par.Blocks(len(dst), func(lo, hi int) {
				for i := lo; i < hi; i++ {
					dst[i] = dst[i].Mul(scale)
				}
			})
		}
	}
	var x []float64
	return func(dst, psi []wide.Float) {
		x = slices.Grow(x[:0], len(psi))[:len(psi)]
		narrow(x, psi, wide.From(1))
		f.narrow.Solve(x, x)
		vec.Scale(scale.Float64(), x)
		widen(dst, x)
	}
}

func (s *solver) newInverse(sigma wide.Float) (*inverse, error) {
	plan, err := s.freePlan()
	if err != nil {
		return nil, err
	}
	logSigma := sigma.Log()
	kill := func(int32) float64 { return logSigma }
	if sigma.IsZero() {
		kill = func(state int32) float64 {
			if s.heaviest[s.piece[state]] == state {
				return 0
			}
			return math.Inf(-1)
		}
	}
	op := &inverse{sigma: sigma, scale: sigma}
	if s.narrowSuffices() {
		op.narrow, err = plan.Narrow(s.ctx, kill)
	} else {
		op.wide, err = plan.Wide(s.ctx, kill)
	}
	return op, err
}

// narrowSuffices reports whether float64 has the range for the elimination.
func (s *solver) narrowSuffices() bool {
	floor := elim.NarrowFloor(s.net)
	if math.IsInf(floor, 0) {
		return floor < 0
	}
	// Paths along the tree of the estimates show that the gap is at least about the first over n².
	return s.logScale(0)-2*math.Log(float64(s.net.Len())) > floor
}

func (op *inverse) apply(dst, src []float64) {
	if op.narrow != nil {
		op.narrow.Solve(dst, src)
		if op.scale.IsZero() {
			op.scale = wide.From(1 / floats.Norm(dst, math.Inf(1)))
		}
		vec.Scale(op.scale.Float64(), dst)
		return
	}
	op.scratch = slices.Grow(op.scratch[:0], len(src))[:len(src)]
	widen(op.scratch, src)
	op.wide.Solve(op.scratch, op.scratch)
	if op.scale.IsZero() {
		var largest wide.Float
		for _, v := range op.scratch {
			largest = wide.Max(largest, v.Abs())
		}
		op.scale = wide.From(1).Div(largest)
	}
	narrow(dst, op.scratch, op.scale)
}

func (op *inverse) value(theta float64) wide.Float { return op.scale.Scale(1 / theta).Sub(op.sigma) }

func (op *inverse) theta(value wide.Float) float64 {
	return op.scale.Div(value.Add(op.sigma)).Float64()
}

func (op *inverse) window(known []pair) (lo, hi float64) {
	switch {
	case !op.sigma.IsZero():
		return 1 / factorRange, 0.5
	case len(known) > 0:
		return op.theta(known[0].value) / factorRange, math.Inf(1)
	}
	return 0, math.Inf(1)
}

func (op *inverse) pair(r ritz, largest float64) pair {
	value := op.value(r.theta)
	rounding := epsilon * (largest + r.theta*math.Sqrt(float64(len(r.vector))))
	return pair{value, (r.residual + 4*rounding) / r.theta * (1 + op.sigma.Div(value).Float64()), r.vector}
}

func widen(dst []wide.Float, src []float64) {
	par.Blocks(len(src), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			dst[i] = wide.From(src[i])
		}
	})
}

// narrow writes scale·src to dst.
func narrow(dst []float64, src []wide.Float, scale wide.Float) {
	par.Blocks(len(src), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			dst[i] = src[i].Mul(scale).Float64()
		}
	})
}
