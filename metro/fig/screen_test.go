package fig

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"

	"metrolab/metro"
	"metrolab/metro/fig/internal/colormap"
	"metrolab/metro/fig/internal/raster"
	"metrolab/metro/fig/internal/scale"
)

// A shown screen is read as a front end reads it: from the PNG and the regions alone.
type shown struct {
	*Screen
	img *image.RGBA
}

// show draws a figure, with the first plots in the given looks.
func show(t *testing.T, f *Figure, looks ...Look) shown {
	t.Helper()
	s, keyed := result(f.Screen(nil))(t), map[string]Look{}
	for i, look := range looks {
		keyed[s.Regions[i].Key] = look
	}
	if len(looks) > 0 {
		s = result(s.Redraw(keyed))(t)
	}
	return shown{s, result(png.Decode(bytes.NewReader(s.PNG)))(t).(*image.RGBA)}
}

func (s Span) fraction(v float64) float64 {
	if s.Log {
		return math.Log(v/s.Min) / math.Log(s.Max/s.Min)
	}
	return (v - s.Min) / (s.Max - s.Min)
}

// dots returns the place of a data point in the picture.
func (r Region) dots(x, y float64) (left, top float64) {
	return raster.ScreenDots * (r.Left + r.Width*r.X.fraction(x)), raster.ScreenDots * (r.Top + r.Height*(1-r.Y.fraction(y)))
}

func (s shown) colorAt(plot int, x, y float64) color.RGBA {
	left, top := s.Regions[plot].dots(x, y)
	return s.img.RGBAAt(int(left), int(top))
}

// centreOf returns the mean place of the dots of a colour, and their number.
func (s shown) centreOf(want color.RGBA) (left, top, n float64) {
	for y := range s.img.Rect.Dy() {
		for x := range s.img.Rect.Dx() {
			if s.img.RGBAAt(x, y) == want {
				left, top, n = left+float64(x)+0.5, top+float64(y)+0.5, n+1
			}
		}
	}
	return left / n, top / n, n
}

func foreignLog() *Figure {
	p := plot.New()
	line, _ := plotter.NewLine(plotter.XYs{{X: 1, Y: 1}, {X: 5, Y: 100}})
	p.Add(line)
	p.Y.Scale, p.Y.Tick.Marker = plot.LogScale{}, plot.LogTicks{}
	return FromPlot(p)
}

func TestRegionsMapDataToTheDotsThatAreDrawn(t *testing.T) {
	const x, y = 2.2, 3.1
	line := func() *Figure { return Line([]float64{1, 90}, []float64{40, 1}).Named("line") }
	for _, size := range [][2]int{{960, 640}, {500, 330}} { // at the second the text shrinks
		plots := []*Figure{
			line(), line().LogX().LogY().YLabel("λ_{j}"), Field(paraboloid, 0, 8, 1, 5).Title("map"),
			HeatMap(mat.NewDense(6, 5, nil)), foreignLog(), line().EqualAspect(),
		}
		for i, p := range plots {
			p.Scatter([]float64{x}, []float64{y}).Color(color.RGBA{0xfe, 0, 0xfe - 30*uint8(i), 0xff})
		}
		f := Panels(plots[0], Panels(plots[1], plots[2]).Columns(1), plots[3], plots[4], plots[5]).Title("all").Resize(size[0], size[1])
		zoom := Look{X: [2]float64{1.5, 4}, Y: [2]float64{2, 4.5}}
		for _, looks := range [][]Look{nil, slices.Repeat([]Look{zoom}, len(plots))} {
			s := show(t, f, looks...)
			if len(s.Regions) != len(plots) || s.Regions[1].Y.Label != "λⱼ" {
				t.Fatalf("regions %+v", s.Regions)
			}
			for i, r := range s.Regions {
				left, top, _ := s.centreOf(color.RGBA{0xfe, 0, 0xfe - 30*uint8(i), 0xff})
				if wantLeft, wantTop := r.dots(x, y); !(math.Hypot(left-wantLeft, top-wantTop) < 0.5) {
					t.Errorf("at %v, %+v puts the point at (%.2f, %.2f), but it is at (%.2f, %.2f)", size, r, wantLeft, wantTop, left, top)
				}
				if looks != nil && (r.X.Min != 1.5 || r.X.Max != 4 || min(r.Y.Min, r.Y.Max) != 2 || max(r.Y.Min, r.Y.Max) != 4.5) {
					t.Errorf("plot %d is zoomed to %+v", i, r)
				}
			}
		}
	}
}

