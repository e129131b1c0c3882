package fig

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"metrolab/metro"
)

func TestSpotsNameTheStateUnderThem(t *testing.T) {
	s := spectrum(t, 7, 2, metro.Density(func(x, y float64) float64 { return max(x+2*y-0.7, 0) }).On(0, 2, 0, 1))
	c := s.Chain
	phi, psi, pi := s.Mode(2), s.Weighted(2), c.Pi()
	mode := func(state int) string { return fmt.Sprintf("φ₂ = %.4g, ", phi[state]) }
	for _, view := range []struct {
		figure *Figure
		value  func(state int) string
	}{
		{Mode(s, 2), mode}, {ModeView(s, 2, View{Show: NodalDomains}), mode}, {ModeView(s, 2, View{Show: NodalLine, Surface: true}), mode},
		{ModeView(s, 2, View{Show: Weighted}), func(state int) string { return fmt.Sprintf("√π·φ₂ = %.4g, ", psi[state]) }},
		{Stationary(c).Scatter([]float64{1}, []float64{1}), func(int) string { return "" }},
	} {
		screen := show(t, view.figure)
		for state := range c.Len() {
			p, want := c.Point(state), "π = 0"
			if pi[state] > 0 {
				want = fmt.Sprintf("%sπ = %.3g", view.value(state), pi[state])
			}
			if got := screen.At(0, p[0]+0.14, p[1]-0.07); got.State != state || got.Text != want || got.Level != -1 {
				t.Errorf("at %v: %+v, want state %d and %q", p, got, state, want)
			}
		}
		if got := screen.At(0, 2.01, 0.5); got.State != -1 || got.Text != "" {
			t.Errorf("outside: %+v", got)
		}
	}
}

func TestSpotsOnALineGivePiBelowTheRangeOfAFloat(t *testing.T) {
	// π falls by 10¹⁰⁰ from each of the ten cells to the next.
	s := spectrum(t, 10, 1, metro.LogDensity(func(x float64) float64 { return -100 * math.Ln10 * x }).On(0, 10))
	for _, f := range []*Figure{Mode(s, 1), Stationary(s.Chain), ModeView(s, 1, View{Show: NodalLine})} {
		if got := show(t, f).At(0, 7.9, 0); got.State != 7 || !strings.HasSuffix(got.Text, "π = 1e-700") {
			t.Errorf("%v: %+v", f, got)
		}
	}
}

func TestSpotsOffAGridGoByState(t *testing.T) {
	c := result(metro.FromMatrix(t.Context(), mat.NewDense(2, 2, []float64{0.9, 0.1, 0.3, 0.7})))(t)
	if got := show(t, Stationary(c)).At(0, 0.8, 0); got.State != 1 || got.Text != "π = 0.25" {
		t.Errorf("%+v", got)
	}
}

func TestSpotsFindTheNearestLevel(t *testing.T) {
	// On the uniform square λ₁ = λ₂ = sin²(π/16), and λ₃ is twice that.
	s := spectrum(t, 8, 3, metro.Density(func(_, _ float64) float64 { return 1 }).On(0, 1))
	gap := math.Pow(math.Sin(math.Pi/16), 2)
	screen := show(t, Panels(Ladder(s, 1), Spectrum(s)))
	for _, c := range []struct {
		plot  int
		x, y  float64
		level int
		text  string
	}{
		{0, 0.2, 1.2 * gap, 1, "λ₁ = 0.03806"}, {0, 0.7, 0.8 * gap, 2, "λ₂ = 0.03806"}, {0, 0.99, 1.6 * gap, 3, "λ₃ = 0.07612"},
		{0, 0.5, 0.3 * gap, 0, "λ₀ = 0"}, {1, 1.8, 1.2 * gap, 2, "λ₂ = 0.03806"},
	} {
		if got := screen.At(c.plot, c.x, c.y); got.Level != c.level || got.Text != c.text || got.State != -1 {
			t.Errorf("%+v gives %+v", c, got)
		}
	}

	b := twoWellLevels(t)
	levels := show(t, Levels(b).Line([]float64{b.Values[3], b.Values[3]}, []float64{1e-3, 0.1}))
	for j := 1; j <= b.Len(); j++ {
		value := b.Branch(j)[3]
		if got := levels.At(0, b.Values[3]+1e-4, value*1.001); got.Level != j || !strings.HasSuffix(got.Text, fmt.Sprintf(" = %.4g at %.6g", value, b.Values[3])) {
			t.Errorf("branch %d, at %v, gives %+v", j, value, got)
		}
	}
}

func TestSpotsReadCellsBarsAndPoints(t *testing.T) {
	for _, c := range []struct {
		figure *Figure
		x, y   float64
		want   string
	}{
		{HeatMap(mat.NewDense(2, 3, []float64{1, 2, 3, 4, 5, nan})).Contours(), 0.6, 0.9, "value = 5"},
		{HeatMap(mat.NewDense(1, 2, []float64{1, nan})), 1, 0, "value is undefined"},
		{Hist([]float64{1, 2, 2, 4}), 2.4, 0.1, "density = 0.5"},
		{Line(nil, ramp3).Named("up").Scatter(nil, []float64{3, nan, 1}).Named("x^{2}"), 1.8, 1.2, "nearest x² = 1 at 2"},
		{Line(nil, []float64{1e-6, 1e-3, 1}).LogY(), 0.4, 1e-2, "nearest y = 0.001 at 1"},
		{New(), 0.5, 0.5, ""},
	} {
		if got := show(t, c.figure).At(0, c.x, c.y); got != (Spot{0, c.x, c.y, c.want, -1, -1}) {
			t.Errorf("%v gives %+v, want %q", c.figure, got, c.want)
		}
	}
}

func TestTheNearestPointIsNearestInThePicture(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for _, ascending := range []bool{true, false} {
		x, y := make([]float64, 300), make([]float64, 300)
		for i := range x {
			if x[i], y[i] = 300*random.Float64(), random.NormFloat64(); ascending {
				x[i] = float64(i)
			}
		}
		s := show(t, Scatter(x, y))
		for range 100 {
			atX, atY := 300*random.Float64(), 2*random.NormFloat64()
			left, top := s.Regions[0].dots(atX, atY)
			want, least := "", inf
			for i := range x {
				if l, t := s.Regions[0].dots(x[i], y[i]); math.Hypot(l-left, t-top) < least {
					want, least = fmt.Sprintf("nearest y = %.4g at %.6g", y[i], x[i]), math.Hypot(l-left, t-top)
				}
			}
			if got := s.At(0, atX, atY).Text; got != want {
				t.Errorf("(%v, %v) gives %q, want %q", atX, atY, got, want)
			}
		}
	}
}
