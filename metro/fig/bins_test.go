package fig

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"metrolab/metro"
	"metrolab/metro/fig/internal/scale"
)

// cycle returns level(0), ..., level(levels-1), so many times over.
func cycle(levels, times int, level func(k float64) float64) []float64 {
	values := make([]float64, levels*times)
	for i := range values {
		values[i] = level(float64(i % levels))
	}
	return values
}

func collect(t *testing.T, x, y []float64) *metro.Run {
	t.Helper()
	return result(metro.Collect(t.Context(), []string{"x", "y"}, [][]float64{x}, [][]float64{y}))(t)
}

// checkLevel wants all the heights equal to one value, to a relative tolerance.
func checkLevel(t *testing.T, name string, heights []float64, want, tolerance float64) {
	t.Helper()
	if lo, hi := slices.Min(heights), slices.Max(heights); !(lo > want*(1-tolerance) && hi < want*(1+tolerance)) {
		t.Errorf("%s: heights from %v to %v, want %v", name, lo, hi, want)
	}
}

func TestEquallyCommonLevelsGetLevelBars(t *testing.T) {
	checkLevel(t, "0 to 100", Hist(cycle(101, 2000, math.Abs)).hist.bars.y, 1.0/101, 1e-12)
	rng := rand.New(rand.NewPCG(1, 2))
	for name, c := range map[string]struct {
		spacing, tolerance float64
		fewest             int
		level              func(k float64) float64
	}{
		"whole":     {1, 1e-12, 2, func(k float64) float64 { return k - 7 }},
		"halves":    {0.5, 1e-12, 2, func(k float64) float64 { return k / 2 }},
		"centres":   {1.0 / 777, 1e-9, 2, func(k float64) float64 { return (k + 0.5) / 777 }},
		"energies":  {4, 1e-12, 3, func(k float64) float64 { return 4*k - 2048 }},
		"years":     {0.1, 1e-6, 2, func(k float64) float64 { return 2000 + k/10 }},
		"float32":   {0.1, 1e-5, 2, func(k float64) float64 { return float64(float32(k / 10)) }},
		"printed":   {1.0 / 3, 1e-3, 30, func(k float64) float64 { return math.Round(k/3*100) / 100 }},
		"scattered": {1, 0.01, 30, func(k float64) float64 { return k + 0.1*rng.Float64() }},
	} {
		for _, levels := range []int{2, 3, 11, 81, 101, 163, 1009} {
			if levels < c.fewest {
				continue
			}
			values := cycle(levels, 20, c.level)
			for how, f := range map[string]*Figure{
				"default": Hist(values), "7 bins": Hist(values).Bins(7), "150 bins": Hist(values).Bins(150),
				"limited": Hist(values).XLim(c.level(0.3), c.level(0.7*float64(levels))).Bins(9),
			} {
				checkLevel(t, fmt.Sprint(levels, " ", name, ", ", how), f.hist.bars.y, 1/(c.spacing*float64(levels)), c.tolerance)
			}
		}
	}
	stray := append(cycle(101, 200, math.Abs), 50.4, -999.9)
	checkLevel(t, "with strays", Hist(stray).hist.bars.y[26:50], 1.0/101, 0.01)
	checkLevel(t, "a period that divides the stride", Hist(cycle(11, 20_000, func(k float64) float64 { return k / 3 })).hist.bars.y, 3.0/11, 1e-12)
	if f := Hist(cycle(101, 20, math.Abs)).Bins(7); len(f.hist.bars.y) != 7 {
		t.Error(f)
	}
}

func TestUnevenLevelsFollowTheirDensity(t *testing.T) {
	// The square roots of evenly spaced numbers have a density proportional to x.
	bars := Hist(cycle(100, 50, func(k float64) float64 { return math.Sqrt(k + 100) })).hist.bars
	for i, height := range bars.y {
		if want := (bars.x[i] + bars.x[i+1]) / 100; math.Abs(height/want-1) > 0.01 {
			t.Errorf("bar %d is %v high, want %v", i, height, want)
		}
	}
}

func TestAWalkOnAGridHasLevelBars(t *testing.T) {
	flat := metro.Density(func(float64) float64 { return 1 }).On(0, 1)
	run := result(metro.WalkChain(t.Context(), result(metro.Grid(t.Context(), 101, flat))(t), metro.Walk{Steps: 50, Chains: 4000}))(t)
	f := Hist(run).Against(flat)
	checkLevel(t, "bars", f.hist.bars.y, 1, 0.3)
	checkLevel(t, "target", f.series[1].y, 1, 1e-9)
	if f.hist.Shown.Lo != 0 || math.Abs(f.hist.Shown.Hi-1) > 1e-12 {
		t.Error(f)
	}
}

