package multigrid

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/internal/network"
)

func TestCycleContracts(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for _, roughness := range []float64{0, 10} {
		l := &network.Lattice{Shape: []int{40, 35, 30}, Periodic: []bool{false, true, false}}
		logMass, psi := make([]float64, l.Size()), make([]float64, l.Size())
		for i := range logMass {
			logMass[i], psi[i] = -roughness*rng.Float64(), rng.NormFloat64()
		}
		g := network.FromLattice(logMass, l)
		h, err := New(t.Context(), g)
		if err != nil {
			t.Fatal(err)
		}
		// ψ is the error of an iteration for Aψ = 0.
		image, step := make([]float64, len(psi)), make([]float64, len(psi))
		for cycle := range 12 {
			before := g.Energy(psi)
			h.Multiply(image, psi)
			if got := floats.Dot(psi, image); !(math.Abs(got/before-1) <= 1e-8) {
				t.Fatalf("ψᵀAψ = %v, want %v", got, before)
			}
			h.Solve(step, image)
			floats.Sub(psi, step)
			if factor := math.Sqrt(g.Energy(psi) / before); !(factor <= 0.85) {
				t.Errorf("roughness %v: cycle %d leaves %.2f of the error", roughness, cycle, factor)
			}
		}
	}
}

func TestUnsuited(t *testing.T) {
	steep := network.FromEdges([]float64{0, -800}, []network.Edge{{A: 0, B: 1, LogSpeed: -5}})
	if _, err := New(t.Context(), steep); !errors.Is(err, ErrUnsuited) {
		t.Errorf("got the error %v", err)
	}
}

func TestLeavesJoinTheirHub(t *testing.T) {
	const n = 2 * coarsest
	var star []network.Edge
	for leaf := int32(1); leaf < n; leaf++ {
		star = append(star, network.Edge{A: 0, B: leaf, LogSpeed: -10})
	}
	g := conductances(network.FromEdges(make([]float64, n), star))
	if coarse, _ := coarsen(g, g.degrees()); coarse.len() != 1 {
		t.Errorf("a star is left with %d states", coarse.len())
	}
}
