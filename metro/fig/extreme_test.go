package fig

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"metrolab/metro"
	"metrolab/metro/fig/internal/scale"
)

func TestSubnormalValuesGetTheirColours(t *testing.T) {
	p := look(t, HeatMap(mat.NewDense(1, 3, []float64{-5e-324, 0, 5e-324})))
	if !blue(p.at(0, 0)) || blue(p.at(1, 0)) || red(p.at(1, 0)) || !red(p.at(2, 0)) {
		t.Errorf("the colours are %v, %v and %v", p.at(0, 0), p.at(1, 0), p.at(2, 0))
	}
}

// extremes are ranges that are subnormal, huge, nearly a point, or a point.
var extremes = [][2]float64{
	{-5e-324, 5e-324}, {0, 5e-324}, {5e-324, 1e-323}, {1e-320, 3e-320}, {1e-310, 1e-310 + 1e-322}, {0, 1e-300}, {5e-324, math.MaxFloat64},
	{-math.MaxFloat64, math.MaxFloat64}, {-1e308, 1e308}, {0, 1e308}, {1.7e308, math.MaxFloat64}, {1e-200, 1e200}, {-1e-200, 1e-200},
	{1, 1 + 0x1p-52}, {1, 1 + 1e-13}, {1, 1 + 3e-12}, {1e15, 1e15 + 2}, {-1e300, -1e300 + 1e285},
	{0, 0}, {5e-324, 5e-324}, {1, 1}, {math.MaxFloat64, math.MaxFloat64}, {0, 1}, {-3, 1000},
}

func TestExtremeRangesGiveAPictureOrARemedy(t *testing.T) {
	trials := 360
	if testing.Short() {
		trials = 60
	}
	for trial := range trials {
		rng := rand.New(rand.NewPCG(7, uint64(trial)))
		var used [][2]float64
		span := func() (lo, hi float64) {
			used = append(used, extremes[rng.IntN(len(extremes))])
			return used[len(used)-1][0], used[len(used)-1][1]
		}
		values := func(n int) []float64 {
			lo, hi := span()
			levels := []int{1, 4, 1 << 30}[rng.IntN(3)]
			return cycle(n, 1, func(float64) float64 {
				return min(max(scale.Lerp(lo, hi, float64(rng.IntN(levels+1))/float64(levels)), lo), hi)
			})
		}
		run := func() *metro.Run { return collect(t, values(60), values(60)) }
		matrix := func() *Figure { return HeatMap(mat.NewDense(3, 4, values(12))) }
		kinds := []func() *Figure{
			func() *Figure { return Line(values(9), values(9)).Dashed() },
			func() *Figure { return Scatter(values(9), values(9)) },
			func() *Figure { return Line(values(2500), values(2500)).Scatter(values(2500), values(2500)) },
			func() *Figure { lo, hi := span(); return Curve(math.Abs, lo, hi) },
			matrix,
			func() *Figure { return matrix().Contours().ColorLim(span()) },
			func() *Figure { return matrix().Contours().Surface() },
			func() *Figure {
				lo, hi := span()
				return Contour(math.Max, lo, hi, -1, 1).ViewFrom(float64(rng.IntN(360)), 30)
			},
			func() *Figure { lo, hi := span(); return Contour(math.Min, lo, hi, lo, hi) },
			func() *Figure { return Hist(values(200)) },
			func() *Figure { return Hist(values(200)).Bins(1 + rng.IntN(3)*4999) },
			func() *Figure {
				return Hist(values(200)).Against(metro.LogDensity(func(x float64) float64 { return -math.Abs(x) }))
			},
			func() *Figure { return Hist2D(run()) },
			func() *Figure { return Hist2D(run()).Against(bowl) },
			func() *Figure { return Trace(run(), 0) },
			func() *Figure { return RunningMean(run(), 0) },
			func() *Figure { return Autocorrelation(run(), 0) },
			func() *Figure {
				p, x, y := plot.New(), values(2), values(2)
				p.Add(result(plotter.NewLine(plotter.XYs{{X: x[0], Y: y[0]}, {X: x[1], Y: y[1]}}))(t))
				return FromPlot(p)
			},
		}
		f := kinds[trial%len(kinds)]().Resize(400, 240)
		for _, change := range []func() *Figure{f.LogX, f.LogY, f.EqualAspect, func() *Figure { return f.XLim(span()) }, func() *Figure { return f.YLim(span()) }} {
			if rng.IntN(5) == 0 {
				change()
			}
		}
		data, err := []func() ([]byte, error){f.PNG, f.PNG, f.PNG, f.SVG}[rng.IntN(4)]()
		// A refusal names its remedy after a semicolon. A panic that was caught does not count, but in the caller's own plotter.
		if err != nil && (!strings.Contains(err.Error(), ";") || strings.Contains(err.Error(), "cannot be drawn") && !f.foreign) || len(data) > 4<<20 {
			t.Errorf("trial %d, of kind %d on %v: %d bytes, error %v", trial, trial%len(kinds), used, len(data), err)
		}
	}
}