func TestHist2DOfALatticeIsLevel(t *testing.T) {
	const n = 101 * 67
	run := collect(t, cycle(101, 67, math.Abs), cycle(67, 101, func(k float64) float64 { return k / 2 }))
	for _, f := range []*Figure{Hist2D(run), Hist2D(run).Bins(30), Hist2D(run).XLim(3.3, 70).YLim(1, 9).Bins(7)} {
		checkLevel(t, f.String(), f.cells.Values, 2.0/n, 1e-12)
	}
}

func TestLogXGivesLogarithmicBins(t *testing.T) {
	values := quantiles(20_000, func(p float64) float64 { return math.Pow(10, 4*p-2) })
	density := func(x float64) float64 { return 1 / (4 * math.Ln10 * x) }
	target := metro.Density(density).On(0.01, 100)
	f := Hist(values).Bins(40).Against(target).LogX()
	bars, curve := f.hist.bars, f.series[1]
	for i, height := range bars.y {
		if lo, hi := bars.x[i], bars.x[i+1]; math.Abs(scale.Log10(hi/lo)-0.1) > 1e-3 || math.Abs(height*(hi-lo)*40-1) > 0.01 {
			t.Errorf("the bar from %v to %v is %v high", lo, hi, height)
		}
	}
	for i, x := range curve.x {
		if math.Abs(curve.y[i]/density(x)-1) > 1e-3 || i > 0 && x > 1.05*curve.x[i-1] || curve.x[0] > 0.0105 {
			t.Fatalf("the target is %v at point %d, %v", curve.y[i], i, x)
		}
	}
	want := look(t, f).Pix
	for _, other := range []*Figure{Hist(values).LogX().Against(target).Bins(40), Hist(values).Against(target).LogX().Bins(40)} {
		if !slices.Equal(look(t, other).Pix, want) {
			t.Errorf("the order of the calls matters: %v", other)
		}
	}
}

func TestLogXDeclaresValuesThatAreNotPositive(t *testing.T) {
	f := Hist(quantiles(4000, distuv.Uniform{Min: -1, Max: 3}.Quantile)).LogX().XLabel("v")
	if look(t, f); math.Abs(area(f.hist.bars)-0.75) > 1e-9 || !strings.Contains(f.String(), "v (25% not positive, not shown)") {
		t.Errorf("area %v in %v", area(f.hist.bars), f)
	}
	counts := Hist(cycle(1000, 5, math.Abs)).LogX()
	checkLevel(t, "counts", counts.hist.bars.y, 1e-3, 1e-12)
	if x := counts.hist.bars.x; x[0] != 0.5 || x[1] != 1.5 || x[len(x)-1]-x[len(x)-2] < 50 {
		t.Errorf("edges %v", x)
	}
	if err := Hist([]float64{0, 0}).LogX().Err(); err == nil || !strings.Contains(err.Error(), "drop LogX") {
		t.Error(err)
	}
}

func TestHist2DTakesLogarithmicBins(t *testing.T) {
	// x is uniform in its logarithm over four decades, and y is uniform on (0, 2).
	rng := rand.New(rand.NewPCG(5, 6))
	run := collect(t, quantiles(40_000, func(p float64) float64 { return math.Pow(10, 4*p) }), cycle(40_000, 1, func(float64) float64 { return 2 * rng.Float64() }))
	for axis, f := range []*Figure{Hist2D(run).LogX().Bins(4), Hist2D(run, 1, 0).Bins(4).LogY()} {
		for cell, got := range f.cells.Values {
			decade := [...]int{cell % 4, cell / 4}[axis]
			if want := 0.25 / (9 * math.Pow10(decade)) / 2; math.Abs(got/want-1) > 0.1 {
				t.Errorf("cell %d has the density %v, want %v", cell, got, want)
			}
		}
	}
	if p := look(t, Hist2D(run).LogX().Bins(4)); p.at(11, 1.2) != p.at(90, 1.2) || p.at(90, 1.2) == p.at(110, 1.2) || p.at(5000, 1.2) == white {
		t.Error("the cells are not drawn as decades")
	}
	if bar := Hist2D(run).ColorLim(0, 7).Contours(1).Bins(5).bar; bar.Hi != 7 || !bar.contoured {
		t.Error("new bins undid ColorLim or Contours")
	}
}