func TestAZoomedMapKeepsItsColoursAndAspect(t *testing.T) {
	s := spectrum(t, 12, 2, twoWells(1))
	f := Mode(s, 2)
	zoomed := show(t, f, Look{X: [2]float64{-0.4, 2}, Y: [2]float64{1.1, -0.1}})
	r := zoomed.Regions[0]
	if math.Abs(r.X.Min+0.8)+math.Abs(r.X.Max-1.6) > 1e-15 || r.Y != (Span{Label: "y", Min: -0.1, Max: 1.1}) || math.Abs(r.Width-2*r.Height) > 1 {
		t.Fatalf("the region is %+v", r)
	}
	for state, phi := range s.Mode(2) {
		if p := s.Chain.Point(state); p[0] > -0.8 && p[1] > -0.1 && p[1] < 1.1 {
			if got, want := zoomed.colorAt(0, p[0], p[1]), colormap.Diverging().At(0.5+phi/f.bar.Hi/2); got != want {
				t.Errorf("at %v the colour is %v, want %v", p, got, want)
			}
		}
	}
	if got := zoomed.colorAt(0, -0.6, 1.13); got != white {
		t.Errorf("the map spills over its top, in %v", got)
	}
}

func TestScreenIsThePNGAndOutlivesChanges(t *testing.T) {
	s := spectrum(t, 8, 2, twoWells(1))
	f := Panels(Mode(s, 1).Scatter([]float64{0}, []float64{0}), Mode(s, 2).Surface(), Hist([]float64{1, 2, 2, 5}))
	want, screen := result(f.PNG())(t), result(f.Screen(map[string]Look{"no such plot": {X: [2]float64{0, 1}}}))(t)
	f.Title("changed").XLim(1, 3).Panel(0).Color(color.Black).ColorLim(0, 1).Line(nil, ramp3)
	var group sync.WaitGroup
	for range 3 {
		group.Go(func() {
			next, err := screen.Redraw(map[string]Look{screen.Regions[0].Key: {X: [2]float64{0, 1}}})
			if err == nil {
				next, err = next.Redraw(nil)
			}
			if err != nil || !bytes.Equal(next.PNG, want) || !bytes.Equal(screen.PNG, want) || screen.At(0, 0, 0).State < 0 {
				t.Errorf("the picture differs, with the error %v", err)
			}
		})
	}
	group.Wait()
	for _, empty := range []*Screen{nil, {}} {
		if _, err := empty.Redraw(nil); err == nil || empty.At(0, 0, 0).State != -1 {
			t.Errorf("%v is drawn", empty)
		}
	}
	if _, err := Line(nil, nil).Screen(nil); err == nil {
		t.Error("a figure with an error is drawn")
	}
}

func TestKeysJoinOnlyPlotsThatBelongTogether(t *testing.T) {
	keys := func(kT float64, j int) (keys []string) {
		s, line := spectrum(t, 6, 3, twoWells(kT)), spectrum(t, 9, 3, metro.Boltzmann(math.Cos, kT).On(0, 6))
		for _, r := range show(t, Panels(
			Mode(s, j), ModeView(s, 3, View{Show: NodalDomains}), Stationary(s.Chain), // the first three belong together
			Mode(s, j).XLabel("a"), Field(paraboloid, 0, 1, 0, 1), Mode(s, j).Surface(), Ladder(s, j), Spectrum(s),
			Mode(line, j), Stationary(line.Chain), Line(nil, []float64{1, kT}), Line(nil, ramp3),
		)).Regions {
			keys = append(keys, r.Key)
		}
		return keys
	}
	first := keys(1, 1)
	if first[0] != first[2] || first[1] != first[2] || len(slices.Compact(slices.Sorted(slices.Values(first)))) != len(first)-2 {
		t.Errorf("keys %q", first)
	}
	if next := keys(2, 2); !slices.Equal(first, next) {
		t.Errorf("the keys change from %q to %q", first, next)
	}
}

