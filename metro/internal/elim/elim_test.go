package elim

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"metrolab/metro/internal/network"
	"metrolab/metro/internal/wide"
)

// lattice has random masses, and the given share of its cells removed.
func lattice(rng *rand.Rand, periodic bool, removed float64, shape ...int) *network.Network {
	l := &network.Lattice{Shape: shape, Periodic: slices.Repeat([]bool{periodic}, len(shape))}
	logMass := make([]float64, l.Size())
	for i := range logMass {
		if logMass[i] = 8 * rng.Float64(); rng.Float64() < removed {
			logMass[i] = math.Inf(-1)
		}
	}
	l.Cells, logMass = network.Support(logMass)
	return network.FromLattice(logMass, l)
}

// graph joins each state to up to degree of the reach states before it.
func graph(rng *rand.Rand, n, degree, reach int) *network.Network {
	logMass := make([]float64, n)
	var edges []network.Edge
	for i := 1; i < n; i++ {
		logMass[i] = -8 * rng.Float64()
		before := rng.Perm(min(i, reach))
		for _, back := range before[:min(degree, len(before))] {
			edges = append(edges, network.Edge{A: int32(i), B: int32(i - 1 - back), LogSpeed: -1 - 3*rng.Float64()})
		}
	}
	return network.FromEdges(logMass, edges)
}

