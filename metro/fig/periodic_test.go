package fig

import (
	"math"
	"slices"
	"testing"

	"metrolab/metro"
	"metrolab/metro/fig/internal/isoline"
)

// lineLength returns the length of a line with gaps.
func lineLength(x, y []float64) (sum float64) {
	for i := range x[1:] {
		if step := math.Hypot(x[i+1]-x[i], y[i+1]-y[i]); !math.IsNaN(step) {
			sum += step
		}
	}
	return sum
}

func TestNodalLinesCrossPeriodicBoundaries(t *testing.T) {
	for _, s := range []*metro.Spectrum{spectrum(t, 16, 4, flatSquare.Periodic()), spectrum(t, 15, 4, flatSquare.Periodic()), spectrum(t, 8, 6, flatCube.Periodic())} {
		for j := 1; j <= 4; j++ {
			// Two circles round the torus, of which one on the boundary shows at both sides.
			f := ModeView(s, j, View{Show: NodalLine})
			x, y, _ := f.series[0].extents()
			if min(x.Lo, y.Lo) < 0 || max(x.Hi, y.Hi) > 1 {
				t.Errorf("the line leaves the box: %v, %v", x, y)
			}
			if got := lineLength(f.series[0].x, f.series[0].y); math.Abs(got-2) > 1e-6 && math.Abs(got-3) > 1e-6 {
				t.Errorf("the nodal line of mode %d of the %v is %v long", j, s.Chain, got)
			}
		}
	}
	ring := spectrum(t, 20, 4, metro.Density(func(float64) float64 { return 1 }).On(0, 1).Periodic())
	for j := 1; j <= 4; j++ {
		if zeros := ModeView(ring, j, View{Show: NodalLine}).series[1].x; len(zeros) != (j+1)/2*2 || slices.Min(zeros) < 0 || slices.Max(zeros) > 1 {
			t.Errorf("mode %d of a ring has the zeros %v", j, zeros)
		}
	}
}

func TestContoursCrossPeriodicBoundaries(t *testing.T) {
	// A well at the corners of a torus has a circular contour, in four quarters.
	well := func(x, y float64) float64 { return -math.Hypot(min(x, 1-x), min(y, 1-y)) }
	square := result(metro.Grid(t.Context(), 32, metro.LogDensity(well).On(0, 1).Periodic()))(t)
	cube := result(metro.Grid(t.Context(), 32, metro.LogDensity(func(x, _, z float64) float64 { return well(x, z) }).On(0, 1).Periodic(0, 2)))(t)
	for _, g := range []*heatMap{Stationary(square).cells, Slices(cube, cube.Pi(), "y", 3).cells} {
		if got := lineLength(isoline.Trace(&g.Field, g.Values[0]*math.Exp(-0.25-well(1.0/64, 1.0/64)))); math.Abs(got/(math.Pi/2)-1) > 0.005 {
			t.Errorf("the contour is %v long, want π/2", got)
		}
	}
}

func TestCutsAndPathsReachAPeriodicBoundary(t *testing.T) {
	c := result(metro.Grid(t.Context(), 10, flatSquare.Periodic()))(t)
	path := Paths(result(metro.PathBound(t.Context(), c, metro.Paths{Route: metro.ShortestPaths(func(metro.Edge) float64 { return 1 })}))(t), c.StateAt(0.15, 0.55), c.StateAt(0.85, 0.55)).series[0]
	if got := lineLength(path.x, path.y); math.Abs(got-0.3) > 1e-12 {
		t.Errorf("the path is %v long, want 0.3: %v", got, path.x)
	}
	cut := &metro.Cut{Chain: c}
	for state := range 50 { // the left half
		cut.States = append(cut.States, state)
	}
	if x := slices.Compact(Cut(cut).series[0].x); len(x) != 2 || x[0] != 0 || math.Abs(x[1]-0.5) > 1e-12 {
		t.Errorf("the cut is marked at x = %v, want 0 and 0.5", x)
	}
}
