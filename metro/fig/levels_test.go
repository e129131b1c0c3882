package fig

import (
	"math"
	"slices"
	"strings"
	"testing"

	"metrolab/metro"
)

func followLevels(t *testing.T, values []float64, logF func(a, x, y float64) float64) *metro.Branches {
	t.Helper()
	b, err := metro.Levels(t.Context(), values, 2, func(a float64) *metro.Chain {
		return spectrum(t, 10, 0, metro.LogDensity(func(x, y float64) float64 { return logF(a, x, y) }).On(-1, 1)).Chain
	})
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestLevelsKeepTheirColoursThroughACrossing(t *testing.T) {
	b := followLevels(t, []float64{2, 3, 5, 6}, func(a, x, y float64) float64 { return -a*x*x - 4*y*y })
	p := look(t, Levels(b))
	for _, i := range []int{1, 2} {
		if a := b.Values[i]; !blue(p.at(a, b.Branch(1)[i])) || !red(p.at(a, b.Branch(2)[i])) {
			t.Errorf("at %v the branches are %v and %v", a, p.at(a, b.Branch(1)[i]), p.at(a, b.Branch(2)[i]))
		}
	}
}

func TestLevelsJoinTheValuesFromLeftToRight(t *testing.T) {
	b := followLevels(t, []float64{3, 1, 6}, func(a, x, y float64) float64 { return -a*x*x - 4*y*y })
	s, logs := Levels(b).series[0], b.LogBranch(1)
	if want := []float64{math.Exp(logs[1]), math.Exp(logs[0]), math.Exp(logs[2])}; !slices.Equal(s.x, []float64{1, 3, 6}) || !slices.Equal(s.y, want) {
		t.Errorf("the line joins %v and %v, want %v", s.x, s.y, want)
	}
}

func TestLevelsSuitTheAxisToTheEigenvalues(t *testing.T) {
	wall := func(a, x, _ float64) float64 {
		if math.Abs(x) > 0.2 {
			return 0
		}
		return -a
	}
	if f := Levels(followLevels(t, []float64{1, 20}, wall)); look(t, f) != nil && !f.y.log {
		t.Error(f)
	}
	if f := Levels(followLevels(t, []float64{900, 1000}, wall)); look(t, f) != nil && f.series[0].y[1] > -430 {
		t.Error(f)
	}
	// The chain falls into pieces, and a logarithmic axis would lose the 0.
	cut := func(a, x, y float64) float64 { return wall(-math.Log(a), x, y) }
	if f := Levels(followLevels(t, []float64{1, 1e-4, 0}, cut)); look(t, f) != nil && (f.y.log || f.series[0].y[0] != 0) {
		t.Error(f)
	}
}

func TestLevelsShowCopiesAndSingleValues(t *testing.T) {
	round := func(a, x, y float64) float64 { return -a * (x*x + y*y) }
	if f := Levels(followLevels(t, []float64{1, 2}, round)); len(f.series) != 1 || f.series[0].name != "branches 1, 2" {
		t.Error(f)
	}
	nearly := func(a, x, y float64) float64 { return round(a, x, 1.0001*y) }
	if f := Levels(followLevels(t, []float64{1, 2}, nearly)); f.series[0].dashed || !f.series[1].dashed {
		t.Error("the second branch hides the first")
	}
	if f := Levels(followLevels(t, []float64{1}, round)); look(t, f) != nil && !strings.Contains(f.String(), "scatter") {
		t.Error(f)
	}
	for _, b := range []*metro.Branches{nil, {}} {
		if err := Levels(b).Err(); err == nil || !strings.Contains(err.Error(), "compute them with Levels") {
			t.Error(err)
		}
	}
}
