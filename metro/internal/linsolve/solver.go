package linsolve

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/internal/elim"
	"metrolab/metro/internal/par"
	"metrolab/metro/internal/vec"
	"metrolab/metro/internal/wide"
)

// A Solver is a factored [System]. It does one solve at a time, and dst may be the right-hand side.
//
// Each solve multiplies its result by a scale, with which the caller brings it into range.
type Solver struct {
	system System
	narrow *elim.Factor[float64] // exactly one of the two factors is set
	wide   *elim.Factor[wide.Float]

	// These are made when first needed.
	narrowScratch []float64
	wideScratch   []wide.Float
	wideRoot      []wide.Float // √m
}

// New factors a system. A pivot of zero gives [elim.ErrSingular].
func New(ctx context.Context, system System) (*Solver, error) {
	s := &Solver{system: system}
	if err := s.factor(ctx, system.fitsFloat64()); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *Solver) factor(ctx context.Context, inFloat64 bool) (err error) {
	s.narrow, s.wide = nil, nil // frees the memory for the new factor
	switch plan, diagonal := s.system.Plan, s.system.Diagonal; {
	case diagonal == nil && inFloat64:
		s.narrow, err = plan.Narrow(ctx, s.system.LogKill)
	case diagonal == nil:
		s.wide, err = plan.Wide(ctx, s.system.LogKill)
	case inFloat64:
		s.narrow, _, err = plan.Shifted(ctx, 1, diagonal)
	default:
		s.wide, err = plan.WideShifted(ctx, diagonal)
	}
	return err
}

// IsWide reports whether the factor is in wide numbers, so that nothing in a solve underflows.
func (s *Solver) IsWide() bool { return s.wide != nil }

// Deepen is for a caller that learns the Depth from a solution. If float64 is in use and does not
// reach that deep, it factors the system again, and reports that the solve must be repeated.
// After an error the solver cannot be used.
func (s *Solver) Deepen(ctx context.Context, depth float64) (repeat bool, err error) {
	s.system.Depth = max(s.system.Depth, depth)
	if s.IsWide() || s.system.fitsFloat64() {
		return false, nil
	}
	return true, s.factor(ctx, false)
}

// Solve writes to dst scale times the solution for b, whose norm should be near 1.
func (s *Solver) Solve(dst, b []float64, scale wide.Float) {
	s.SolveBlock([][]float64{dst}, [][]float64{b}, scale)
}

// SolveBlock does [Solver.Solve] for each pair of vectors. Unless the factor is wide, [vec.Lanes] of
// them take little longer than one.
func (s *Solver) SolveBlock(dst, b [][]float64, scale wide.Float) {
	if s.IsWide() {
		for k, x := range dst {
			vec.Narrow(x, s.solveWidened(b[k]), scale)
		}
		return
	}
	s.narrow.SolveBlock(dst, b)
	if a := scale.Float64(); a != 1 {
		for _, x := range dst {
			vec.Scale(a, x)
		}
	}
}

// SolveInRange is like [Solver.SolveBlock], but chooses and returns a scale at which squares of the
// solutions are far from overflow and underflow. That is 1 if it can be, which saves later solves a pass.
// The first right-hand side must not be zero.
func (s *Solver) SolveInRange(dst, b [][]float64) (scale wide.Float) {
	if s.IsWide() {
		x := s.solveWidened(b[0])
		var largest wide.Float
		for _, v := range x {
			largest = wide.Max(largest, v.Abs())
		}
		scale = wide.From(1).Div(largest)
		vec.Narrow(dst[0], x, scale)
		s.SolveBlock(dst[1:], b[1:], scale)
		return scale
	}
	s.narrow.SolveBlock(dst, b)
	largest := floats.Norm(dst[0], math.Inf(1))
	if 1e-20 < largest && largest < 1e20 {
		return wide.From(1)
	}
	for _, x := range dst {
		vec.Scale(1/largest, x)
	}
	return wide.From(1 / largest)
}

// solveWidened returns the solution for b by the wide factor, in the solver's scratch.
func (s *Solver) solveWidened(b []float64) []wide.Float {
	x := lazily(&s.wideScratch, len(b))
	vec.Widen(x, b)
	s.wide.Solve(x, x)
	return x
}

// SolveWide is like [Solver.Solve] for vectors of wide numbers.
func (s *Solver) SolveWide(dst, b []wide.Float, scale wide.Float) {
	if s.IsWide() {
		s.wide.Solve(dst, b)
	} else {
		x := lazily(&s.narrowScratch, len(b))
		vec.Narrow(x, b, wide.From(1))
		s.narrow.Solve(x, x)
		vec.Widen(dst, x)
	}
	par.Blocks(len(dst), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			dst[i] = dst[i].Mul(scale)
		}
	})
}

// SolveMeasure writes to dst the row vector scale·p·(I - M + K)⁻¹. Both are plain measures, which
// a float64 can hold even where it cannot hold their symmetric forms.
func (s *Solver) SolveMeasure(dst, p []float64, scale float64) {
	g := s.system.Plan.Network()
	if !s.IsWide() {
		floats.Scale(scale, floats.DivTo(dst, p, g.Root))
		s.narrow.Solve(dst, dst)
		floats.Mul(dst, g.Root)
		return
	}
	if s.wideRoot == nil {
		s.wideRoot = make([]wide.Float, len(p))
		for i, l := range g.LogMass {
			s.wideRoot[i] = wide.Exp(l / 2)
		}
	}
	x := lazily(&s.wideScratch, len(p))
	for i, v := range p {
		x[i] = wide.From(v).Div(s.wideRoot[i])
	}
	s.wide.Solve(x, x)
	for i := range dst {
		dst[i] = x[i].Mul(s.wideRoot[i]).Scale(scale).Float64()
	}
}

// lazily returns *scratch, which it gives n elements on the first call.
func lazily[T elim.Number](scratch *[]T, n int) []T {
	if *scratch == nil {
		*scratch = make([]T, n)
	}
	return *scratch
}
