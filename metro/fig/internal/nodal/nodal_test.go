package nodal

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro"
)

var flat = metro.Density(func(float64) float64 { return 1 }).On(0, 1)

func grid(t *testing.T, n int, target metro.Target) *metro.Chain {
	t.Helper()
	c, err := metro.Grid(t.Context(), n, target)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestDomainsJoinAcrossAPeriodicBoundary(t *testing.T) {
	phi := []float64{1, -1, 0, -2, math.NaN(), 3}
	if got, n := Domains(grid(t, 6, flat), phi); n != 4 || !floats.Same(got, []float64{1, -1, 0, -2, math.NaN(), 2}) {
		t.Errorf("a line has %d domains: %v", n, got)
	}
	if got, n := Domains(grid(t, 6, flat.Periodic()), phi); n != 3 || got[5] != got[0] {
		t.Errorf("a ring has %d domains: %v", n, got)
	}
}

func TestDenoiseClearsALineOfSymmetry(t *testing.T) {
	// The first mode of a flat line is √2·cos πx, which vanishes at the middle cell.
	c := grid(t, 9, flat)
	var phi []float64
	for _, x := range c.Centres(0) {
		phi = append(phi, math.Sqrt2*math.Cos(math.Pi*x))
	}
	phi[3], phi[4] = phi[3]+1e-13, 1e-13
	want := slices.Clone(phi)
	want[4] = 0
	if got := Denoise(c, phi); !slices.Equal(got, want) || phi[4] == 0 {
		t.Errorf("%v became %v", phi, got)
	}
}

func TestDenoiseKeepsATinyValueInADeepWell(t *testing.T) {
	// On a line, the first mode has one change of sign (Sturm).
	c := grid(t, 300, metro.LogDensity(func(x float64) float64 { return 50 * (x/2 - 2*(x*x-1)*(x*x-1)) }).On(-1.5, 1.5))
	s, err := metro.Eigen(t.Context(), c, 1)
	if err != nil {
		t.Fatal(err)
	}
	phi := Denoise(c, s.Mode(1))
	if _, n := Domains(c, phi); n != 2 || phi[250] == 0 || math.Abs(phi[250]) > 1e-10 {
		t.Errorf("%d domains, with φ = %v in the deep well", n, phi[250])
	}
}

func TestZerosAreInterpolated(t *testing.T) {
	centres, heights, phi := []float64{0.125, 0.375, 0.625, 0.875}, []float64{0, 4, 0, 8}, []float64{1, -3, -1, -3}
	if x, y := Zeros(grid(t, 4, flat), centres, heights, phi); !slices.Equal(x, []float64{0.1875}) || !slices.Equal(y, []float64{1}) {
		t.Errorf("a line has zeros at %v, %v", x, y)
	}
	if x, y := Zeros(grid(t, 4, flat.Periodic()), centres, heights, phi); !slices.Equal(x, []float64{0.1875, 0.0625}) || !slices.Equal(y, []float64{1, 2}) {
		t.Errorf("a ring has zeros at %v, %v", x, y)
	}
}

func TestDenoiseKeepsAStateThatIsAlmostNeverLeft(t *testing.T) {
	c := grid(t, 2, metro.LogDensity(func(x float64) float64 { return -120 * x }).On(0, 1))
	s, err := metro.Eigen(t.Context(), c, 1)
	if err != nil {
		t.Fatal(err)
	}
	if _, n := Domains(c, Denoise(c, s.Mode(1))); n != 2 {
		t.Errorf("φ = %v has %d domains", s.Mode(1), n)
	}
}
