package fig

import (
	"math"
	"strings"
	"testing"

	"metrolab/metro"
)

// On this slope every eigenvalue but 0 is 1/2 to within rounding.
func TestLadderSaysWhenAMultiplicityIsALowerBound(t *testing.T) {
	s := spectrum(t, 1000, 1, metro.LogDensity(func(x float64) float64 { return -100 * x }).On(0, 1000))
	if got := Ladder(s, 1).Plot().Title.Text; !strings.Contains(got, "at least") {
		t.Error(got)
	}
}

func TestConvergenceDrawsDistancesThatAreTooSmallToKnow(t *testing.T) {
	c := spectrum(t, 4, 1, flatSquare).Chain
	r, err := metro.ConvergeAt(t.Context(), c, []float64{1, 10, 100, 1000, 1e4}, metro.Dynamics{})
	if err != nil || !math.IsNaN(r.TV[4]) {
		t.Fatal(r, err)
	}
	f := Convergence(r)
	if look(t, f.Panel(1)); f.Panel(0).series[0].y[4] != 0 {
		t.Errorf("the total variation is drawn at %v", f.Panel(0).series[0].y)
	}
}

func TestConvergenceDrawsTheDistanceThatWasAskedFor(t *testing.T) {
	c := spectrum(t, 4, 1, flatSquare).Chain
	r, err := metro.Converge(t.Context(), c, metro.Dynamics{Distance: metro.Sup})
	if err != nil {
		t.Fatal(err)
	}
	f := Convergence(r)
	// At the time 0 the greatest density is 16, and so is 1/π*.
	if look(t, f); math.Abs(f.series[0].y[0]-15) > 1e-12 || math.Abs(f.series[1].y[0]-16) > 1e-12 || !strings.HasPrefix(f.Plot().Title.Text, "Sup distance") {
		t.Errorf("%s starts at %v under %v", f.Plot().Title.Text, f.series[0].y[0], f.series[1].y[0])
	}
}
