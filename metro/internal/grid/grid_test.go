package grid

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"metrolab/metro/internal/density"
	"metrolab/metro/realfunc"
)

// logUniform is spread evenly over the orders of magnitude from lo to hi.
func logUniform(rng *rand.Rand, lo, hi float64) float64 { return lo * math.Pow(hi/lo, rng.Float64()) }

func TestCentresAndEdgesAreCorrectlyRounded(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 1))
	for trial := range 60 {
		// Half of the boxes are written as decimals, and half are computed.
		unit := int64(math.Pow10(rng.IntN(9)))
		lo := big.NewRat(rng.Int64N(200)-100, unit)
		hi := new(big.Rat).Add(lo, big.NewRat(1+rng.Int64N(200), unit))
		if trial%2 == 0 {
			size := logUniform(rng, 1e-200, 1e200)
			lo.SetFloat64(-size * rng.Float64())
			hi.SetFloat64(size * rng.Float64())
		}
		at := func(k, of int) float64 {
			x := new(big.Rat).Sub(hi, lo)
			v, _ := x.Mul(x, big.NewRat(int64(k), int64(of))).Add(x, lo).Float64()
			return v
		}
		n := int(logUniform(rng, 1, 6000))
		g := New([]float64{at(0, 1)}, []float64{at(1, 1)}, []int{n})
		for i, x := range g[0].Centres() {
			edge := at(i, n)
			if want := at(2*i+1, 2*n); x != want || g.Point(i)[0] != want {
				t.Fatalf("trial %d: centre %d is %v, want %v", trial, i, x, want)
			}
			if g[0].cell(edge) != i || i > 0 && g[0].cell(math.Nextafter(edge, math.Inf(-1))) != i-1 {
				t.Fatalf("trial %d: cell %d does not begin at %v", trial, i, edge)
			}
		}
	}
}

func TestCellsAreNumberedWithTheLastAxisFastest(t *testing.T) {
	f, _ := realfunc.Of(func(x, y float64) float64 { return 10*x + y })
	target := density.New(f, density.Log, 1)
	target.Bounds = []float64{0, 2, 0, 6}
	v, err := Evaluate(t.Context(), &target, []int{2, 3})
	if err != nil || !slices.Equal(v.LogMass, []float64{6, 8, 10, 16, 18, 20}) {
		t.Fatal(v, err)
	}
	for cell := range v.LogMass {
		if got, err := v.Grid.Locate(v.Grid.Point(cell)); got != cell || err != nil {
			t.Errorf("the centre of cell %d is in cell %d, with the error %v", cell, got, err)
		}
	}
	for _, x := range [][]float64{{1}, {1, 6.1}, {math.NaN(), 1}} {
		if _, err := v.Grid.Locate(x); err == nil {
			t.Errorf("%v is in the grid", x)
		}
	}
}
