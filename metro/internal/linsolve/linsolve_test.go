package linsolve

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"metrolab/metro/internal/elim"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/wide"
)

// grid plans a chain on a grid, whose log masses it shifts and stretches to fill [-fall, 0].
func grid(t *testing.T, fall float64, shape []int, height func(state int) float64) *elim.Plan {
	t.Helper()
	l := &network.Lattice{Shape: shape, Periodic: make([]bool, len(shape))}
	logMass := make([]float64, l.Size())
	for i := range logMass {
		logMass[i] = height(i)
	}
	floats.AddConst(-floats.Max(logMass), logMass)
	floats.Scale(-fall/floats.Min(logMass), logMass)
	plan, err := elim.Analyse(t.Context(), network.FromLattice(logMass, l))
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

func slope(state int) float64 { return float64(state) }

// grounded kills one state at the rate 1.
func grounded(plan *elim.Plan, ground int) System {
	return System{Plan: plan, Span: plan.Network().Span(), LogKill: func(state int32) float64 {
		if int(state) == ground {
			return 0
		}
		return math.Inf(-1)
	}}
}

// decaying kills every state at the same rate.
func decaying(plan *elim.Plan, logRate float64) System {
	return System{Plan: plan, Span: math.Inf(1), LogKill: func(int32) float64 { return logRate }, LogDecay: func() float64 { return logRate }}
}

func deep(s System, depth float64) System {
	s.Depth = depth
	return s
}

// inWide asks for more than float64 can give.
func inWide(s System) System { return deep(s, math.Inf(1)) }

func newSolver(t *testing.T, system System, wantWide bool) *Solver {
	t.Helper()
	s, err := New(t.Context(), system)
	if err != nil {
		t.Fatal(err)
	}
	if s.IsWide() != wantWide {
		t.Fatalf("IsWide() = %v, want %v", s.IsWide(), wantWide)
	}
	return s
}

func TestChoice(t *testing.T) {
	line := func(fall float64) *elim.Plan { return grid(t, fall, []int{50}, slope) }
	for name, c := range map[string]struct {
		system System
		wide   bool
	}{
		"conductances in range":     {grounded(line(650), 49), false},
		"conductances out of range": {grounded(line(660), 49), true},
		"depth in range":            {deep(grounded(line(200), 49), 450), false},
		"depth out of range":        {deep(grounded(line(200), 49), 460), true},
		"fast decay":                {decaying(line(1200), -55), false},
		"slow decay":                {decaying(line(1200), -65), true},
		"fast decay, in depth":      {deep(decaying(line(400), -45), 410), false},
		"slow decay, in depth":      {deep(decaying(line(400), -55), 410), true},
		"masses out of range":       {decaying(line(1400), 0), true},
	} {
		t.Run(name, func(t *testing.T) { newSolver(t, c.system, c.wide) })
	}
}

func TestDecayIsNotEstimatedInVain(t *testing.T) {
	for fall, wantWide := range map[float64]bool{600: false, 1400: true} {
		system := grounded(grid(t, fall, []int{50}, slope), 49)
		system.LogDecay = func() float64 {
			t.Errorf("LogDecay was called for masses that span %v", fall)
			return 0
		}
		newSolver(t, system, wantWide)
	}
}

func TestSolvesAgreeWithDenseOnes(t *testing.T) {
	const sigma, scale = 0.01, 3.0
	rng := rand.New(rand.NewPCG(1, 1))
	plan := grid(t, 5, []int{9, 7}, func(int) float64 { return rng.Float64() })
	g := plan.Network()
	n, diagonal := g.Len(), g.Leave()
	floats.AddConst(sigma, diagonal)
	symmetric, generator, b := mat.NewDense(n, n, nil), mat.NewDense(n, n, nil), make([]float64, n)
	for i := range n {
		symmetric.Set(i, i, diagonal[i])
		generator.Set(i, i, diagonal[i])
		for e := g.Start[i]; e < g.Start[i+1]; e++ {
			symmetric.Set(i, int(g.To[e]), -math.Exp(g.LogCoupling(int32(i), e)))
			generator.Set(i, int(g.To[e]), -math.Exp(g.LogRate(int32(i), e)))
		}
		b[i] = rng.NormFloat64()
	}
	var want, wantMeasure mat.VecDense
	if err := errors.Join(want.SolveVec(symmetric, mat.NewVecDense(n, b)), wantMeasure.SolveVec(generator.T(), mat.NewVecDense(n, b))); err != nil {
		t.Fatal(err)
	}

	killed, shifted := decaying(plan, math.Log(sigma)), System{Plan: plan, Diagonal: diagonal, Span: g.Span()}
	for i, system := range []System{killed, inWide(killed), shifted, inWide(shifted)} {
		s, x := newSolver(t, system, i%2 == 1), make([]float64, n)
		check := func(method string, want *mat.VecDense, scale float64) {
			t.Helper()
			scaled := floats.ScaleTo(make([]float64, n), scale, want.RawVector().Data)
			if miss := floats.Distance(x, scaled, 2) / floats.Norm(scaled, 2); !(miss <= 1e-12) {
				t.Errorf("system %d: %s is off by %.1e", i, method, miss)
			}
		}
		s.Solve(x, b, wide.From(scale))
		check("Solve", &want, scale)
		chosen := s.SolveInRange([][]float64{x}, [][]float64{b})
		check("SolveInRange", &want, chosen.Float64())
		if largest := mat.Norm(&want, math.Inf(1)) * chosen.Float64(); !(1e-20 < largest && largest < 1e20) {
			t.Errorf("SolveInRange left a greatest magnitude of %g", largest)
		}
		s.SolveMeasure(x, b, scale)
		check("SolveMeasure", &wantMeasure, scale)
		v := make([]wide.Float, n)
		for k := range v {
			v[k] = wide.From(b[k])
		}
		s.SolveWide(v, v, wide.Exp(-5000))
		for k := range v {
			x[k] = v[k].Div(wide.Exp(-5000)).Float64()
		}
		check("SolveWide", &want, 1)
	}
}

// The rule is tried just inside each of its bounds, on rough masses whose couplings do underflow.
func TestFloat64IsAccurateUpToTheEdgeOfTheRule(t *testing.T) {
	for seed := range uint64(5) {
		rough := func(fall float64) *elim.Plan {
			rng := rand.New(rand.NewPCG(seed, 2))
			return grid(t, fall, []int{14, 12}, func(int) float64 { return float64(rng.IntN(2)) + rng.Float64()/20 })
		}
		plan := rough(653)
		for name, system := range map[string]System{
			"grounded at the peak": grounded(plan, floats.MaxIdx(plan.Network().LogMass)),
			"grounded in a pit":    grounded(plan, floats.MinIdx(plan.Network().LogMass)),
			"light masses":         decaying(rough(1300), -9),
			"slow decay":           decaying(rough(40), -639),
			"both":                 decaying(rough(700), -309),
		} {
			t.Run(fmt.Sprint(name, "/", seed), func(t *testing.T) {
				g := system.Plan.Network()
				solvers := []*Solver{newSolver(t, system, false), newSolver(t, inWide(system), true)}
				var times [2][]wide.Float // √m times the mean time until killing
				var visits [2][]float64   // the time spent at each state, from the lightest
				for k, s := range solvers {
					times[k], visits[k] = make([]wide.Float, g.Len()), make([]float64, g.Len())
					for i, l := range g.LogMass {
						times[k][i] = wide.Exp(l / 2)
					}
					s.SolveWide(times[k], times[k], wide.From(1))
					lightest := floats.MinIdx(g.LogMass)
					visits[k][lightest] = 1
					s.SolveMeasure(visits[k], visits[k], wide.Exp(g.LogMass[lightest]/2).Div(times[k][lightest]).Float64())
				}
				var miss, longest wide.Float
				for i, l := range g.LogMass {
					miss = wide.Max(miss, times[0][i].Sub(times[1][i]).Abs().Div(wide.Exp(l/2)))
					longest = wide.Max(longest, times[1][i].Div(wide.Exp(l/2)))
				}
				// Exponentials of logarithms near 700 carry errors of 1e-13.
				if inMax, inSum := miss.Div(longest).Float64(), floats.Distance(visits[0], visits[1], 1); !(max(inMax, inSum) <= 1e-12) {
					t.Errorf("a function is off by %.1e, and a law by %.1e", inMax, inSum)
				}
			})
		}
	}
}

func TestBeyondFloat64(t *testing.T) {
	// Under a uniform rate of killing the mean time is its reciprocal, from every state.
	const logRate = -3000
	plan := grid(t, 5000, []int{8, 8}, slope)
	logMass := plan.Network().LogMass
	x := make([]wide.Float, len(logMass))
	for i, l := range logMass {
		x[i] = wide.Exp(l / 2)
	}
	newSolver(t, decaying(plan, logRate), true).SolveWide(x, x, wide.Exp(logRate))
	for i, l := range logMass {
		if got := x[i].Div(wide.Exp(l / 2)).Float64(); !(math.Abs(got-1) <= 1e-13) {
			t.Errorf("state %d: the mean time is %v times what it should be", i, got)
		}
	}
}

func TestDeepen(t *testing.T) {
	s := newSolver(t, grounded(grid(t, 100, []int{50}, slope), 0), false)
	for _, step := range []struct {
		depth        float64
		repeat, wide bool
	}{{500, false, false}, {600, true, true}, {900, false, true}, {0, false, true}} {
		if repeat, err := s.Deepen(t.Context(), step.depth); err != nil || repeat != step.repeat || s.IsWide() != step.wide {
			t.Errorf("%+v: repeat is %v, wide is %v, error %v", step, repeat, s.IsWide(), err)
		}
	}
}

func TestFailures(t *testing.T) {
	ungrounded := grounded(grid(t, 1, []int{50}, slope), -1)
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for _, system := range []System{ungrounded, inWide(ungrounded)} {
		if _, err := New(t.Context(), system); !errors.Is(err, elim.ErrSingular) {
			t.Errorf("without killing: %v", err)
		}
		if _, err := New(cancelled, system); !errors.Is(err, context.Canceled) {
			t.Errorf("interrupted: %v", err)
		}
	}
}
