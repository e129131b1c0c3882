package fig

import (
	"cmp"
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

const (
	lineWidth = 1.75 * px

	// Beyond these a series is drawn as an image: paths would be slow to draw and large to store.
	maxPathLength = 20000 * px
	maxMarkers    = 2000
)

// An xy is a position in dots from the lower left corner of the data area.
type xy struct{ x, y float64 }

// locator returns the function that takes data to dots.
func locator(d dots, p *plot.Plot) func(x, y float64) xy {
	return func(x, y float64) xy { return xy{p.X.Norm(x) * float64(d.width), p.Y.Norm(y) * float64(d.height)} }
}

// Plot implements plot.Plotter.
func (s *series) Plot(c draw.Canvas, p *plot.Plot) {
	d := dotsOf(c)
	switch s.mark {
	case lineMark:
		s.drawLine(c, d, s.polylines(d, locator(d, p)))
	case pointMark:
		s.drawPoints(c, d, locator(d, p))
	case barMark:
		s.drawBars(c, d, locator(d, p))
	}
}

// Thumbnail implements plot.Thumbnailer.
func (s *series) Thumbnail(c *draw.Canvas) {
	switch s.mark {
	case lineMark:
		c.StrokeLine2(s.lineStyle(), c.Min.X, c.Center().Y, c.Max.X, c.Center().Y)
	case pointMark:
		disc(*c, s.color, c.Center(), 3*px)
	case barMark:
		fill(*c, s.faded(barOpacity))
	}
}

func (s *series) lineStyle() draw.LineStyle {
	style := draw.LineStyle{Color: s.color, Width: cmp.Or(s.width, lineWidth)}
	if s.dashed {
		style.Dashes = []vg.Length{6 * px, 3 * px}
	}
	return style
}

func (s *series) faded(opacity float64) color.NRGBA {
	c := s.color
	c.A = uint8(float64(c.A) * opacity)
	return c
}

func disc(c draw.Canvas, with color.Color, at vg.Point, radius vg.Length) {
	c.DrawGlyphNoClip(draw.GlyphStyle{Color: with, Radius: radius, Shape: draw.CircleGlyph{}}, at)
}

// polylines returns the visible pieces of the line, less the points within a dot of the one before.
func (s *series) polylines(d dots, locate func(x, y float64) xy) [][]xy {
	var (
		pieces   [][]xy
		piece    []xy
		previous = xy{math.NaN(), math.NaN()}
	)
	finish := func() {
		if len(piece) > 0 {
			pieces, piece = append(pieces, piece), nil
		}
	}
	for i := range s.y {
		from, to := previous, locate(s.x[i], s.y[i])
		previous = to
		if !finite(to.x + to.y) {
			finish()
			continue
		}
		if !finite(from.x + from.y) {
			from = to
		}
		a, b, visible := clip(from, to, d)
		if !visible {
			continue
		}
		if piece == nil {
			piece = append(piece, a)
		}
		// The last point is provisional until it lies a dot away from the one before it.
		if n := len(piece); n > 1 && math.Abs(piece[n-1].x-piece[n-2].x)+math.Abs(piece[n-1].y-piece[n-2].y) < 1 {
			piece[n-1] = b
		} else if b != piece[n-1] {
			piece = append(piece, b)
		}
		if b != to {
			finish()
		}
	}
	finish()
	return pieces
}

// clip cuts a segment to the data area, an edge at a time. It measures from the nearer end, since
// the other may be too far away for its position to have any digits left at this scale.
func clip(a, b xy, d dots) (xy, xy, bool) {
	const slack = 1e-6 // keeps a point that rounding put just outside
	for _, limit := range [2]float64{float64(d.width), float64(d.height)} {
		if a.x < -slack && b.x < -slack || a.x > limit+slack && b.x > limit+slack {
			return a, b, false
		}
		cut := func(p, other xy) xy {
			if p.x >= -slack && p.x <= limit+slack {
				return p
			}
			edge := min(max(p.x, 0), limit)
			return xy{edge, other.y + (p.y-other.y)*((edge-other.x)/(p.x-other.x))}
		}
		a, b = cut(a, b), cut(b, a)
		a, b = xy{a.y, a.x}, xy{b.y, b.x}
	}
	return a, b, finite(a.x + a.y + b.x + b.y)
}

func (s *series) drawLine(c draw.Canvas, d dots, pieces [][]xy) {
	length := 0.0
	for _, piece := range pieces {
		length += 10
		for i := 1; i < len(piece); i++ {
			length += math.Abs(piece[i].x-piece[i-1].x) + math.Abs(piece[i].y-piece[i-1].y)
		}
	}
	if vg.Length(length)*d.side > maxPathLength {
		t := newTally(d)
		for _, piece := range pieces {
			t.polyline(piece)
		}
		c.DrawImage(d.Rectangle, t.image(s.color, 0.5*px, 1))
		return
	}
	for _, piece := range pieces {
		if len(piece) == 1 {
			disc(c, s.color, d.point(piece[0].x, piece[0].y), 1.5*s.lineStyle().Width)
			continue
		}
		points := make([]vg.Point, len(piece))
		for i, p := range piece {
			points[i] = d.point(p.x, p.y)
		}
		c.StrokeLines(s.lineStyle(), points)
	}
}

// drawPoints draws smaller and fainter markers the more there are, so that their density shows.
func (s *series) drawPoints(c draw.Canvas, d dots, locate func(x, y float64) xy) {
	var visible []xy
	for i := range s.y {
		p := locate(s.x[i], s.y[i])
		if _, _, inside := clip(p, p, d); inside {
			visible = append(visible, p)
		}
	}
	if n := float64(len(visible)); n > maxMarkers {
		t := newTally(d)
		for _, p := range visible {
			t.point(p)
		}
		crowding := math.Sqrt(maxMarkers / n)
		c.DrawImage(d.Rectangle, t.image(s.color, px*vg.Length(0.6+1.2*crowding), 0.1+0.5*crowding))
		return
	}
	radius, with := 3*px, s.color
	if len(visible) > 200 {
		radius, with = 2*px, s.faded(0.6)
	}
	for _, p := range visible {
		disc(c, with, d.point(p.x, p.y), radius)
	}
}

const barOpacity = 0.45

// drawBars draws the bars as one outline, which leaves no seams between them.
func (s *series) drawBars(c draw.Canvas, d dots, locate func(x, y float64) xy) {
	within := func(v float64, limit int) float64 {
		if math.IsNaN(v) { // below a logarithmic axis
			return 0
		}
		return min(max(v, 0), float64(limit))
	}
	corner := func(x, y float64) vg.Point {
		p := locate(x, y)
		return d.point(within(p.x, d.width), within(p.y, d.height))
	}
	outline := []vg.Point{corner(s.x[0], 0)}
	for i, height := range s.y {
		outline = append(outline, corner(s.x[i], height), corner(s.x[i+1], height))
	}
	outline = append(outline, corner(s.x[len(s.y)], 0))
	c.FillPolygon(s.faded(barOpacity), outline)
	c.StrokeLines(draw.LineStyle{Color: s.color, Width: 0.75 * px}, outline)
}
