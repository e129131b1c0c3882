package eigen

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"metrolab/metro/internal/network"
	"metrolab/metro/internal/wide"
)

var cubes = flag.Int("cubes", 2, "random cubes of each family in TestMultigridAgreesWithElimination")

const side = 24

func cube(periodic bool, f func(x, y, z int) float64) *network.Network {
	l := &network.Lattice{Shape: []int{side, side, side}, Periodic: []bool{periodic, false, periodic}}
	logMass := make([]float64, l.Size())
	for i := range logMass {
		logMass[i] = f(i/(side*side), i/side%side, i%side)
	}
	l.Cells, logMass = network.Support(logMass)
	return network.FromLattice(logMass, l)
}

func newSolver(t *testing.T, g *network.Network, count int) *solver {
	return &solver{ctx: t.Context(), net: g, sign: 1, count: count, components: findComponents(g, 1)}
}

func TestMultigridAgreesWithElimination(t *testing.T) {
	for name, family := range map[string]func(rng *rand.Rand) *network.Network{
		"rough": func(rng *rand.Rand) *network.Network {
			height := 8 * rng.Float64()
			return cube(rng.IntN(2) == 0, func(_, _, _ int) float64 { return height * rng.Float64() })
		},
		"holes": func(rng *rand.Rand) *network.Network {
			return cube(false, func(x, y, _ int) float64 {
				if x%2+y%2 == 2 && rng.IntN(2) == 0 {
					return math.Inf(-1)
				}
				return 0
			})
		},
		// The slowest mode lives on one light cell behind a wall, which no coarse level need see.
		"trap": func(rng *rand.Rand) *network.Network {
			at, depth, wall := 2+rng.IntN(side-4), 200*rng.Float64(), 6+8*rng.Float64()
			return cube(false, func(x, y, z int) float64 {
				switch (x-at)*(x-at) + (y-9)*(y-9) + (z-5)*(z-5) {
				case 0:
					return -depth
				case 1:
					return -depth - wall
				}
				return 0
			})
		},
		"nearly repeated": func(rng *rand.Rand) *network.Network {
			split := math.Pow(10, -10+5*rng.Float64())
			return cube(false, func(x, y, z int) float64 { return -0.2 * (float64(x)*(1+split) + float64(y) + float64(z)*(1-split)) })
		},
	} {
		for seed := range *cubes {
			t.Run(fmt.Sprintf("%s/%d", name, seed), func(t *testing.T) {
				t.Parallel()
				g := family(rand.New(rand.NewPCG(uint64(seed), 1)))
				fast, sure := newSolver(t, g, 1+seed%2), newSolver(t, g, 2)
				if err := errors.Join(fast.solve(func(preconditioned) error { return nil }), sure.useInverse(wide.Float{}), sure.byLanczos()); err != nil {
					t.Fatal(err)
				}
				if fast.plan != nil {
					t.Error("multigrid gave up")
				}
				for j, p := range fast.known[:fast.count] {
					if miss := math.Abs(p.value.Log() - sure.known[j].value.Log()); !(miss <= p.err+sure.known[j].err) {
						t.Errorf("eigenvalue %d is off by %.1e, with an estimate of %.1e", j+1, miss, p.err)
					}
				}
			})
		}
	}
}

func TestAWallAcrossACubeNeedsNoElimination(t *testing.T) {
	// Crossing the wall is a one-dimensional problem: two halves, joined through one layer.
	const wall = 60
	s := newSolver(t, cube(false, func(x, _, _ int) float64 {
		if x == 11 {
			return -wall
		}
		return 0
	}), 1)
	if err := s.solve(func(preconditioned) error { return nil }); err != nil {
		t.Fatal(err)
	}
	want := math.Exp(-wall) / 12 * (1.0/11 + 1.0/12)
	if got := s.known[0].value.Float64(); s.plan != nil || !(math.Abs(got/want-1) <= 1e-12) {
		t.Errorf("gap %v, want %v with no elimination", got, want)
	}
}

// Two flat wells of five states are joined through one. The barriers lie on both sides of the change
// from float64 to wide numbers.
func TestTwoWellsAtTheEndOfFloat64(t *testing.T) {
	for _, barrier := range []float64{590, 620, 656, 660, 720, 1400} {
		logMass := make([]float64, 11)
		logMass[5] = -barrier
		r, err := Lowest(t.Context(), network.FromLattice(logMass, &network.Lattice{Shape: []int{11}, Periodic: []bool{false}}), 1)
		if err != nil {
			t.Fatal(err)
		}
		if miss := r.Values[1].Div(wide.Exp(-barrier)).Float64()*10 - 1; !(math.Abs(miss) <= r.Errors[1]) {
			t.Errorf("barrier %v: the gap is off by %.1e, with an estimate of %.1e", barrier, miss, r.Errors[1])
		}
		for i, psi := range r.Modes[1].Psi {
			if phi := psi.Div(r.Modes[0].Psi[i]).Float64(); !(math.Abs(phi-float64(cmp.Compare(i, 5))) <= 1e-10) {
				t.Errorf("barrier %v: φ(%d) = %v", barrier, i, phi)
			}
		}
	}
}

// unresolving has a dense spectrum, with no gap at its top.
type unresolving struct{ inverse }

func (unresolving) apply(dst, src [][]float64) {
	for i, v := range src[0] {
		dst[0][i] = v * (1 - math.Pow(float64(i)/float64(len(src[0])), 8))
	}
}

func TestNoConvergenceIsAnError(t *testing.T) {
	l := &network.Lattice{Shape: []int{400}, Periodic: []bool{false}}
	s := newSolver(t, network.FromLattice(make([]float64, 400), l), 1)
	s.op = &unresolving{inverse{scale: wide.From(1)}}
	s.lastResort = true
	if err := s.byLanczos(); !errors.Is(err, ErrNotConverged) || len(s.known) > 0 {
		t.Errorf("error %v, with the values %v", err, s.known)
	}
}

// Three wells of one state, with the barriers 590 and 550, lie beside a separate piece of mass e^-590.
// The second eigenvalue above 0 needs a σ near e^-550, which is that piece's only way to the ground.
func TestALightPieceBesideDeepWells(t *testing.T) {
	l := &network.Lattice{Shape: []int{8}, Periodic: []bool{false}}
	logMass := []float64{0, -590, 0, -550, 0, math.Inf(-1), -590, -590}
	l.Cells, logMass = network.Support(logMass)
	r, err := Lowest(t.Context(), network.FromLattice(logMass, l), 3)
	if err != nil {
		t.Fatal(err)
	}
	// A barrier b has the conductance e^-b/4, and joins masses of 1 and 2, or of 1 and 1.
	for j, want := range map[int]float64{2: -590 + math.Log(1.5/4), 3: -550 + math.Log(2.0/4)} {
		if got := r.Values[j].Log(); !(math.Abs(got-want) <= 1e-12) {
			t.Errorf("eigenvalue %d is exp(%v), want exp(%v)", j, got, want)
		}
	}
}
