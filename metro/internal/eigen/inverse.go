package eigen

import (
	"math"

	"metrolab/metro/internal/elim"
	"metrolab/metro/internal/linsolve"
	"metrolab/metro/internal/wide"
)

// factorRange is how far above its lowest eigenvalue an inverse is trusted. Errors in the lower
// eigenvectors, which are projected out, grow by this factor, but enter squared.
const factorRange = 1e7

// An inverse is scale·(A + σ)⁻¹, by subtraction-free elimination. With σ = 0 the heaviest state of
// each piece is killed instead, which on centred vectors changes the solution only by a constant.
type inverse struct {
	sigma  wide.Float
	scale  wide.Float // brings θ near 1: σ, or else set by the first vector
	solver *linsolve.Solver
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
	system := s.system(plan)
	system.LogKill = kill
	solver, err := linsolve.New(s.ctx, system)
	return &inverse{sigma: sigma, scale: sigma, solver: solver}, err
}

// system describes the conditioning of A on centred vectors. That of A + σ is no worse, as σ is
// never far below the gap. Errors need only be small in the norms of φ, so the depth is 0.
func (s *solver) system(plan *elim.Plan) linsolve.System {
	return linsolve.System{Plan: plan, Span: s.net.Span(), LogDecay: func() float64 {
		// By the path bound along the spanning tree of the estimates, the gap is at least about the first over n².
		return s.logScale(0) - 2*math.Log(float64(s.net.Len()))
	}}
}

func (op *inverse) apply(dst, src []float64) {
	if op.scale.IsZero() {
		op.scale = op.solver.SolveNormalised(dst, src)
	} else {
		op.solver.Solve(dst, src, op.scale)
	}
}

// relaxer returns the step of inverse iteration that leaves the eigenvector of a value unchanged.
func (op *inverse) relaxer(value wide.Float) relaxer {
	scale := value.Add(op.sigma)
	return func(dst, psi []wide.Float) { op.solver.SolveWide(dst, psi, scale) }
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
