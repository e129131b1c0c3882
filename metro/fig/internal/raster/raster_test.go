package raster

import (
	"bytes"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/spatial/r3"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/recorder"

	"metrolab/metro/fig/internal/colormap"
	"metrolab/metro/fig/internal/field"
	"metrolab/metro/fig/internal/polyline"
	"metrolab/metro/fig/internal/scale"
	"metrolab/metro/fig/internal/typeset"
)

var (
	white = color.RGBA{0xff, 0xff, 0xff, 0xff}
	black = color.NRGBA{A: 0xff}
)

const side = 100 // of a page, in dots

// A page is a bitmap whose axes run from 0 to 1.
type page struct {
	draw.Canvas
	pixels *image.RGBA
	plot   *plot.Plot
}

func newPage() page {
	const length = side / ScreenDots * Pixel
	base, p := NewImage(side/ScreenDots, side/ScreenDots), plot.New()
	p.X.Min, p.X.Max, p.Y.Min, p.Y.Max = 0, 1, 0, 1
	return page{draw.NewCanvas(&base, length, length), base.Pixels, p}
}

func (p page) at(x, y float64) color.RGBA { return p.pixels.RGBAAt(int(x*side), side-1-int(y*side)) }

func TestDotsFollowTheBaseOfACroppedCanvas(t *testing.T) {
	if d := DotsOf(draw.Crop(newPage().Canvas, 10.1*Pixel, 0, 0, -0.9*Pixel)); d.Width != 80 || d.Height != 98 || d.Point(2, 0).X != 11*Pixel {
		t.Errorf("a bitmap has %+v", d)
	}
	vector := NewVector(new(recorder.Canvas))
	for _, base := range []vg.Canvas{&vector, new(recorder.Canvas)} {
		if d := DotsOf(draw.NewCanvas(base, vg.Inch, vg.Inch)); d.Width != 288 {
			t.Errorf("an inch of %T has %d dots", base, d.Width)
		}
	}
}

func TestMarksCoverTheirPoints(t *testing.T) {
	style, many := draw.LineStyle{Color: black, Width: Pixel}, func(v ...float64) []float64 { return slices.Repeat(v, 3000) }
	for name, mark := range map[string]func(p page){
		"line":          func(p page) { Line(p.Canvas, p.plot, []float64{0, 3}, []float64{0, 9}, style) },
		"lone point":    func(p page) { Line(p.Canvas, p.plot, []float64{0.25}, []float64{0.75}, style) },
		"dense line":    func(p page) { Line(p.Canvas, p.plot, many(0, 0.5), many(1, 0.5), style) },
		"markers":       func(p page) { Markers(p.Canvas, p.plot, []float64{0.25}, []float64{0.75}, black, nil) },
		"dense markers": func(p page) { Markers(p.Canvas, p.plot, many(0.25), many(0.75), black, nil) },
		"bars":          func(p page) { Bars(p.Canvas, p.plot, []float64{0, 0.5, 1}, []float64{7, 0.1}, black) },
	} {
		p := newPage()
		if mark(p); p.at(0.25, 0.75).R > 150 || p.at(0.75, 0.25) != white || p.at(0.75, 0.75) != white {
			t.Errorf("%s: the point is %v, and two others are %v and %v", name, p.at(0.25, 0.75), p.at(0.75, 0.25), p.at(0.75, 0.75))
		}
	}
}

func TestOverlappingDiscsCompound(t *testing.T) {
	a := newAccumulator(Dots{side: 1, Width: 9, Height: 5})
	for range 3 {
		a.addPoint(polyline.Point{X: 2.5, Y: 1.5})
	}
	img := a.image(black, 1, 0.5)
	// Three discs let 1/2³ through at the centre, and (3/4)³ on the rim, where each covers half a dot.
	if centre, rim, beyond := img.NRGBAAt(2, 3).A, img.NRGBAAt(3, 3).A, img.NRGBAAt(4, 3).A; centre != 223 || rim != 147 || beyond != 0 {
		t.Errorf("opacities %d, %d and %d", centre, rim, beyond)
	}
}

func TestTextBecomesOutlinesAndWildPathsPanic(t *testing.T) {
	var record recorder.Canvas
	c := NewVector(&record)
	c.FillString(font.DefaultCache.Lookup(typeset.Font(10), 10), vg.Point{}, "λ")
	if _, filled := record.Actions[0].(*recorder.Fill); !filled || len(record.Actions) != 1 {
		t.Errorf("text is drawn as %v", record.Actions)
	}
	for _, x := range []float64{math.NaN(), 1e9} {
		func() {
			defer func() {
				if recover() == nil {
					t.Errorf("drew a line to %v", x)
				}
			}()
			newPage().Stroke(vg.Path{{Type: vg.MoveComp}, {Type: vg.LineComp, Pos: vg.Point{X: vg.Length(x)}}})
		}()
	}
}

func unitField(nx, ny int, values []float64) *field.Field {
	return &field.Field{NX: nx, NY: ny, Values: values, X: scale.Extent{Hi: 1}, Y: scale.Extent{Hi: 1}}
}

