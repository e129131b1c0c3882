package fig

import (
	"math"
	"strings"
	"testing"

	"metrolab/metro"
	"metrolab/metro/fig/internal/colormap"
)

// unitBox returns a target on the unit cube of so many axes.
func unitBox(axes int, log func(x []float64) float64) metro.Target {
	var bounds []float64
	for range axes - 1 {
		bounds = append(bounds, 0, 1)
	}
	return metro.LogDensity(log).On(0, 1, bounds...)
}

func TestSectionShowsTheStatesOfItsPlane(t *testing.T) {
	c := result(metro.Grid(t.Context(), 4, unitBox(5, func(x []float64) float64 { return x[0] })))(t)
	numbers := make([]float64, c.Len())
	for state := range numbers {
		numbers[state] = float64(state)
	}
	f := Section(c, numbers, Plane{Across: 3, Up: 0, Through: []int{-7, 1, 3, 99, 0}})
	s := show(t, f)
	if title, r := f.Plot().Title.Text, s.Regions[0]; title != "x₂ = 0.375, x₃ = 0.875, x₅ = 0.125" || r.X.Label != "x₄" || r.Y.Label != "x₁" {
		t.Errorf("the title is %q and the region %+v", title, r)
	}
	for _, across := range c.Centres(3) {
		for _, up := range c.Centres(0) {
			state := c.StateAt(up, 0.375, 0.875, across, 0.125)
			want := colormap.Sequential().At(float64(state) / float64(c.Len()-1))
			if got := s.At(0, across, up); got.State != state || s.colorAt(0, across, up) != want {
				t.Errorf("(%v, %v) is %+v in %v, want state %d in %v", across, up, got, s.colorAt(0, across, up), state, want)
			}
		}
	}
	if got := show(t, Stationary(c)).At(0, 0.3, 0.6).State; got != c.StateAt(0.3, 0.6, 0, 0, 0) {
		t.Errorf("π reads out state %d", got)
	}
}

func TestModesOnManyAxesAreSlicedWhereTheyVary(t *testing.T) {
	// The bottlenecks are across the second and the last axis, so the third mode is the product of the first two.
	for axes, place := range map[int]string{4: "\nx₁ = 0.125, x₃ = 0.125", 6: "\nx = (0.125, ·, 0.125, 0.125, 0.125, ·)"} {
		s := spectrum(t, 4, 3, unitBox(axes, func(x []float64) float64 { return 12*math.Abs(x[1]-0.5) + 14*math.Abs(x[axes-1]-0.5) }))
		for _, f := range []*Figure{Mode(s, 3), Modes(s, 2, 3).Panel(1), ModeView(s, 3, View{}), Slices(s.Chain, s.Mode(3), "x1", 0)} {
			p := show(t, f)
			if r := p.Regions[0]; r.X.Label != "x₂" || r.Y.Label != AxisName(s.Chain, axes-1) || !strings.HasSuffix(f.Plot().Title.Text, place[1:]) {
				t.Errorf("%d axes: %v", axes, f)
			}
			if a, b, c := p.colorAt(0, 0.1, 0.1), p.colorAt(0, 0.9, 0.1), p.colorAt(0, 0.9, 0.9); red(a) == red(b) || blue(a) == blue(b) || a != c {
				t.Errorf("%d axes: three corners are %v, %v and %v", axes, a, b, c)
			}
		}
		if title := ModeView(s, 3, View{Show: NodalDomains}).Plot().Title.Text; !strings.HasPrefix(title, "4 nodal domains") || !strings.HasSuffix(title, place) {
			t.Errorf("the title is %q", title)
		}
	}
}

func TestModesDrawsARange(t *testing.T) {
	s := spectrum(t, 8, 15, twoWells(1))
	f := Modes(s, 7, 15)
	for i, panel := range f.panels {
		if want := Mode(s, 7+i).String(); panel.String() != want {
			t.Errorf("panel %d is %q, want %q", i, panel, want)
		}
	}
	checkLegible(t, "gallery", f.Resize(500, 330))
	if r := show(t, f).Regions; len(r) != 9 || r[0].Height < 66 {
		t.Errorf("in 500×330 pixels the regions are %+v", r)
	}
	if got, want := Modes(s, 0, 0).String(), Mode(s, 0).String(); got != want {
		t.Errorf("the constant mode is %q, want %q", got, want)
	}
}

func TestBadPlanesAndRangesAreExplained(t *testing.T) {
	s, line := spectrum(t, 3, 50, unitBox(4, func(x []float64) float64 { return x[0] })), spectrum(t, 4, 1, metro.Density(math.Exp).On(0, 1))
	c, origin := s.Chain, []int{0, 0, 0, 0}
	for want, f := range map[string]*Figure{
		"the axes 1 and 1; give two different ones from 0 to 3": Section(c, c.Pi(), Plane{1, 1, origin}),
		"the axes 0 and 4":                     ModeView(s, 1, View{Plane: &Plane{0, 4, origin}}),
		"a point of 0 cells; give a cell":      Section(c, c.Pi(), Plane{Up: 1}),
		"no cell 3 along x₃; choose from 0 to": Section(c, c.Pi(), Plane{0, 1, []int{0, 0, 3, 0}}),
		"3 values for 81 states":               Section(c, ramp3, Plane{0, 1, origin}),
		"give a grid of two axes or more":      Section(nil, nil, Plane{}),
		"has no planes":                        ModeView(line, 1, View{Plane: &Plane{Up: 1}}),
		"no map to raise":                      ModeView(line, 1, View{Surface: true}),
		"both a Plane and the Axis":            ModeView(s, 1, View{Plane: &Plane{0, 1, origin}, Axis: "x"}),
		`choose "x1", "x2", "x3" or "x4"`:      Slices(c, c.Pi(), "z"),
		"the range [3]; give the first and":    Modes(s, 3),
		"the range 3 to 2":                     Modes(s, 3, 2),
		"no mode -1":                           Modes(s, -1, 2),
		"no mode 51; ask Eigen for more":       Modes(s, 49, 51),
		"the 49 modes from 1 to 49":            Modes(s, 1, 49),
	} {
		if err := f.Err(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want one with %q", err, want)
		}
	}
	if names := AxisName(nil, 0) + AxisName(c, 4) + AxisName(c, -1) + AxisName(line.Chain, 0); names != "x" {
		t.Errorf("the names are %q", names)
	}
}
