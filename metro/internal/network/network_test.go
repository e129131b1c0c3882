package network

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// randomLattice returns a grid with about a share of its cells removed, and the log mass of every cell.
func randomLattice(rng *rand.Rand, share float64) (*Network, []float64) {
	l := new(Lattice)
	for range 1 + rng.IntN(3) {
		l.Shape, l.Periodic = append(l.Shape, 1+rng.IntN(4)), append(l.Periodic, rng.IntN(2) == 0)
	}
	cells := make([]float64, l.Size())
	for cell := 1; cell < len(cells); cell++ {
		if cells[cell] = rng.NormFloat64(); rng.Float64() < share {
			cells[cell] = math.Inf(-1)
		}
	}
	var logMass []float64
	l.Cells, logMass = Support(slices.Clone(cells))
	return FromLattice(logMass, l), cells
}

func TestALatticeHasTheRatesOfTheMetropolisRule(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		g, cells := randomLattice(rng, 0.2)
		l, leave := g.Lattice, g.Leave()
		l.Each(func(i int32, index []int) {
			from, missing, total := l.Cells.Member(i), map[int]float64{}, 0.0
			for direction := range 2 * len(index) {
				axis, next := direction/2, slices.Clone(index)
				if next[axis] += 2*(direction%2) - 1; l.Periodic[axis] {
					next[axis] = (next[axis] + l.Shape[axis]) % l.Shape[axis]
				}
				to := 0
				for a, k := range next {
					to = to*l.Shape[a] + k
				}
				if next[axis] >= 0 && next[axis] < l.Shape[axis] && to != from {
					rate := min(1, math.Exp(cells[to]-cells[from])) / float64(2*len(index))
					missing[to], total = missing[to]+rate, total+rate
				}
			}
			for e := g.Start[i]; e < g.Start[i+1]; e++ {
				missing[l.Cells.Member(g.To[e])] -= math.Exp(g.LogRate(i, e))
			}
			missing[from] = total - leave[i]
			for to, rate := range missing {
				if math.Abs(rate) > 1e-14 {
					t.Fatalf("%+v: the rate from cell %d to cell %d is off by %v", l, from, to, rate)
				}
			}
		})
	}
}

func TestEnergyIsTheQuadraticFormOfTheCouplings(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		g, _ := randomLattice(rng, 0.2)
		psi, want := make([]float64, g.Len()), 0.0
		for i := range psi {
			psi[i] = rng.NormFloat64()
		}
		for i, leave := range g.Leave() {
			want += leave * psi[i] * psi[i]
			for e := g.Start[i]; e < g.Start[i+1]; e++ {
				want -= math.Exp(g.LogCoupling(int32(i), e)) * psi[i] * psi[g.To[e]]
			}
		}
		if got, null := g.Energy(psi), g.Energy(g.Root); math.Abs(got-want) > 1e-12 || null > 1e-28 {
			t.Errorf("the energy is %v, want %v, and that of √m is %v", got, want, null)
		}
	}
}

func TestPiecesAreNumberedByTheirFirstStates(t *testing.T) {
	g := FromEdges(make([]float64, 7), []Edge{{A: 6, B: 3}, {A: 1, B: 5}, {A: 0, B: 6}, {A: 4, B: 5}})
	if g.Pieces != 3 || !slices.Equal(g.Piece, []int32{0, 1, 2, 0, 1, 1, 0}) {
		t.Errorf("got %d pieces, %v", g.Pieces, g.Piece)
	}
}

// The wells have the masses 1 and e^-10, and the saddle e^-100, so escape from the lesser has the rate e^-90.
func TestScalesFindTheDepthOfAWell(t *testing.T) {
	g := FromEdges([]float64{0, -100, -10}, []Edge{{A: 0, B: 1}, {A: 1, B: 2}})
	scales, err := g.LogScales(t.Context())
	if err != nil || !floats.EqualApprox(scales, []float64{-90, 0}, 1e-4) {
		t.Errorf("got %v and the error %v", scales, err)
	}
}

func TestLowerWallsLowersWallsAndKeepsTheirOrder(t *testing.T) {
	if LowerWalls([]float64{0, -1e14}) != nil {
		t.Error("masses within range were changed")
	}
	given := []float64{0, -1e300, -5, -1e15 - 2, -1e15, -1e300}
	logMass := slices.Clone(given)
	want := []float64{0, -7 - 2*MaxFall, -5, -7 - MaxFall, -5 - MaxFall, -7 - 2*MaxFall}
	if original := LowerWalls(logMass); !slices.Equal(original, given) || !slices.Equal(logMass, want) {
		t.Errorf("got %v from %v, want %v", logMass, original, want)
	}
}
