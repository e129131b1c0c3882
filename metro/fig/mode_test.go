package fig

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"metrolab/metro"
	"metrolab/metro/fig/internal/colormap"
)

func spectrum(t testing.TB, n, modes int, target metro.Target) *metro.Spectrum {
	t.Helper()
	c, err := metro.Grid(t.Context(), n, target)
	if err != nil {
		t.Fatal(err)
	}
	s, err := metro.Eigen(t.Context(), c, modes)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestModeOnALine(t *testing.T) {
	s := spectrum(t, 50, 2, metro.Density(func(float64) float64 { return 1 }).On(3, 5))
	f := Mode(s, 2)
	if want := "φ₂, λ₂ = 0.007885"; f.Plot().Title.Text != want { // 2 sin²(π/50)
		t.Errorf("title %q, want %q", f.Plot().Title.Text, want)
	}
	p, sign := look(t, f), math.Copysign(1, s.Mode(2)[0])
	for _, x := range []float64{3.2, 4, 4.7} {
		if !blue(p.at(x, sign*math.Sqrt2*math.Cos(math.Pi*(x-3)))) {
			t.Errorf("the curve misses the cosine at %v", x)
		}
	}
	for j, want := range map[int]string{-1: "choose from 0 to 2", 3: "no mode 3; ask Eigen for more"} {
		if err := Mode(s, j).Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("mode %d: error %v, want one with %q", j, err, want)
		}
	}
}

func TestModeOnARectangleWithAHole(t *testing.T) {
	const n = 12
	s := spectrum(t, n, 6, metro.Density(func(x, y float64) float64 {
		if x < 0.5 && y > 0.75 {
			return 0
		}
		return 1 + x
	}).On(0, 2, 0, 1))
	f := Mode(s, 1)
	p := look(t, f)
	for state, phi := range s.Mode(1) {
		x, y := s.Chain.Centres(0)[state/n], s.Chain.Centres(1)[state%n]
		if got, want := p.at(x, y), colormap.Diverging().At(0.5+phi/f.bar.Hi/2); got != want {
			t.Errorf("at (%v, %v), where φ = %v, the colour is %v, want %v", x, y, phi, got, want)
		}
	}
	if size := p.area.Size(); p.at(0.1, 0.9) != colormap.Missing || math.Abs(float64(size.X/size.Y)-2) > 0.005 {
		t.Errorf("the hole is %v and the data area %v", p.at(0.1, 0.9), size)
	}

	all := Modes(s)
	if _, err := all.PNG(); err != nil || len(all.panels) != 6 {
		t.Fatalf("%d panels, error %v", len(all.panels), err)
	}
	for i, panel := range all.panels {
		if want := Mode(s, i+1).String(); panel.String() != want {
			t.Errorf("panel %d is %q, want %q", i, panel, want)
		}
	}
}

func TestModeOnACubeShowsWhereItVaries(t *testing.T) {
	// The bottleneck is across z, so the first mode depends on z alone.
	s := spectrum(t, 6, 1, metro.LogDensity(func(_, _, z float64) float64 { return 8 * math.Abs(z-0.5) }).On(0, 1))
	slices := Mode(s, 1)
	if len(slices.panels) != 3 {
		t.Fatal(slices)
	}
	for i, f := range []*Figure{slices.Panel(1), slices.Panel(2), Modes(s)} {
		p := look(t, f)
		if low, high := p.at(0.3, 0.1), p.at(0.3, 0.9); f.Plot().Y.Label.Text != "z" || blue(low) == blue(high) || red(low) == red(high) {
			t.Errorf("view %d has %v below and %v above: %v", i, low, high, f)
		}
	}
}

func TestModeThatIsHugeInTheTailsKeepsItsShape(t *testing.T) {
	// The third Hermite function has its humps at ±0.8, and exceeds 100 at the ends.
	s := spectrum(t, 400, 3, metro.LogDensity(func(x float64) float64 { return -x * x / 2 }).On(-10, 10))
	f := Mode(s, 3)
	if y := look(t, f).plot.Y; y.Max > 10 || y.Max < 3 || !strings.Contains(f.String(), "φ₃ (clipped)") {
		t.Errorf("y runs to %v in %v", y.Max, f)
	}
}

func TestModeThatIsASpikeIsWeighted(t *testing.T) {
	for _, slope := range []float64{100, 3000} { // at the steeper one φ overflows
		f := Mode(spectrum(t, 100, 1, metro.LogDensity(func(x float64) float64 { return -slope * x }).On(0, 1)), 1)
		if y := look(t, f).plot.Y; y.Max > 1 || y.Min < -1 || !strings.HasPrefix(f.String(), "√π·φ₁") {
			t.Errorf("y runs from %v to %v in %v", y.Min, y.Max, f)
		}
	}
}

func TestModeOffAGridIsDrawnByState(t *testing.T) {
	c, err := metro.FromMatrix(t.Context(), mat.NewDense(3, 3, []float64{0.5, 0.5, 0, 0.5, 0, 0.5, 0, 0.5, 0.5}))
	if err != nil {
		t.Fatal(err)
	}
	s, err := metro.Eigen(t.Context(), c, 1)
	if err != nil {
		t.Fatal(err)
	}
	f, end := Modes(s), math.Copysign(math.Sqrt(1.5), s.Mode(1)[0])
	if p := look(t, f); !blue(p.at(0, end)) || !blue(p.at(1, 0)) || !blue(p.at(2, -end)) || f.Plot().X.Label.Text != "state" {
		t.Error(f)
	}
}
