package eigen

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"metrolab/metro/internal/multigrid"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/wide"
)

// box returns the chain of an energy on the unit cube of some dimension, at the inverse temperature beta.
func box(dim, side int, beta float64, energy func(x []float64) float64) *network.Network {
	l := &network.Lattice{Shape: slices.Repeat([]int{side}, dim), Periodic: make([]bool, dim)}
	logMass, x := make([]float64, l.Size()), make([]float64, dim)
	l.Each(func(state int32, index []int) {
		for axis, i := range index {
			x[axis] = (float64(i) + 0.5) / float64(side)
		}
		logMass[state] = -beta * energy(x)
	})
	_, logMass = network.Support(logMass)
	return network.FromLattice(logMass, l)
}

func doubleWell(x []float64) float64 {
	t := x[0] - 0.5
	energy := (16*t*t - 1) * (16*t*t - 1)
	for _, v := range x[1:] {
		energy += 4 * (v - 0.5 - t/2) * (v - 0.5 - t/2)
	}
	return energy
}

// eggBox has count wells along each axis, which a tilt makes unequal.
func eggBox(count, tilt float64) func(x []float64) float64 {
	return func(x []float64) (energy float64) {
		for axis, v := range x {
			energy += math.Cos(2*math.Pi*count*v)/2 + tilt*v*float64(axis+1)
		}
		return energy
	}
}

// spins returns the single-flip chain of the Ising model on a torus, in a field.
func spins(rows, cols int, temperature, field float64) *network.Network {
	n := rows * cols
	logMass := make([]float64, 1<<n)
	var edges []network.Edge
	for state := range logMass {
		energy := field * float64(bits.OnesCount(uint(state)))
		for i := range n {
			for _, j := range []int{(i + cols) % n, i - i%cols + (i+1)%cols} {
				energy += 2 * float64((state>>i^state>>j)&1)
			}
			if state>>i&1 == 0 {
				edges = append(edges, network.Edge{A: int32(state), B: int32(state | 1<<i), LogSpeed: -math.Log(float64(n))})
			}
		}
		logMass[state] = -energy / temperature
	}
	_, logMass = network.Support(logMass)
	return network.FromEdges(logMass, edges)
}

// shuffles returns the walk on the permutations of n letters that swaps two at most reach places apart.
// A permutation has the log mass -beta times its number of inversions.
func shuffles(n, reach int, beta float64) *network.Network {
	first := "abcdefghij"[:n]
	all, number := []string{first}, map[string]int32{first: 0}
	var logMass []float64
	var edges []network.Edge
	for at := 0; at < len(all); at++ {
		inversions := 0
		for i := range n {
			for j := i + 1; j < n; j++ {
				next := []byte(all[at])
				if next[i] > next[j] {
					inversions++
				}
				if next[i], next[j] = next[j], next[i]; j-i > reach {
					continue
				}
				to, known := number[string(next)]
				if !known {
					to, number[string(next)], all = int32(len(all)), int32(len(all)), append(all, string(next))
				}
				if int32(at) < to {
					edges = append(edges, network.Edge{A: int32(at), B: to, LogSpeed: -math.Log(float64(reach*n - reach*(reach+1)/2))})
				}
			}
		}
		logMass = append(logMass, -beta*float64(inversions))
	}
	return network.FromEdges(logMass, edges)
}

var coldChains = flag.Int("cold", 6, "the number of cold chains of each family")

