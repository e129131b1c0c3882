package fig

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"metrolab/metro"
)

func sample(t *testing.T, target metro.Target, w metro.Walk) *metro.Run {
	t.Helper()
	run, err := metro.Sample(t.Context(), target, w)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

// quantiles returns n values that follow a law with no noise.
func quantiles(n int, quantile func(float64) float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = quantile((float64(i) + 0.5) / float64(n))
	}
	return values
}

func area(bars *series) (sum float64) {
	for i, height := range bars.y {
		sum += height * (bars.x[i+1] - bars.x[i])
	}
	return sum
}

func TestHistIsADensity(t *testing.T) {
	values := append(quantiles(1000, distuv.Uniform{Min: 2, Max: 6}.Quantile), nan, inf)
	f := Hist(values).Bins(4)
	for _, height := range f.hist.bars.y {
		if math.Abs(height-0.25) > 1e-3 {
			t.Errorf("heights %v, want 0.25", f.hist.bars.y)
		}
	}
	if p := look(t, f); !blue(p.at(3.3, 0.24)) || blue(p.at(3.3, 0.255)) || p.plot.Y.Min != 0 || p.plot.Y.Max > 0.27 {
		t.Errorf("the bars are misdrawn, with y from %v to %v", p.plot.Y.Min, p.plot.Y.Max)
	}
	if !strings.Contains(f.String(), "2 not finite") || !math.IsNaN(values[1000]) {
		t.Errorf("described as %q, with input %v", f, values[1000:])
	}
}

func TestHistOfAwkwardValues(t *testing.T) {
	for _, values := range [][]float64{{0}, {0.3, 0.3}, {1e300}, {-1e-300, 1e-300}, {1, 1 + 0x1p-52}, {-1e307, 0.5, 1e307}} {
		f := Hist(values).Resize(300, 200)
		if look(t, f); !(math.Abs(area(f.hist.bars)-1) < 1e-9) {
			t.Errorf("the bars for %v have area %v", values, area(f.hist.bars))
		}
	}
}

func TestWholeNumbersGetWholeBars(t *testing.T) {
	bars := Hist([]float64{1, 2, 2, 4}).hist.bars
	if !slices.Equal(bars.x, []float64{0.5, 1.5, 2.5, 3.5, 4.5}) || !slices.Equal(bars.y, []float64{0.25, 0.5, 0, 0.25}) {
		t.Errorf("edges %v, heights %v", bars.x, bars.y)
	}
}

func TestLongTailsAreCutAndDeclared(t *testing.T) {
	f := Hist(quantiles(100_000, distuv.StudentsT{Sigma: 1, Nu: 1}.Quantile))
	edge := f.hist.Shown.Hi
	if want := 2 / math.Pi * math.Atan(edge); edge > 50 || math.Abs(area(f.hist.bars)-want) > 1e-3 || !strings.Contains(f.String(), "2% in the tails") {
		t.Errorf("area %v, want %v, in %v", area(f.hist.bars), want, f)
	}
}

// checkCurve compares the target's curve on a panel with a density, to 1% of its peak.
func checkCurve(t *testing.T, f *Figure, density func(float64) float64) {
	t.Helper()
	if err := f.Err(); err != nil {
		t.Fatal(err)
	}
	curve := f.series[1]
	for i, x := range curve.x {
		if !(math.Abs(curve.y[i]-density(x)) < 0.01*slices.Max(curve.y)) {
			t.Fatalf("the curve at %v is %v, want %v", x, curve.y[i], density(x))
		}
	}
}

func TestAgainstNormalisesTheTarget(t *testing.T) {
	near := quantiles(100, distuv.Uniform{Min: 0.1, Max: 1}.Quantile)
	normal := metro.LogDensity(func(x float64) float64 { return 5000 - x*x/2 })
	checkCurve(t, Hist(near).Against(normal), distuv.UnitNormal.Prob)
	checkCurve(t, Hist(near).Against(normal.On(0, inf)), func(x float64) float64 { return 2 * distuv.UnitNormal.Prob(x) })
	checkCurve(t, Hist(near).Against(metro.Density(func(x float64) float64 { return 1 / (1 + x*x) })), distuv.StudentsT{Sigma: 1, Nu: 1}.Prob)
	checkCurve(t, Hist(near).Against(metro.Density(math.Abs).On(0, 50)), func(x float64) float64 { return x / 1250 })
}

func TestAgainstDrawsMarginals(t *testing.T) {
	plane := metro.LogDensity(func(x, y float64) float64 { return -x*x/2 - (y-x-5)*(y-x-5)/2 })
	f := Hist(sample(t, plane, metro.Walk{Steps: 2000})).Against(plane)
	checkCurve(t, f.Panel(0), distuv.UnitNormal.Prob)
	checkCurve(t, f.Panel(1), distuv.Normal{Mu: 5, Sigma: math.Sqrt2}.Prob)

	cube := metro.Density(func(_, y, z float64) float64 { return y * z * z }).On(0, 1)
	f = Hist(sample(t, cube, metro.Walk{Steps: 2000})).Against(cube)
	for i := range 3 {
		checkCurve(t, f.Panel(i), func(x float64) float64 { return float64(i+1) * math.Pow(x, float64(i)) })
	}
}

func TestAgainstRevealsAMissedWell(t *testing.T) {
	wells := metro.Boltzmann(func(x float64) float64 { return (x*x - 1) * (x*x - 1) }, 0.02)
	f := Hist(sample(t, wells, metro.Walk{Step: 0.1, Start: []float64{1}})).Against(wells)
	peak := 0.5 * math.Sqrt(4/(0.02*math.Pi)) // of half a normal law with the well's curvature
	if p := look(t, f); !red(p.at(-1, peak)) || blue(p.at(-1, peak/2)) || !blue(p.at(1, 1.5*peak)) {
		t.Errorf("the left well is not an empty peak in %v", f)
	}
}

func TestRoundingDoesNotChooseBetweenPeaks(t *testing.T) {
	for _, c := range []struct {
		density []float64
		want    int
	}{{[]float64{0, 1, 0, math.Nextafter(1, 2)}, 1}, {[]float64{0, 1, 0, 1.001}, 3}} {
		if got := firstPeak(c.density); got != c.want {
			t.Errorf("the peak of %v is at %d, want %d", c.density, got, c.want)
		}
	}
}
