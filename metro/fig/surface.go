package fig

import (
	"fmt"
	"image"
	"image/color"
	imagedraw "image/draw"
	"math"

	xdraw "golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	plotfont "gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
)

// Dots to a CSS pixel, in a PNG and in the images inside an SVG or PDF file.
const (
	screenDots = 2
	printDots  = 3
)

// A surface is a canvas that draws text as outlines, so that every format shows the same glyphs
// with no fonts installed.
type surface struct {
	vg.Canvas
	dot    vg.Length   // the side of a dot
	pixels *image.RGBA // nil in a vector format
	moved  []bool      // for each level of Push, whether coordinates are transformed
	figure *Figure     // whose plot is being drawn
}

func newVector(c vg.Canvas) *surface {
	return &surface{Canvas: c, dot: px / printDots, moved: []bool{false}}
}

func newRaster(width, height int) *surface {
	c := vgimg.NewWith(vgimg.UseWH(vg.Length(width)*px, vg.Length(height)*px), vgimg.UseDPI(96*screenDots))
	return &surface{Canvas: c, dot: px / screenDots, pixels: c.Image().(*image.RGBA), moved: []bool{false}}
}

func (s *surface) Push() {
	s.moved = append(s.moved, s.moved[len(s.moved)-1])
	s.Canvas.Push()
}

func (s *surface) Pop() {
	s.moved = s.moved[:len(s.moved)-1]
	s.Canvas.Pop()
}

func (s *surface) Rotate(angle float64) {
	s.moved[len(s.moved)-1] = true
	s.Canvas.Rotate(angle)
}

func (s *surface) Translate(by vg.Point) {
	s.moved[len(s.moved)-1] = true
	s.Canvas.Translate(by)
}

func (s *surface) Scale(x, y float64) {
	s.moved[len(s.moved)-1] = true
	s.Canvas.Scale(x, y)
}

func (s *surface) Stroke(p vg.Path) { s.Canvas.Stroke(s.checked(p)) }
func (s *surface) Fill(p vg.Path)   { s.Canvas.Fill(s.checked(p)) }

// checked panics, as gonum/plot does on what it cannot draw, if a point of a path is not a number or
// overflows the rasteriser's coordinates, which have 26 bits before the point. It might never return from one.
func (s *surface) checked(p vg.Path) vg.Path {
	const farthest = 1 << 24 // dots
	for _, part := range p {
		if x, y := float64(part.Pos.X/s.dot), float64(part.Pos.Y/s.dot); !finite(x+y) || s.pixels != nil && max(x, -x, y, -y) > farthest {
			panic(fmt.Sprintf("a line reaches (%g, %g), far off the page; rescale the data, or widen the axes", x, y))
		}
	}
	return p
}

// DrawImage copies pixels where it can: vgimg always interpolates, which is slow and blurs cells.
func (s *surface) DrawImage(r vg.Rectangle, img image.Image) {
	if s.pixels == nil || s.moved[len(s.moved)-1] {
		s.Canvas.DrawImage(r, img)
		return
	}
	at := func(l vg.Length) int { return int(math.Round(float64(l / s.dot))) }
	height := s.pixels.Rect.Dy()
	to, from := image.Rect(at(r.Min.X), height-at(r.Max.Y), at(r.Max.X), height-at(r.Min.Y)), img.Bounds()
	switch {
	case to.Size() == from.Size():
		imagedraw.Draw(s.pixels, to, img, from.Min, imagedraw.Over)
	case to.Dx() >= from.Dx() && to.Dy() >= from.Dy():
		xdraw.NearestNeighbor.Scale(s.pixels, to, img, from, imagedraw.Over, nil)
	default:
		xdraw.BiLinear.Scale(s.pixels, to, img, from, imagedraw.Over, nil)
	}
}

func (s *surface) FillString(face plotfont.Face, at vg.Point, text string) {
	var (
		buf      sfnt.Buffer
		path     vg.Path
		previous sfnt.GlyphIndex
		em       = fixed.Int26_6(face.Face.UnitsPerEm())
		scale    = face.Font.Size / vg.Length(em)
	)
	point := func(p fixed.Point26_6) vg.Point {
		return vg.Point{X: at.X + vg.Length(p.X)*scale, Y: at.Y - vg.Length(p.Y)*scale}
	}
	for i, r := range text {
		// A glyph that the font cannot supply is drawn as its box for a missing one, or not at all.
		glyph, _ := face.Face.GlyphIndex(&buf, r)
		if kern, err := face.Face.Kern(&buf, previous, glyph, em, font.HintingNone); i > 0 && err == nil {
			at.X += vg.Length(kern) * scale
		}
		segments, _ := face.Face.LoadGlyph(&buf, glyph, em, nil)
		for _, seg := range segments {
			switch seg.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(point(seg.Args[0]))
			case sfnt.SegmentOpLineTo:
				path.Line(point(seg.Args[0]))
			case sfnt.SegmentOpQuadTo:
				path.QuadTo(point(seg.Args[0]), point(seg.Args[1]))
			case sfnt.SegmentOpCubeTo:
				path.CubeTo(point(seg.Args[0]), point(seg.Args[1]), point(seg.Args[2]))
			}
		}
		advance, _ := face.Face.GlyphAdvance(&buf, glyph, em, font.HintingNone)
		at.X += vg.Length(advance) * scale
		previous = glyph
	}
	if len(path) > 0 {
		s.Fill(path)
	}
}

// dots is a canvas's rectangle, rounded to the dots of the surface under it.
type dots struct {
	vg.Rectangle
	side          vg.Length
	width, height int
}

// surfaceOf returns the surface under c, or nil if the caller is drawing the plot on a canvas of their own.
func surfaceOf(c draw.Canvas) *surface {
	for {
		inner, ok := c.Canvas.(draw.Canvas)
		if !ok {
			s, _ := c.Canvas.(*surface)
			return s
		}
		c = inner
	}
}

func dotsOf(c draw.Canvas) dots {
	d := dots{side: px / printDots}
	if s := surfaceOf(c); s != nil {
		d.side = s.dot
	}
	round := func(l vg.Length) vg.Length { return vg.Length(math.Round(float64(l / d.side))) }
	d.width, d.height = max(int(round(c.Max.X)-round(c.Min.X)), 1), max(int(round(c.Max.Y)-round(c.Min.Y)), 1)
	d.Min = vg.Point{X: round(c.Min.X), Y: round(c.Min.Y)}.Scale(d.side)
	d.Max = d.Min.Add(vg.Point{X: vg.Length(d.width), Y: vg.Length(d.height)}.Scale(d.side))
	return d
}

// point converts a position in dots, from the lower left corner, to the canvas's coordinates.
func (d dots) point(x, y float64) vg.Point {
	return d.Min.Add(vg.Point{X: vg.Length(x), Y: vg.Length(y)}.Scale(d.side))
}

// frame draws a line around c.
func frame(c draw.Canvas) {
	c.SetLineStyle(rule)
	c.Stroke(c.Path())
}

func fill(c draw.Canvas, with color.Color) {
	c.SetColor(with)
	c.Fill(c.Path())
}