func TestReductionAgreesWithElimination(t *testing.T) {
	between := func(rng *rand.Rand, lo, hi float64) float64 { return lo * math.Pow(hi/lo, rng.Float64()) }
	grid := func(rng *rand.Rand, beta float64, energy func([]float64) float64) *network.Network {
		if rng.IntN(3) == 0 {
			return box(3, 10+rng.IntN(4), beta, energy)
		}
		return box(2, 30+rng.IntN(40), beta, energy)
	}
	for name, family := range map[string]func(rng *rand.Rand) *network.Network{
		"double well": func(rng *rand.Rand) *network.Network { return grid(rng, between(rng, 20, 2000), doubleWell) },
		"tilted wells": func(rng *rand.Rand) *network.Network {
			return grid(rng, between(rng, 25, 1000), eggBox(float64(2+rng.IntN(2)), 0.1*rng.Float64()))
		},
		"nearly repeated": func(rng *rand.Rand) *network.Network {
			return grid(rng, between(rng, 25, 200), eggBox(float64(2+rng.IntN(2)), between(rng, 1e-13, 1e-6)))
		},
		"rough": func(rng *rand.Rand) *network.Network {
			return grid(rng, between(rng, 30, 1000), func([]float64) float64 { return rng.Float64() })
		},
		"terraces": func(rng *rand.Rand) *network.Network {
			wells := eggBox(3, 0.05)
			return grid(rng, between(rng, 40, 300), func(x []float64) float64 { return math.Round(4*wells(x)) / 4 })
		},
		"spins": func(rng *rand.Rand) *network.Network { return spins(3, 3, between(rng, 0.02, 0.4), rng.Float64()/2) },
		"slow edges": func(rng *rand.Rand) *network.Network {
			logMass, depth := make([]float64, 900), between(rng, 20, 200)
			var edges []network.Edge
			for i := range int32(len(logMass)) {
				logMass[i] = -depth * rng.Float64()
				for _, j := range []int32{i - 1, i - 30} {
					if j >= 0 {
						edges = append(edges, network.Edge{A: j, B: i, LogSpeed: -2 - depth*rng.Float64()*rng.Float64()})
					}
				}
			}
			_, logMass = network.Support(logMass)
			return network.FromEdges(logMass, edges)
		},
	} {
		for seed := range *coldChains {
			t.Run(fmt.Sprintf("%s/%d", name, seed), func(t *testing.T) {
				g := family(rand.New(rand.NewPCG(uint64(seed), 2)))
				fast, sure := newSolver(t, g, 1), newSolver(t, g, 1)
				if err := errors.Join(fast.byReduction(), sure.useInverse(wide.Float{}), sure.byLanczos()); err != nil {
					t.Fatal(err)
				}
				if miss := math.Abs(fast.known[0].value.Div(sure.known[0].value).Float64() - 1); !(miss <= fast.known[0].err) {
					t.Errorf("the gap exp(%.1f) is off by %.1e", sure.known[0].value.Log(), miss)
				}
			})
		}
	}
}

// The strongest edge of a long tunnel overstates its conductance by its length. Here that hides the slowest mode
// behind a faster one, in a part of the chain that would be left out or contracted.
func TestReductionDoesNotMissALongTunnel(t *testing.T) {
	tunnel := func(logMass float64) []float64 { return slices.Repeat([]float64{logMass}, 5000) }
	for name, logMass := range map[string][]float64{
		"in the heights": slices.Concat([]float64{0, -40, 0}, tunnel(-200), []float64{-168}),
		"in a floor":     slices.Concat([]float64{0}, tunnel(-33), []float64{0, -150, -110}),
	} {
		g := network.FromLattice(logMass, &network.Lattice{Shape: []int{len(logMass)}, Periodic: []bool{false}})
		s, want := newSolver(t, g, 1), lowest(t, g, 1).Values[1].Log()
		if err := s.byReduction(); err != nil && !yields(err) {
			t.Errorf("%s: %v", name, err)
		} else if err == nil && !(math.Abs(s.known[0].value.Log()-want) <= 1e-11) {
			t.Errorf("%s: the gap is exp(%v), want exp(%v)", name, s.known[0].value.Log(), want)
		}
	}
}

func TestAWarmChainIsNotReduced(t *testing.T) {
	if err := newSolver(t, box(2, 30, 3, doubleWell), 1).byReduction(); !errors.Is(err, multigrid.ErrUnsuited) {
		t.Errorf("got the error %v", err)
	}
}