func TestHugeRequestsAreRefused(t *testing.T) {
	line, animation := Line(nil, ramp3), Animate()
	nested := line
	for range 60 {
		nested = Panels(nested, nested)
	}
	for range 1_000_000 {
		animation.Add(line)
	}
	for want, err := range map[string]error{
		"give sides": New().Resize(math.MaxInt, math.MaxInt).Err(), "bins": Hist(ramp3).Bins(math.MaxInt).Err(),
		"at most 4096": nested.Err(), "1000000 frames": animation.Err(),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if width, _ := Panels(line, line).Columns(math.MaxInt).Size(); width != pageWidth || len(animation.frames) > 524 {
		t.Errorf("%d pixels wide, and %d frames kept", width, len(animation.frames))
	}
}

func TestAFrameIsTheFigureAsItWasAdded(t *testing.T) {
	m := mat.NewDense(2, 2, []float64{1, 2, 3, 4})
	y := slices.Clone(ramp3)
	for i, c := range []struct {
		f      *Figure
		change func(*Figure)
	}{
		{HeatMap(m).Surface(), func(f *Figure) { m.Zero(); f.ViewFrom(100, 20).ColorLim(0, 9).Contours() }},
		{Line(nil, y), func(f *Figure) {
			clear(y)
			f.Dashed().Named("a").Scatter(nil, y).Title("b").Plot().Add(plotter.NewGrid())
		}},
		{Panels(Hist(ramp3), Hist2D(collect(t, ramp3, ramp3))), func(f *Figure) { f.Bins(2).LogX() }},
	} {
		want, animation := result(c.f.PNG())(t), Animate(c.f)
		c.change(c.f)
		animation.Add(c.f)
		if !slices.Equal(result(animation.frames[0].PNG())(t), want) || slices.Equal(result(animation.frames[1].PNG())(t), want) {
			t.Errorf("animation %d does not show its figure before and after the change", i)
		}
	}
}

func TestArgumentsAreNotWrittenTo(t *testing.T) {
	spare := []int{9, 9, 9, 9, 9, 9}
	c := result(metro.Grid(t.Context(), 4, flatCube))(t)
	Slices(c, c.Pi(), "z", spare[:0]...)
	if Trace(collect(t, ramp3, ramp3), spare[:0]...); slices.Min(spare) != 9 {
		t.Errorf("the caller's slice became %v", spare)
	}
	shifts := metro.LogDensity(func(x []float64) float64 { x[0] -= 0.2; return -x[0] * x[0] / 2 }).InDim(1)
	checkCurve(t, Hist(ramp3).Against(shifts), func(x float64) float64 { return math.Exp(-(x-0.2)*(x-0.2)/2) / math.Sqrt(2*math.Pi) })
}
