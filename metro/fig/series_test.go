package fig

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestLinePassesThroughItsPointsAndBreaksAtBadOnes(t *testing.T) {
	y := []float64{1, 1, nan, 1, 1, inf, 1, nan}
	f := Line(nil, y).XLim(-1, 8).YLim(0, 2.1)
	y[0] = 99 // the figure has its own copy
	p := look(t, f)
	for x, want := range map[float64]bool{0.5: true, 1.5: false, 2.5: false, 3.5: true, 4.5: false, 6: true} {
		if blue(p.at(x, 1)) != want {
			t.Errorf("ink at x = %v: want %v", x, want)
		}
	}
}

func TestLineIsCutAtTheLimits(t *testing.T) {
	p := look(t, Line([]float64{0, 1e200}, []float64{0, 1e200}).XLim(-1, 1).YLim(-1, 1))
	if !blue(p.at(0.9, 0.9)) || blue(p.at(1.01, 1.01)) {
		t.Error("the line does not end at the edge of the data area")
	}
}

func TestLogAxesLeaveOutWhatIsNotPositive(t *testing.T) {
	p := look(t, Line([]float64{-1, 0, 1, 100}, []float64{5, 5, 1, 1e-4}).LogX().LogY())
	if !blue(p.at(10, 1e-2)) || p.plot.X.Min < 0.5 {
		t.Errorf("a power law is not straight, or x starts at %v", p.plot.X.Min)
	}
}

func TestExtremeRangesAreDrawn(t *testing.T) {
	for _, y := range [][]float64{{0}, {7, 7}, {1e-200}, {-math.MaxFloat64, math.MaxFloat64}, {1, 1 + 0x1p-52}, {1e-310, 3e-310}, {5e-324, 1e308}} {
		last := len(y) - 1
		for _, f := range []*Figure{Scatter(nil, y), Scatter(nil, y).LogY()} {
			if f.y.log && y[last] == 0 {
				continue // an error, tested elsewhere
			}
			if p := look(t, f.Resize(300, 200)); !blue(p.at(float64(last), y[last])) {
				t.Errorf("%v is missing from %v (y from %v to %v)", y[last], f, p.plot.Y.Min, p.plot.Y.Max)
			}
		}
	}
}

func noisyLine(n int) []float64 {
	rng := rand.New(rand.NewPCG(1, 2))
	y := make([]float64, n)
	for i := range y {
		y[i] = rng.Float64()
	}
	return y
}

func TestAMillionPointsKeepOneSpike(t *testing.T) {
	y := noisyLine(1_000_000)
	y[654_321] = 10
	p := look(t, Line(nil, y))
	if !blue(p.at(654_321, 9)) || !blue(p.at(300_000, 0.5)) || blue(p.at(640_000, 9)) {
		t.Error("the spike or the band is misdrawn")
	}
}

func TestDenseScatterShowsDensity(t *testing.T) {
	x := slices.Concat(slices.Repeat([]float64{1}, 50_000), []float64{2})
	p := look(t, Scatter(x, x).XLim(0.1, 3.3).YLim(0.1, 3.3))
	if many, one := p.at(1, 1), p.at(2, 2); many.R >= 10 || one.R <= 100 || int(one.B) <= int(one.R)+10 {
		t.Errorf("many points are %v and one is %v", many, one)
	}
}

func BenchmarkMillionPointLine(b *testing.B) {
	y := noisyLine(1_000_000)
	for b.Loop() {
		if _, err := Line(nil, y).PNG(); err != nil {
			b.Fatal(err)
		}
	}
}
