package stream

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

func TestGeneratorIsXoshiro256PlusPlus(t *testing.T) {
	s := Stream{1, 2, 3, 4}
	for i, want := range []uint64{41943041, 58720359, 3588806011781223, 3591011842654386, 9228616714210784205} {
		if got := s.Uint64(); got != want {
			t.Errorf("output %d is %d, want %d", i, got, want)
		}
	}
}

func TestTheTopLayersHaveTheAreaOfTheRest(t *testing.T) {
	for _, z := range []*ziggurat{&normal, &exponential} {
		area := func(i int) float64 { return z.width[i] * (z.height[i+1] - z.height[i]) }
		if math.Abs(area(layers-1)/area(0)-1) > 1e-9 {
			t.Errorf("areas %v and %v", area(layers-1), area(0))
		}
	}
}

func TestVariatesFollowTheirLaws(t *testing.T) {
	edges := []float64{0, 1e-5, 3e-5, 1e-4, 3e-4, 1e-3}
	for i := 1; i < 200; i++ {
		edges = append(edges, float64(i)/200)
	}
	edges = append(edges, 1-1e-3, 1-3e-4, 1-1e-4, 1-3e-5, 1-1e-5, 1)
	s, values := New(1, Chain, 0), make([]float64, 4_000_000)
	for _, c := range []struct {
		name string
		fill func([]float64)
		cdf  func(float64) float64
	}{
		{"normal", s.Normals, distuv.UnitNormal.CDF},
		{"exponential", s.Exponentials, distuv.Exponential{Rate: 1}.CDF},
		{"uniform", s.Uniforms, distuv.Uniform{Min: -1, Max: 1}.CDF},
	} {
		c.fill(values)
		counts, chi2 := make([]float64, len(edges)-1), 0.0
		for _, v := range values {
			i, _ := slices.BinarySearch(edges, c.cdf(v))
			counts[i-1]++
		}
		for i, n := range counts {
			want := (edges[i+1] - edges[i]) * float64(len(values))
			chi2 += (n - want) * (n - want) / want
		}
		if p := (distuv.ChiSquared{K: float64(len(counts) - 1)}).Survival(chi2); p < 1e-3 {
			t.Errorf("%s: χ² = %.0f in %d bins, p = %g", c.name, chi2, len(counts), p)
		}
	}
}

func TestExponentialsAreThoseDrawnSingly(t *testing.T) {
	s, twin, values := New(2, Chain, 0), New(2, Chain, 0), make([]float64, 20_000)
	s.Exponentials(values)
	for i, v := range values {
		if want := twin.Exponential(); v != want {
			t.Fatalf("number %d is %v, want %v", i, v, want)
		}
	}
}

func TestIntervalsAreOpen(t *testing.T) {
	if unit(0) <= 0 || unit(math.MaxUint64) >= 1 || signed(1<<63) <= -1 || signed(1<<63) != -signed(1<<63-1) {
		t.Error("an end of an interval can be drawn, or the two ends differ")
	}
}
