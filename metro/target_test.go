package metro_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"metrolab/metro"
)

// wantErrorWith fails unless the text of err has all the parts.
func wantErrorWith(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("error %v, want one with %q", err, part)
		}
	}
}

func TestTargetForms(t *testing.T) {
	type named func(x, y float64) float64
	for _, test := range []struct {
		target metro.Target
		dim    int
		want   float64
		text   string
	}{
		{metro.Boltzmann(func(x float64) float64 { return x }, 0.5), 1, -2, "1-D energy at kT = 0.5"},
		{metro.Density(func(x, y float64) float64 { return x + y }).On(0, 3), 2, math.Log(3), "2-D density on [0, 3] x [0, 3]"},
		{metro.LogDensity(named(func(x, y float64) float64 { return x - y })), 2, -1, "2-D log density"},
		{metro.LogDensity(func(x, y, z float64) float64 { return x + 10*y + 100*z }), 3, 321, "3-D log density"},
		{metro.LogDensity(func(x []float64) float64 { return x[3] }).InDim(4), 4, 4, "4-D log density"},
		{metro.Density(func([]float64) float64 { return 0 }).On(0, 1, 2, 3), 2, math.Inf(-1), "2-D density on [0, 1] x [2, 3]"},
	} {
		target := test.target
		if target.Dim() != test.dim || target.String() != test.text {
			t.Fatalf("%v has dimension %d, want %s", target, target.Dim(), test.text)
		}
		x := []float64{1, 2, 3, 4}[:test.dim]
		var got float64
		if allocs := testing.AllocsPerRun(5, func() { got, _ = target.LogAt(x) }); got != test.want || allocs != 0 {
			t.Errorf("%v: LogAt = %v with %v allocations, want %v with none", target, got, allocs, test.want)
		}
	}
}

func TestTargetCopies(t *testing.T) {
	free := metro.Density(func(x, y float64) float64 { return 1 })
	boxed := free.On(0, 1, -2, 2).Periodic(1)
	lo, hi := boxed.Box()
	if !slices.Equal(lo, []float64{0, -2}) || !slices.Equal(hi, []float64{1, 2}) || boxed.IsPeriodic(0) || !boxed.IsPeriodic(1) {
		t.Errorf("box %v to %v", lo, hi)
	}
	if lo, _ := free.Box(); lo != nil || free.IsPeriodic(1) {
		t.Error("On or Periodic changed its receiver")
	}
}

func TestTargetMistakes(t *testing.T) {
	line, anyDim := metro.Density(math.Exp), metro.Density(func([]float64) float64 { return 1 })
	for want, target := range map[string]metro.Target{
		"kT is -1":            metro.Boltzmann(math.Abs, -1).On(0, 1),
		"kT is NaN":           metro.Boltzmann(math.Abs, math.NaN()),
		"nil function":        metro.Density[func(float64) float64](nil),
		"target is empty":     {},
		"[1, 1]":              line.On(1, 1),
		"[0, NaN]":            line.On(0, math.NaN()),
		"3 bounds":            line.On(0, 1, 2),
		"2 pairs":             line.On(0, 1, 0, 1),
		"InDim(2)":            line.InDim(2),
		"InDim(0)":            anyDim.InDim(0),
		"has no dimension":    anyDim.On(0, 1),
		"names axis 1":        line.On(0, 1).Periodic(1),
		"needs finite bounds": line.Periodic(),
	} {
		wantErrorWith(t, target.Err(), want)
		_, err := metro.Grid(t.Context(), 4, target)
		wantErrorWith(t, err, want)
	}
}
