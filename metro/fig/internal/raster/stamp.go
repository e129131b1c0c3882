package raster

import (
	"image"
	"math"
	"sync"

	"git.sr.ht/~sbinet/gg"
	freetype "github.com/golang/freetype/raster"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"

	"metrolab/metro/fig/internal/memo"
	"metrolab/metro/fig/internal/typeset"
)

// A stamp is what the rasteriser makes of an outline: how much of each dot it covers. Frames repeat their
// labels and markers, so stamps are remembered. Painting one gives exactly the pixels of [Canvas.Fill], which
// stored notebooks are compared with. So each is keyed by all that the rasteriser sees, and the outlines below
// are rounded at the same steps as in vgimg and gg.
type stamp []freetype.Span

// Paint implements freetype.Painter, by recording the spans.
func (s *stamp) Paint(spans []freetype.Span, _ bool) { *s = append(*s, spans...) }

var rasterisers = sync.Pool{New: func() any { return &freetype.Rasterizer{UseNonZeroWinding: true} }}

// newStamp rasterises the outline that trace draws, on a bitmap of a size.
func newStamp(size image.Point, trace func(*freetype.Rasterizer)) (s stamp) {
	r := rasterisers.Get().(*freetype.Rasterizer)
	defer rasterisers.Put(r)
	r.SetBounds(size.X, size.Y)
	trace(r)
	r.Rasterize(&s)
	return s
}

// press paints a stamp in the current colour, with its origin at a dot.
func (c *Canvas) press(s stamp, origin image.Point) {
	moved := *c.Pixels
	moved.Rect = moved.Rect.Sub(origin)
	painter := freetype.RGBAPainter{Image: &moved}
	painter.SetColor(c.state().color)
	painter.Paint(s, true)
}

// onBitmap takes a point, in unzoomed dots, to the rasteriser's coordinates.
func onBitmap(m *gg.Matrix, x, y float64) fixed.Point26_6 {
	x, y = m.TransformPoint(x, y)
	return gg.Point{X: x, Y: y}.Fixed()
}

// A label is text in its place on a bitmap.
type label struct {
	face   font.Face
	text   string
	at     vg.Point
	matrix gg.Matrix
	page   image.Point
}

var labelStamp = memo.Func(1024, label.stamp)

// stamp returns nil for a font of cubic curves, which gg flattens in its own way.
func (l label) stamp() stamp {
	path := typeset.Outline(l.face, l.at, l.text)
	for _, part := range path {
		if len(part.Control) > 1 {
			return nil
		}
	}
	place := func(p vg.Point) fixed.Point26_6 {
		return onBitmap(&l.matrix, p.X.Dots(ScreenDPI), p.Y.Dots(ScreenDPI))
	}
	return newStamp(l.page, func(r *freetype.Rasterizer) {
		for _, part := range path { // a font closes its contours
			switch part.Type {
			case vg.MoveComp:
				r.Start(place(part.Pos))
			case vg.LineComp:
				r.Add1(place(part.Pos))
			default:
				r.Add2(place(part.Control[0]), place(part.Pos))
			}
		}
	})
}

// stampText draws text on a bitmap, and reports whether it could.
func (c *Canvas) stampText(face font.Face, at vg.Point, text string) bool {
	const largest = 256 // dots to the em
	if c.Pixels == nil || !(face.Font.Size <= largest*c.dot) {
		return false
	}
	c.checked(vg.Path{{Pos: at}})
	s := labelStamp(label{face, text, at, c.state().matrix, c.Pixels.Rect.Size()})
	c.press(s, image.Point{})
	return s != nil
}

const (
	discArcs = 16  // the parabolas of which gg makes a circle
	discBox  = 64  // dots: the side of the largest disc that is stamped
	widePage = 121 // dots: from this width on, the rasteriser divides curves alike on every bitmap
)

// A disc is the outline of a marker, from the corner of a dot: a line to the first arc, and then the control
// point and the end of each.
type disc [2 + 2*discArcs]fixed.Point26_6

var discStamp = memo.Func(2048, func(d disc) stamp {
	return newStamp(image.Pt(widePage, discBox), func(r *freetype.Rasterizer) {
		r.Start(d[0])
		r.Add1(d[1])
		for i := 2; i < len(d); i += 2 {
			r.Add2(d[i], d[i+1])
		}
		r.Add1(d[0])
	})
})

// unitCircle holds the ends and the middles of the arcs.
var unitCircle = func() (points [2*discArcs + 1]gg.Point) {
	angle := func(end int) float64 { return 2 * math.Pi * (float64(end) / discArcs) }
	for i := range points {
		a := (angle(i/2) + angle((i+1)/2)) / 2
		points[i] = gg.Point{X: math.Cos(a), Y: math.Sin(a)}
	}
	return points
}()

// stampDisc fills a circle on a bitmap, and reports whether it could. c may be nil.
func (c *Canvas) stampDisc(at vg.Point, radius vg.Length) bool {
	if c == nil || !c.direct() || c.Pixels.Rect.Dx() < widePage || !(radius > 0 && radius < (discBox/2-3)*c.dot) {
		return false
	}
	c.checked(vg.Path{{Pos: at}})
	m := &c.state().matrix
	x, y, r := at.X.Dots(ScreenDPI), at.Y.Dots(ScreenDPI), radius.Dots(ScreenDPI)
	centre, reach := onBitmap(m, x, y), int(radius/c.dot)+2
	origin := image.Pt(centre.X.Floor()-reach, centre.Y.Floor()-reach)
	if origin.X < 0 || origin.Y < 0 { // the rasteriser rounds negative coordinates the other way
		return false
	}
	corner := fixed.P(origin.X, origin.Y)
	place := func(x, y float64) fixed.Point26_6 { return onBitmap(m, x, y).Sub(corner) }
	around := func(i int) (float64, float64) { return x + r*unitCircle[i].X, y + r*unitCircle[i].Y }
	d := disc{place((at.X + radius).Dots(ScreenDPI), y), place(around(0))}
	for i := 2; i < len(d); i += 2 {
		fromX, fromY := around(i - 2)
		midX, midY := around(i - 1)
		toX, toY := around(i)
		d[i], d[i+1] = place(2*midX-fromX/2-toX/2, 2*midY-fromY/2-toY/2), place(toX, toY)
	}
	c.press(discStamp(d), origin)
	return true
}
