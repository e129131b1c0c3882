package isoline

import (
	"math"
	"testing"

	"metrolab/metro/fig/internal/field"
	"metrolab/metro/fig/internal/scale"
)

func paraboloid(x, y float64) float64 { return x*x + y*y }

// sampled returns a function at the centres of 256×256 cells over [-1, 1]².
func sampled(fn func(x, y float64) float64) *field.Field {
	const n = 256
	side := scale.Extent{Lo: -1, Hi: 1}
	g := &field.Field{NX: n, NY: n, X: side, Y: side}
	for cell := range n * n {
		g.Values = append(g.Values, fn(side.At((float64(cell%n)+0.5)/n), side.At((float64(cell/n)+0.5)/n)))
	}
	return g
}

// length returns that of a line with gaps.
func length(x, y []float64) (sum float64) {
	for i := range x[1:] {
		if step := math.Hypot(x[i+1]-x[i], y[i+1]-y[i]); !math.IsNaN(step) {
			sum += step
		}
	}
	return sum
}

func TestIsolinesFollowTheLevelAndJoinUp(t *testing.T) {
	g := sampled(paraboloid)
	for level, pieces := range map[float64]int{0.25: 1, 1.5: 4, 3: 0} {
		x, y := Trace(g, level)
		for i := range x {
			if math.IsNaN(x[i]) {
				pieces--
			} else if math.Abs(paraboloid(x[i], y[i])-level) > 1e-4 {
				t.Fatalf("(%g, %g) is not at the level %g", x[i], y[i], level)
			}
		}
		if pieces != 0 {
			t.Errorf("level %g has %d pieces too few", level, pieces)
		}
	}
	if x, y := Trace(g, 0.25); x[0] != x[len(x)-2] || y[0] != y[len(y)-2] {
		t.Error("the circle is not closed")
	}
}

func TestIsolinesAtASaddleKeepClearOfTheCentre(t *testing.T) {
	g := &field.Field{NX: 2, NY: 2, Values: []float64{1, -1, -1, 1}, X: scale.Extent{Hi: 2}, Y: scale.Extent{Hi: 2}}
	for _, level := range []float64{-0.5, 0.5} {
		x, y := Trace(g, level)
		if len(x) != 6 || math.Hypot(x[0]-x[1], y[0]-y[1]) > 0.4 || math.Hypot(x[3]-x[4], y[3]-y[4]) > 0.4 {
			t.Errorf("level %g: x %v, y %v", level, x, y)
		}
	}
}

func TestIsolinesReachPeriodicBoundariesAndStopAtHoles(t *testing.T) {
	const cell = 2.0 / 256
	g := sampled(func(x, _ float64) float64 { return x })
	check := func(name string, want float64) {
		if got := length(Trace(g, 0)); math.Abs(got-want) > 1e-12 {
			t.Errorf("%s: the line x = 0 is %v long, want %v", name, got, want)
		}
	}
	check("from centre to centre", 2-cell)
	g.Periodic[1] = true
	check("periodic", 2)
	g.Values[100*256+128] = math.NaN()
	check("with a hole", 2-2*cell)
}

func TestSegmentsOnAnUnevenGrid(t *testing.T) {
	across, up := scale.Spaced(1, 3, 150, true), scale.Spaced(-1, 1, 99, false)
	var values []float64
	for _, y := range up {
		for _, x := range across {
			values = append(values, paraboloid(x-2, y))
		}
	}
	if got := length(Segments(across, up, values, 0.25)); math.Abs(got-math.Pi) > 2e-3 {
		t.Errorf("a circle of diameter 1 is %v long", got)
	}
}