func TestXLimShowsTheTails(t *testing.T) {
	f := Hist(quantiles(100_000, distuv.StudentsT{Sigma: 1, Nu: 1}.Quantile)).XLim(-500, 500)
	if want := 2 / math.Pi * math.Atan(500); math.Abs(area(f.hist.bars)-want) > 1e-4 {
		t.Errorf("area %v, want %v, in %v", area(f.hist.bars), want, f)
	}
}

func TestACurveIsSmoothOnALogarithmicAxis(t *testing.T) {
	for _, f := range []*Figure{Curve(math.Cbrt, 0, 100).LogX(), New().LogX().Curve(math.Cbrt, -1, 2), Curve(math.Cbrt, -1e6, 1).LogX(), Curve(math.Cbrt, 1e-320, 1e-312).LogX()} {
		s := f.series[0]
		for i, x := range s.x[1:] {
			if !(s.x[i] > 0 && x < 1.04*s.x[i]) || s.y[i+1] != math.Cbrt(x) {
				t.Fatalf("%v follows %v in %v", x, s.x[i], f)
			}
		}
	}
}

func TestOverlappingLevelsDoNotAlias(t *testing.T) {
	// Like a lattice's energy in a weak field: whole numbers, each spread over more than half a spacing.
	rng := rand.New(rand.NewPCG(7, 8))
	for _, levels := range []int{45, 101, 250} {
		values := cycle(levels, 3000, func(k float64) float64 { return k + 0.25*rng.NormFloat64() })
		heights := Hist(values).Bins(37).hist.bars.y
		checkLevel(t, fmt.Sprint(levels, " levels"), heights[2:35], 1/float64(levels), 0.04)
	}
}

func TestSignificantDigitsDoNotAliasOnALogarithmicAxis(t *testing.T) {
	f := Hist(quantiles(90_000, func(p float64) float64 { return scale.RoundTo(math.Pow(10, 3*p), 2) })).LogX()
	bars := f.hist.bars
	for i := 1; i < len(bars.y)-1; i++ { // the outer levels have half of their share
		if want := scale.Log10(bars.x[i+1]/bars.x[i]) / 3 / f.hist.Width(i); math.Abs(bars.y[i]/want-1) > 0.01 || bars.x[0] > 1 {
			t.Fatalf("bar %d is %v high, want %v, in %v", i, bars.y[i], want, f)
		}
	}
}

func TestLoneLevelsGetLevelBars(t *testing.T) {
	lone := cycle(5, 1000, func(k float64) float64 { return []float64{0, 13, 50, 71, 100}[int(k)] })
	strays := append(cycle(11, 4000, math.Abs), quantiles(200, func(p float64) float64 { return 10 * p * p })...)
	for name, f := range map[string]*Figure{"default": Hist(lone), "30 bins": Hist(lone).Bins(30), "strays": Hist(strays)} {
		top := slices.Max(f.hist.bars.y)
		checkLevel(t, name, slices.DeleteFunc(f.hist.bars.y, func(y float64) bool { return y < top/10 }), top, 0.02)
	}
}

func TestTheTallestLevelIsNamedOnALogarithmicAxis(t *testing.T) {
	if got := Hist([]float64{1, 1, 1, 2, 3, 40}).LogX().String(); !strings.Contains(got, "tallest at 1;") {
		t.Error(got)
	}
}

func TestHist2DFollowsEachAxis(t *testing.T) {
	run := collect(t, quantiles(4000, distuv.Uniform{Min: 1, Max: 5}.Quantile), quantiles(4000, distuv.Uniform{Min: -1, Max: 3}.Quantile))
	if f := Hist2D(run).LogY(); f.x.note != "" || f.y.note != "(25% not positive, not shown)" {
		t.Error(f)
	}
	if !Hist2D(run).equal || Hist2D(run).XLim(2, 2.3).equal || !Hist2D(run).EqualAspect().XLim(2, 2.3).equal {
		t.Error("a narrow view should give up equal scales, unless they were asked for")
	}
}

func TestASingularTargetLeavesTheBarsVisible(t *testing.T) {
	// The density is 1/(2√|x|), whose mean over the thousandth next to 0 is √1000.
	for _, side := range []float64{1, -1} {
		target := metro.Density(func(x float64) float64 { return 1 / math.Sqrt(side*x) }).On(min(side, 0), max(side, 0))
		f := Hist(quantiles(10_000, func(p float64) float64 { return side * p * p })).Against(target)
		if top := slices.Max(f.series[1].y); top < 20 || top > 32 {
			t.Errorf("the target rises to %v over bars of %v", top, slices.Max(f.hist.bars.y))
		}
	}
}
