package fig

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro"
)

// On a flat 6 x 2 grid φ₁ is a cosine of the first index.
func TestModeAgainstAnObservable(t *testing.T) {
	c, err := metro.GridOf(t.Context(), []int{6, 2}, metro.Density(func(_, _ float64) float64 { return 1 }).On(0, 1))
	if err != nil {
		t.Fatal(err)
	}
	s, err := metro.Eigen(t.Context(), c, 1)
	if err != nil {
		t.Fatal(err)
	}
	f := ModeAgainst(s, 1, func(cell []int) float64 { return float64(5 - cell[0]) })
	if f.Err() != nil || len(f.series) != 2 || len(f.series[0].x) != 12 || len(f.series[1].x) != 6 {
		t.Fatalf("the figure is %v", f)
	}
	for _, series := range f.series {
		for k, x := range series.x {
			if want := math.Sqrt2 * math.Cos(math.Pi*(x+0.5)/6); !(math.Abs(series.y[k]-want) < 1e-12) {
				t.Errorf("at %v the mode is drawn as %v, want %v", x, series.y[k], want)
			}
		}
	}
	if err := ModeAgainst(s, 1, []float64{1}).Err(); err == nil || !strings.Contains(err.Error(), "has 1 values") {
		t.Errorf("a short observable gives the error %v", err)
	}
}

func TestConditionalMeansWeighByPi(t *testing.T) {
	x, y := []float64{1, 0.3, 1, math.Nextafter(0.3, 1), math.NaN()}, []float64{0, 8, 4, 0, 7}
	levels, means := conditionalMeans(x, y, []float64{0, -2000, math.Log(3), -2000, 0})
	if !floats.Equal(levels, []float64{0.3, 1}) || !floats.EqualApprox(means, []float64{4, 3}, 1e-14) {
		t.Errorf("the means at %v are %v", levels, means)
	}
}