func TestHeatMapIsSharpOrAveraged(t *testing.T) {
	m := colormap.Sequential()
	p, colors := newPage(), colormap.Scale{Hi: 1, Map: m}
	HeatMap(p.Canvas, p.plot, unitField(2, 2, []float64{0, 0.25, math.NaN(), 1}), &colors)
	got := []color.RGBA{p.at(0.495, 0.495), p.at(0.505, 0.495), p.at(0.495, 0.505), p.at(0.505, 0.505)}
	if want := []color.RGBA{m.At(0), m.At(0.25), colormap.Missing, m.At(1)}; !slices.Equal(got, want) {
		t.Errorf("the dots about the centre are %v, want %v", got, want)
	}
	HeatMap(p.Canvas, p.plot, unitField(4*side, 1, slices.Repeat([]float64{0, 0, 0, 1e9}, side)), &colors)
	if got := p.at(0.3, 0.3); got != m.At(0.25) {
		t.Errorf("four cells in a dot are %v, want %v", got, m.At(0.25))
	}
	if Gradient(p.Canvas, m); p.at(0.5, 0.255) != m.At(0.255) {
		t.Errorf("the gradient is %v, want %v", p.at(0.5, 0.255), m.At(0.255))
	}
}

func TestProjectionFitsTheBox(t *testing.T) {
	// From the right, at no elevation, y runs across and z up.
	view := NewCamera(90, 0).Fit(r3.Vec{X: 1, Y: 1, Z: 0.5}, Dots{Width: 100, Height: 80})
	if got, want := view.Project(r3.Vec{X: 1, Y: 1, Z: 1}), (r3.Vec{X: 100, Y: 65, Z: 50}); r3.Norm(r3.Sub(got, want)) > 1e-12 {
		t.Errorf("the corner is at %v, want %v", got, want)
	}
}

func TestTheNearerTriangleShowsInEitherOrder(t *testing.T) {
	for _, depths := range [][]float64{{1, 2}, {2, 1}} {
		b := depthBuffer{4, 4, make([]fragment, 16)}
		for _, z := range depths {
			b.triangle(&vertex{Vec: r3.Vec{Z: z}}, &vertex{Vec: r3.Vec{X: 4, Z: z}, height: 1}, &vertex{Vec: r3.Vec{Y: 4, Z: z}})
		}
		if inside, outside := b.fragments[1], b.fragments[15]; inside != (fragment{depth: 2, height: 1.5 / 4}) || outside != (fragment{}) {
			t.Errorf("depths %v give %v inside and %v outside", depths, inside, outside)
		}
	}
}

func TestALevelSurfaceFromAboveIsEvenlyLit(t *testing.T) {
	p, m := newPage(), colormap.Sequential()
	view := NewCamera(0, 90).Fit(r3.Vec{X: 1, Y: 1, Z: 1}, DotsOf(p.Canvas))
	s := Surface{Field: unitField(2, 2, []float64{1, 1, 1, 1}), Colors: &colormap.Scale{Hi: 1, Map: m}, X: &p.plot.X, Y: &p.plot.Y}
	s.Draw(p.Canvas, &view)
	for dot := range side * side { // the top of the map has a red of 255, and 255·(0.68 + 0.32·0.66) = 227
		if got := p.pixels.RGBAAt(dot%side, dot/side); got.R != 227 {
			t.Fatalf("dot %d is %v", dot, got)
		}
	}
	s.Field.Values, s.Contours = []float64{0, 1, 0, 1}, []Contour{{0.3, color.RGBA(black)}}
	if s.Draw(p.Canvas, &view); p.at(0.295, 0.5) != color.RGBA(black) || p.at(0.32, 0.5) == color.RGBA(black) {
		t.Error("the contour is not at 0.3 alone")
	}
}

func TestStampsAreExactlyTheFilledOutlines(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	face := font.DefaultCache.Lookup(typeset.Font(12*Pixel), 12*Pixel)
	for trial := range 400 {
		stamped, filled := NewImage(70, 40), NewImage(70, 40)
		at := vg.Point{X: vg.Length(60*random.Float64() - 3), Y: vg.Length(36*random.Float64() - 3)}
		if trial%2 == 0 { // where the rasteriser's rounding has ties
			at = vg.Point{X: vg.Length(random.IntN(70*256)) * Pixel / 256, Y: vg.Length(random.IntN(40*256)) * Pixel / 256}
		}
		with, radius := color.NRGBA{R: 200, G: 90, B: 30, A: uint8(255 - trial%3*70)}, vg.Length(2+trial%7)*Pixel
		for _, c := range []*Canvas{&stamped, &filled} {
			c.Zoom([]vg.Length{1, 1, 0.7}[trial%3])
			if trial%5 == 0 {
				c.Translate(vg.Point{X: 30, Y: 1.3})
				c.Rotate(1)
				c.Scale(1, 0.9)
			}
			c.SetColor(with)
			c.Push()
			c.SetColor(white)
			c.Rotate(2)
			c.Pop()
		}
		for range 2 { // the second time from memory, and over ink
			const text = "Wφj—7∇"
			stamped.FillString(face, at, text)
			Disc(draw.Canvas{Canvas: &stamped}, with, at, radius)
			filled.Fill(typeset.Outline(face, at, text))
			draw.CircleGlyph{}.DrawGlyph(&draw.Canvas{Canvas: &filled}, draw.GlyphStyle{Radius: radius}, at)
		}
		if !bytes.Equal(stamped.Pixels.Pix, filled.Pixels.Pix) {
			t.Fatalf("trial %d, at %v: the pixels differ", trial, at)
		}
	}
}
