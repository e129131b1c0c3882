package fig

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"metrolab/metro"
)

var (
	flatSquare = metro.Density(func(x, y float64) float64 { return 1 }).On(0, 1)
	flatCube   = metro.Density(func(x, y, z float64) float64 { return 1 }).On(0, 1)
)

func TestNodalDomainsAreCounted(t *testing.T) {
	line := spectrum(t, 101, 6, metro.Boltzmann(func(x float64) float64 { return x * x }, 0.1).On(-2, 2))
	square := spectrum(t, 15, 5, flatSquare) // with cells on the nodal lines
	ring := spectrum(t, 20, 2, metro.Density(func(float64) float64 { return 1 }).On(0, 1).Periodic())
	for _, c := range []struct {
		s       *metro.Spectrum
		j, want int
	}{{line, 1, 2}, {line, 3, 4}, {line, 6, 7}, {square, 0, 1}, {square, 1, 2}, {square, 3, 4}, {square, 4, 3}, {ring, 1, 2}, {ring, 2, 2}} {
		if got := ModeView(c.s, c.j, View{Show: NodalDomains}).String(); !strings.HasPrefix(got, fmt.Sprint(c.want, " nodal domain")) {
			t.Errorf("mode %d of the %v: want %d in %q", c.j, c.s.Chain, c.want, got)
		}
	}
	p := look(t, ModeView(square, 3, View{Show: NodalDomains}))
	if a, b := p.at(0.2, 0.2), p.at(0.8, 0.8); !red(a) || !red(b) || a == b || !blue(p.at(0.2, 0.8)) {
		t.Errorf("the domains of xy have the colours %v, %v and %v", a, b, p.at(0.2, 0.8))
	}
}

func TestTurningMovesTheNodalLine(t *testing.T) {
	s := spectrum(t, 40, 2, flatSquare)
	for _, angle := range []float64{0, 30, 135} {
		line := ModeView(s, 1, View{Show: NodalLine, Turn: []float64{angle}}).series[0]
		sin, cos := math.Sincos(angle * math.Pi / 180)
		for i, x := range line.x[:len(line.x)-1] {
			if phi := cos*math.Cos(math.Pi*x) + sin*math.Cos(math.Pi*line.y[i]); math.Abs(phi) > 1e-3 {
				t.Fatalf("turned by %g, φ is %g at (%g, %g)", angle, phi, x, line.y[i])
			}
		}
	}
}

func TestWeightedViewAndZerosOnALine(t *testing.T) {
	s := spectrum(t, 400, 2, metro.Boltzmann(func(x float64) float64 { return x * x / 2 }, 1).On(-6, 6))
	if zeros := ModeView(s, 2, View{Show: NodalLine}).series[1].x; len(zeros) != 2 || math.Abs(zeros[0]+1) > 0.02 || math.Abs(zeros[1]-1) > 0.02 {
		t.Errorf("x² - 1 has the zeros %v", zeros)
	}
	if got, want := ModeView(s, 1, View{Show: Weighted}).series[0].y[150], s.Weighted(1)[150]; got != want {
		t.Errorf("drew %g, want %g", got, want)
	}
}

func TestSlicesShareTheScaleOfTheCube(t *testing.T) {
	s := spectrum(t, 8, 3, flatCube) // φ3 rises with z
	f := Slices(s.Chain, s.Mode(3), "z", 0, 7)
	if low, high := look(t, f.Panel(0)).at(0.5, 0.5), look(t, f.Panel(1)).at(0.5, 0.5); !blue(low) || !red(high) {
		t.Errorf("the ends have the colours %v and %v", low, high)
	}
	if p := look(t, ModeView(s, 3, View{Axis: "x", Cell: 2})); !blue(p.at(0.5, 0.1)) || !red(p.at(0.5, 0.9)) {
		t.Error("z does not run upwards on a slice across x")
	}
	if n := len(Slices(s.Chain, s.Mode(1), "y").panels); n != 6 {
		t.Errorf("%d slices by default", n)
	}
}

func TestLadderMarksTheEigenvalue(t *testing.T) {
	s := spectrum(t, 10, 3, flatSquare)
	p := look(t, Ladder(s, 2))
	if left, right := p.at(0.25, s.Values[2]), p.at(0.65, s.Values[2]); !blue(left) || !red(right) || !blue(p.at(0.45, s.Values[3])) {
		t.Errorf("the twin rungs have the colours %v and %v", left, right)
	}
}

func TestSpectrumSuitsItsAxis(t *testing.T) {
	well := func(kT float64) *metro.Spectrum {
		return spectrum(t, 60, 3, metro.Boltzmann(func(x float64) float64 { return (x*x - 1) * (x*x - 1) }, kT).On(-1.5, 1.5))
	}
	for kT, want := range map[float64]string{10: "4 points", 0.05: "(logarithmic)", 0.001: "log₁₀ λ"} {
		f := Spectrum(well(kT))
		if _, err := f.PNG(); err != nil || !strings.Contains(f.String(), want) {
			t.Errorf("kT = %g: want %q in %v (%v)", kT, want, f, err)
		}
	}
}

func TestBadViewsAreReported(t *testing.T) {
	square, cube := spectrum(t, 6, 1, flatSquare), spectrum(t, 3, 1, flatCube)
	for want, f := range map[string]*Figure{
		"ask Eigen for 2":       ModeView(square, 1, View{Turn: []float64{10}}),
		"has multiplicity 1":    ModeView(square, 0, View{Turn: []float64{10}}),
		"Turn by NaN":           ModeView(square, 1, View{Turn: []float64{nan}}),
		"the aspect 9":          ModeView(square, 1, View{Show: 9}),
		"three axes has slices": ModeView(square, 1, View{Axis: "z"}),
		`no axis "w"`:           ModeView(cube, 1, View{Axis: "w"}),
		"no cell 3 along x":     Slices(cube.Chain, cube.Mode(1), "x", 3),
		"3 values for 27":       Slices(cube.Chain, ramp3, "x"),
		"empty chain":           Slices(nil, nil, "x"),
		"no mode 2":             Ladder(square, 2),
		"nil or empty":          Spectrum(nil),
	} {
		if err := f.Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