func TestAnyLookIsDrawnInsideTheWholeRange(t *testing.T) {
	s, random := spectrum(t, 8, 3, twoWells(0.2)), rand.New(rand.NewPCG(3, 4))
	values := []float64{0, 0, 1, math.Nextafter(1, 2), 1.5, -1, 0.01, 5e-324, 1e-300, math.MaxFloat64, -math.MaxFloat64, inf, -inf, nan}
	pick := func() float64 { return values[random.IntN(len(values))] }
	for _, f := range []*Figure{
		ModeView(s, 2, View{Show: NodalLine}), ModeView(s, 2, View{Show: NodalLine, Surface: true}), Ladder(s, 1), Spectrum(s), Levels(twoWellLevels(t)),
		Hist([]float64{1, 2, 2, 5}).LogY(), Line([]float64{-math.MaxFloat64, math.MaxFloat64}, []float64{1e-310, 1e300}).LogY().Dashed(),
		Contour(paraboloid, 0.5, 2, 0.5, 2).LogX(), foreignLog(), FromPlot(plot.New()), New(),
	} {
		whole := result(f.Resize(260, 200).Screen(nil))(t)
		for range 25 {
			look := Look{[2]float64{pick(), pick()}, [2]float64{pick(), pick()}, true, pick(), pick()}
			next, err := whole.Redraw(map[string]Look{whole.Regions[0].Key: look})
			if err != nil {
				t.Fatalf("%v in %+v: %v", f, look, err)
			}
			r, all := next.Regions[0], whole.Regions[0]
			inside := func(a, b Span) bool {
				return b.Min <= a.Min && a.Min < a.Max && a.Max <= b.Max && scale.Finite(a.Min) && scale.Finite(a.Max)
			}
			if !inside(r.X, all.X) || !inside(r.Y, all.Y) || !(r.Width > 5 && r.Height > 5 && math.Abs(r.Azimuth) < 360 && r.Elevation >= 0 && r.Elevation <= 90) {
				t.Errorf("%v in %+v has the region %+v", f, look, r)
			}
			next.At(random.IntN(3)-1, pick(), pick())
		}
	}
	for _, ignored := range [][2]float64{{nan, 1}, {0, inf}, {1, 1}, {7, 8}} {
		if got := show(t, Mode(s, 1), Look{X: ignored}).Regions[0].X; got.Min != -1.6 || got.Max != 1.6 {
			t.Errorf("the range %v gives %+v", ignored, got)
		}
	}
}

func TestALookTurnsASurface(t *testing.T) {
	// From straight above, the point that is at the right is at the bottom after a quarter turn.
	mark := color.RGBA{0xfe, 0, 0xfe, 0xff}
	f := Surface(paraboloid, -1, 1, -1, 1).Scatter([]float64{0.8}, []float64{0}).Color(mark)
	var at [4]complex128
	for i := range at {
		s := show(t, f, Look{Turned: true, Azimuth: 360 + 90*float64(i), Elevation: 200})
		if r := s.Regions[0]; !r.Surface || r.Azimuth != 90*float64(i) || r.Elevation != 90 {
			t.Fatalf("the region is %+v", r)
		}
		left, top, _ := s.centreOf(mark)
		at[i] = complex(left, top)
	}
	if across, down := at[0]-at[2], at[1]-at[3]; !(real(across) > 300 && math.Abs(imag(across)) < 1 && math.Abs(imag(down)-real(across)) < 1) {
		t.Errorf("the point visits %v", at)
	}
}

func TestASurfaceHidesWhatLiesBehindIt(t *testing.T) {
	mark := color.RGBA{0xfe, 0, 0xfe, 0xff}
	ridge := func() *Figure { return Surface(func(_, y float64) float64 { return -y * y }, -1, 1, -1, 1) }
	for _, f := range []*Figure{ridge().Scatter([]float64{0}, []float64{0.6}), ridge().Line([]float64{-2, 2}, []float64{0.6, 0.6})} {
		for azimuth, visible := range map[float64]bool{0: false, 180: true} {
			if _, _, n := show(t, f.Color(mark), Look{Turned: true, Azimuth: azimuth, Elevation: 10}).centreOf(mark); (n > 0) != visible {
				t.Errorf("from %v°, %v dots show of %v", azimuth, n, f)
			}
		}
	}
}

func TestPointsOverAModeLeaveItsRanges(t *testing.T) {
	square, line := spectrum(t, 8, 1, twoWells(1)), spectrum(t, 9, 1, metro.Boltzmann(math.Cos, 1).On(0, 6))
	mark := color.RGBA{0xfe, 0, 0xfe, 0xff}
	for _, f := range []*Figure{Mode(square, 1), Mode(line, 1), Section(square.Chain, square.Mode(1), Plane{Across: 1}), ModeView(line, 1, View{Show: NodalLine})} {
		before := show(t, f).Regions[0]
		after := show(t, f.Overlay([]float64{1, 50, 1}, []float64{0.5, 0.5, -50}).Color(mark))
		if after.Regions[0] != before || after.colorAt(0, 1, 0.5) != mark {
			t.Errorf("points change %+v to %+v, and have the colour %v", before, after.Regions[0], after.colorAt(0, 1, 0.5))
		}
	}
}
