package binning

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/fig/internal/scale"
)

// generate returns value(0), ..., value(n-1).
func generate(n int, value func(k float64) float64) []float64 {
	values := make([]float64, n)
	for k := range values {
		values[k] = value(float64(k))
	}
	return values
}

func TestContinuousValuesGetEqualBins(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for name, draw := range map[string]func(float64) float64{
		"normal":       func(float64) float64 { return rng.NormFloat64() },
		"Lévy":         func(float64) float64 { return math.Pow(rng.NormFloat64(), -2) },
		"narrow wells": func(float64) float64 { return float64(rng.IntN(5)) + 0.001*rng.NormFloat64() },
		"uniform":      func(float64) float64 { return rng.Float64() },
		"mostly zero":  func(float64) float64 { return max(rng.NormFloat64()-2.5, 0) },
	} {
		for _, n := range []int{3, 30, 30_000} {
			v := NewVariable(generate(n, draw))
			if b := v.Divide(false, nil, 0, 80); v.All.Hi > 0 && (v.lattice.spacing > 0 || math.Abs(b.Width(0)/b.Width(b.Len()-1)-1) > 1e-9) {
				t.Errorf("%d %s values got the edges %v", n, name, b.Edges)
			}
		}
	}
}

func TestLatticesAreFound(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for name, c := range map[string]struct{ origin, spacing, noise float64 }{
		"whole": {-7, 1, 0}, "thirds": {0.1, 1.0 / 3, 0}, "scattered": {5, 2, 0.02}, "overlapping": {0.3, 0.5, 0.25},
	} {
		level := func(k float64) float64 { return c.origin + c.spacing*k }
		l := NewVariable(generate(20_200, func(k float64) float64 { return level(math.Mod(k, 101) + c.noise*rng.NormFloat64()) })).lattice
		for _, k := range []float64{5, 50, 95} {
			if off := l.at(l.index(level(k))) - level(k); !(math.Abs(off) <= (c.noise/2+1e-9)*c.spacing && math.Abs(l.spacing/c.spacing-1) < 0.01) {
				t.Errorf("%s: %+v misses level %v by %v", name, l, k, off)
			}
		}
	}
}

func TestEdgesLieMidwayBetweenUnevenLevels(t *testing.T) {
	b := NewVariable(generate(5000, func(k float64) float64 { return math.Sqrt(math.Mod(k, 100) + 100) })).Divide(false, nil, 0, 80)
	for _, edge := range b.Edges[1:b.Len()] {
		if below := math.Floor(edge * edge); math.Abs(2*edge-math.Sqrt(below)-math.Sqrt(below+1)) > 1e-12 {
			t.Errorf("the edge %v is not midway between two square roots", edge)
		}
	}
}

func TestDivideFollowsTheAxis(t *testing.T) {
	v := NewVariable(generate(1001, func(k float64) float64 { return math.Pow(10, k/250) }))
	if b := v.Divide(true, nil, 4, 80); !floats.EqualApprox(b.Edges, []float64{1, 10, 100, 1000, 1e4}, 1e-12) || math.Abs(b.Centre(0)-math.Sqrt(10)) > 1e-12 {
		t.Errorf("logarithmic edges %v", b.Edges)
	}
	if b := v.Divide(false, &scale.Extent{Lo: -5, Hi: 9}, 2, 80); !slices.Equal(b.Edges, []float64{1, 5, 9}) || b.Density(0, 3, 6) != 0.125 {
		t.Errorf("limited edges %v", b.Edges)
	}
}

func TestFindAgreesWithALinearSearch(t *testing.T) {
	for _, edges := range [][]float64{{0, 1, 2, 3, 4}, {0, 0.25, 0.5, 3.75, 4}} {
		b := NewBins(edges, false, 0)
		for v := -1.0; v <= 5; v += 0.125 {
			want := -1
			for i, edge := range edges[:4] {
				if v >= edge && v <= 4 {
					want = i
				}
			}
			if got := b.Find(v); got != want {
				t.Errorf("%v is in bin %d of %v, want %d", v, got, edges, want)
			}
		}
	}
}