func analyse(t *testing.T, g *network.Network) *Plan {
	t.Helper()
	p, err := Analyse(t.Context(), g)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func solveWide(f *Factor[wide.Float], b []float64) []float64 {
	x, out := make([]wide.Float, len(b)), make([]float64, len(b))
	for i, v := range b {
		x[i] = wide.From(v)
	}
	f.Solve(x, x)
	for i, v := range x {
		out[i] = v.Float64()
	}
	return out
}

func TestSolve(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for name, g := range map[string]*network.Network{
		"one state": lattice(rng, false, 0, 1),
		"line":      lattice(rng, false, 0, 40000),
		"square":    lattice(rng, false, 0, 230, 190),
		"maze":      lattice(rng, false, 0.45, 150, 150),
		"torus":     lattice(rng, true, 0.02, 200, 190),
		"cube":      lattice(rng, false, 0, 21, 20, 19),
		"4-D":       lattice(rng, true, 0, 6, 2, 5, 3),
		"tree":      graph(rng, 2000, 1, 2000),
		"expander":  graph(rng, 900, 4, 900),
		"clique":    graph(rng, 300, 300, 300),
	} {
		t.Run(name, func(t *testing.T) {
			p := analyse(t, g)
			// Under a uniform rate of killing, √m is the solution for a multiple of itself. An
			// elimination that subtracted would lose so small a rate altogether.
			for _, logKill := range []float64{0, -200} {
				kill := func(int32) float64 { return logKill }
				narrow, err := p.Narrow(t.Context(), kill)
				if err != nil {
					t.Fatal(err)
				}
				extended, err := p.Wide(t.Context(), kill)
				if err != nil {
					t.Fatal(err)
				}
				x := make([]float64, g.Len())
				narrow.Solve(x, g.Root)
				for i, v := range solveWide(extended, g.Root) {
					if want := g.Root[i] * math.Exp(-logKill); !(max(math.Abs(v/want-1), math.Abs(x[i]/want-1)) <= 1e-13) {
						t.Fatalf("kill exp(%v), state %d: %v and %v, want %v", logKill, i, x[i], v, want)
					}
				}
				if logKill == 0 {
					b := randomNormal(rng, g.Len())
					diagonal := g.Leave()
					floats.AddConst(1, diagonal)
					narrow.Solve(x, b)
					checkResidual(t, g, diagonal, x, b, 1e-14)
					checkResidual(t, g, diagonal, solveWide(extended, b), b, 1e-14)
				}
			}
		})
	}
}

func randomNormal(rng *rand.Rand, n int) []float64 {
	b := make([]float64, n)
	for i := range b {
		b[i] = rng.NormFloat64()
	}
	return b
}

func checkResidual(t *testing.T, g *network.Network, diagonal, x, b []float64, tol float64) {
	t.Helper()
	bound := tol * floats.Norm(x, math.Inf(1)) * (1 + floats.Max(diagonal))
	for i := range int32(g.Len()) {
		r := diagonal[i]*x[i] - b[i]
		for e := g.Start[i]; e < g.Start[i+1]; e++ {
			r -= math.Exp(g.LogCoupling(i, e)) * x[g.To[e]]
		}
		if !(math.Abs(r) <= bound) {
			t.Fatalf("state %d has a residual of %v", i, r)
		}
	}
}

func TestSolveBlock(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	for _, g := range []*network.Network{lattice(rng, false, 0.2, 130, 110), graph(rng, 300, 3, 300)} {
		f, err := analyse(t, g).Narrow(t.Context(), func(int32) float64 { return 0 })
		if err != nil {
			t.Fatal(err)
		}
		diagonal := g.Leave()
		floats.AddConst(1, diagonal)
		for count := range 8 {
			var x, b [][]float64
			for k := range count {
				b = append(b, randomNormal(rng, g.Len()))
				x = append(x, slices.Clone(b[k]))
			}
			f.SolveBlock(x, x)
			for k := range count {
				checkResidual(t, g, diagonal, x[k], b[k], 1e-14)
			}
		}
	}
}

func TestAGraphIsAnalysedOnce(t *testing.T) {
	rng := rand.New(rand.NewPCG(6, 6))
	first := analyse(t, lattice(rng, false, 0, 40, 30))
	others := []*network.Network{lattice(rng, true, 0, 40, 30), lattice(rng, false, 0.1, 40, 30), lattice(rng, false, 0, 40, 1, 30)}
	for i, g := range others {
		if analyse(t, g).structure == first.structure {
			t.Errorf("graph %d was taken for the first", i)
		}
	}
	g := lattice(rng, false, 0, 40, 30)
	if p := analyse(t, g); p.structure != first.structure || p.Network() != g {
		t.Error("other masses on the same graph did not get its structure")
	}
	for n := range cachedStructures {
		analyse(t, lattice(rng, false, 0, 5+n))
	}
	if p := analyse(t, g); p.structure == first.structure || !slices.Equal(p.order, first.order) {
		t.Error("the cache grows without limit, or a second analysis gave another order")
	}
}

func TestShifted(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	for _, g := range []*network.Network{lattice(rng, false, 0.1, 17, 15), graph(rng, 300, 3, 300)} {
		a := mat.NewSymDense(g.Len(), nil)
		for i, leave := range g.Leave() {
			a.SetSym(i, i, leave)
			for e := g.Start[i]; e < g.Start[i+1]; e++ {
				a.SetSym(i, int(g.To[e]), -math.Exp(g.LogCoupling(int32(i), e)))
			}
		}
		var dense mat.EigenSym
		if !dense.Factorize(a, false) {
			t.Fatal("the dense solver failed")
		}
		values, p := dense.Values(nil), analyse(t, g)
		for _, want := range []int{5, 40, 200} {
			diagonal := g.Leave()
			floats.AddConst(-(values[want-1]+values[want])/2, diagonal)
			f, negative, err := p.Shifted(t.Context(), 1, diagonal)
			if err != nil || negative != want {
				t.Fatalf("%d negative pivots, want %d; error %v", negative, want, err)
			}
			extended, err := p.WideShifted(t.Context(), diagonal)
			if err != nil {
				t.Fatal(err)
			}
			b, x := randomNormal(rng, g.Len()), make([]float64, g.Len())
			f.Solve(x, b)
			checkResidual(t, g, diagonal, x, b, 1e-11)
			checkResidual(t, g, diagonal, solveWide(extended, b), b, 1e-11)
		}
	}
}

func TestFillOfGrids(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	// Straight separators approach 7.75 n log2 N entries.
	if p := analyse(t, lattice(rng, false, 0, 256, 256)); float64(p.entries) > 4.5*256*256*8 {
		t.Errorf("the factor has %d entries", p.entries)
	}
}

func TestFailures(t *testing.T) {
	p := analyse(t, lattice(rand.New(rand.NewPCG(4, 4)), false, 0, 30, 30))
	never := func(int32) float64 { return math.Inf(-1) }
	_, narrowErr := p.Narrow(t.Context(), never)
	_, wideErr := p.Wide(t.Context(), never)
	if !errors.Is(narrowErr, ErrSingular) || !errors.Is(wideErr, ErrSingular) {
		t.Errorf("without killing: %v and %v", narrowErr, wideErr)
	}
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := p.Narrow(ctx, func(int32) float64 { cancel(); return 0 }); !errors.Is(err, context.Canceled) {
		t.Errorf("interrupted: %v", err)
	}
}