// Eliminating any of these would take from seconds to many minutes.
func TestLargeChainsNeedNoElimination(t *testing.T) {
	bowl := func(x []float64) (energy float64) {
		for _, v := range x {
			energy += (v - 0.4) * (v - 0.4)
		}
		return energy
	}
	onALine := func(beta float64, energy func([]float64) float64) float64 {
		return lowest(t, box(1, 30, beta, energy), 1).Values[1].Log() - math.Log(3) // the energy is a sum over the three axes
	}
	for name, c := range map[string]struct {
		net               *network.Network
		logGap, tolerance float64
	}{
		"27 wells":  {box(3, 30, 300, eggBox(3, 0.02)), min(onALine(300, eggBox(3, 0.02)), onALine(300, eggBox(3, 0.04)), onALine(300, eggBox(3, 0.06))), 1e-11},
		"cold bowl": {box(3, 30, 2000, bowl), onALine(2000, bowl), 1e-11},
		// Lanczos on the functions that are odd under a flip of all spins, with a Dirichlet quotient, gives this.
		"Ising":                   {spins(4, 4, 0.8, 0), math.Log(4.006186e-11), 1e-6},
		"transpositions":          {shuffles(7, 6, 0), math.Log(2.0 / 6), 1e-11},
		"adjacent transpositions": {shuffles(8, 1, 0), math.Log((2 - 2*math.Cos(math.Pi/8)) / 7), 1e-11},
		// The gap of the biased shuffle is that of one particle on a line.
		"cold shuffle": {shuffles(8, 1, 30), math.Log((1 + math.Exp(-30) - 2*math.Exp(-15)*math.Cos(math.Pi/8)) / 7), 1e-11},
	} {
		s := newSolver(t, c.net, 1)
		if err := s.withoutElimination(func(preconditioned) error { return nil }); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := s.known[0].value.Log(); !(math.Abs(got-c.logGap) <= c.tolerance) {
			t.Errorf("%s: the gap is exp(%v), want exp(%v)", name, got, c.logGap)
		}
	}
}

// The gap of random transpositions of n letters is 2/(n - 1), and has (n - 1)² copies.
func TestEveryCopyOnAGroup(t *testing.T) {
	g := shuffles(6, 5, 0)
	s := newSolver(t, g, 1)
	s.wantVectors = true
	if err := s.withoutElimination(func(preconditioned) error { return nil }); err != nil {
		t.Fatal(err)
	}
	if len(s.known) != 25 || slices.ContainsFunc(s.known, func(p pair) bool { return !(math.Abs(p.value.Float64()/0.4-1) <= p.err) }) {
		t.Errorf("found %d eigenvalues, from %v", len(s.known), s.known[0].value.Float64())
	}
}

func TestALongEliminationSaysSoAtItsStart(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var first string
	ctx = progress.With(ctx, func(stage string, fraction float64) {
		if strings.HasPrefix(stage, "eliminating") && first == "" {
			first = fmt.Sprint(stage, " at ", fraction)
			stop()
		}
	})
	_, err := Lowest(ctx, box(3, 64, 1000, doubleWell), 1)
	if err != nil && first == "" && strings.Contains(err.Error(), "of memory") {
		t.Skip(err)
	}
	if !errors.Is(err, context.Canceled) || !strings.HasSuffix(first, " minutes at 0") {
		t.Errorf("the first report is %q, and the error %v", first, err)
	}
}

func TestTailsWithNoPreconditioner(t *testing.T) {
	const k = 3
	g := shuffles(6, 5, 3)
	s, want := newSolver(t, g, k), lowest(t, g, k)
	s.wantVectors = true
	matrix := s.newPlain()
	if err := s.byDavidson(matrix, plainLimits); err != nil {
		t.Fatal(err)
	}
	modes, err := s.modes(s.zeroModes(g, 1), matrix)
	if err != nil {
		t.Fatal(err)
	}
	for j, mode := range modes {
		var miss float64
		root := modes[0].Psi
		for i, v := range mode.Psi {
			miss = max(miss, v.Sub(want.Modes[j].Psi[i]).Div(root[i].Mul(peakOf(mode.Psi, root))).Abs().Float64())
		}
		if !(miss <= 1e-7) {
			t.Errorf("mode %d is off by %.1e of its peak", j, miss)
		}
	}
}
