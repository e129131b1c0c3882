package raster

import (
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"metrolab/metro/fig/internal/polyline"
)

// Beyond these a series is drawn as an image: paths would be slow to draw and large to store. The
// limits, like the sizes and opacities below, are empirical choices.
const (
	maxPathLength = 20000 * Pixel
	maxMarkers    = 2000
)

// BarOpacity is that of the inside of a bar.
const BarOpacity = 0.45

// Line joins the points (x[i], y[i]) on the axes of p. A point between two gaps is drawn as a disc, and
// a line too long for a path as a thin solid one in an image.
func Line(c draw.Canvas, p *plot.Plot, x, y []float64, style draw.LineStyle) {
	d := DotsOf(c)
	pieces := d.bounds().Clip(x, y, d.locator(p))
	length := 0.0
	for _, piece := range pieces {
		length += 10 // so that many tiny pieces count as a long line
		for i := 1; i < len(piece); i++ {
			length += math.Abs(piece[i].X-piece[i-1].X) + math.Abs(piece[i].Y-piece[i-1].Y)
		}
	}
	if vg.Length(length)*d.side > maxPathLength {
		hits := newAccumulator(d)
		for _, piece := range pieces {
			hits.addPolyline(piece)
		}
		c.DrawImage(d.Rectangle, hits.image(color.NRGBAModel.Convert(style.Color).(color.NRGBA), 0.5*Pixel, 1))
		return
	}
	for _, piece := range pieces {
		if len(piece) == 1 {
			Disc(c, style.Color, d.Point(piece[0].X, piece[0].Y), 1.5*style.Width)
			continue
		}
		points := make([]vg.Point, len(piece))
		for i, at := range piece {
			points[i] = d.Point(at.X, at.Y)
		}
		c.StrokeLines(style, points)
	}
}

// Markers marks the points (x[i], y[i]) on the axes of p. The more are visible, the smaller and fainter
// they are, so that their density shows. Over colours, a rim that is not nil sets them off unless they are dense.
func Markers(c draw.Canvas, p *plot.Plot, x, y []float64, with color.NRGBA, rim color.Color) {
	d := DotsOf(c)
	locate := d.locator(p)
	var visible []polyline.Point
	for i := range y {
		if at := locate(x[i], y[i]); d.bounds().Contains(at) {
			visible = append(visible, at)
		}
	}
	if n := float64(len(visible)); n > maxMarkers {
		hits := newAccumulator(d)
		for _, at := range visible {
			hits.addPoint(at)
		}
		spacing := math.Sqrt(maxMarkers / n) // between points, relative to that of maxMarkers of them
		c.DrawImage(d.Rectangle, hits.image(with, Pixel*vg.Length(0.6+1.2*spacing), 0.1+0.5*spacing))
		return
	}
	radius := 3 * Pixel
	if len(visible) > 200 {
		radius = 2 * Pixel
	}
	if rim != nil {
		const phases = 4             // places in the side of a dot: so few that a moving cloud finds its stamps again
		for i, at := range visible { // under all the markers, so that a row of them stays one line
			at = polyline.Point{X: math.Round(at.X*phases) / phases, Y: math.Round(at.Y*phases) / phases}
			visible[i] = at
			Disc(c, rim, d.Point(at.X, at.Y), radius+0.6*Pixel)
		}
	} else if len(visible) > 200 {
		with = Fade(with, 0.6)
	}
	for _, at := range visible {
		Disc(c, with, d.Point(at.X, at.Y), radius)
	}
}

// Bars draws bar i from edges[i] to edges[i+1], and from 0 up to heights[i]. They make one outline, so
// that antialiasing leaves no lines between them.
func Bars(c draw.Canvas, p *plot.Plot, edges, heights []float64, with color.NRGBA) {
	d := DotsOf(c)
	locate := d.locator(p)
	within := func(v float64, limit int) float64 {
		if math.IsNaN(v) { // below a logarithmic axis
			return 0
		}
		return min(max(v, 0), float64(limit))
	}
	corner := func(x, y float64) vg.Point {
		at := locate(x, y)
		return d.Point(within(at.X, d.Width), within(at.Y, d.Height))
	}
	outline := []vg.Point{corner(edges[0], 0)}
	for i, height := range heights {
		outline = append(outline, corner(edges[i], height), corner(edges[i+1], height))
	}
	outline = append(outline, corner(edges[len(heights)], 0))
	c.FillPolygon(Fade(with, BarOpacity), outline)
	c.StrokeLines(draw.LineStyle{Color: with, Width: 0.75 * Pixel}, outline)
}

// Disc draws a filled circle.
func Disc(c draw.Canvas, with color.Color, at vg.Point, radius vg.Length) {
	c.SetColor(with)
	if !canvasUnder(c).stampDisc(at, radius) {
		draw.CircleGlyph{}.DrawGlyph(&c, draw.GlyphStyle{Radius: radius}, at)
	}
}

// Fill paints the whole of c.
func Fill(c draw.Canvas, with color.Color) {
	c.SetColor(with)
	c.Fill(c.Path())
}

// Fade multiplies the opacity of a colour by a factor from 0 to 1.
func Fade(c color.NRGBA, opacity float64) color.NRGBA {
	c.A = uint8(float64(c.A) * opacity)
	return c
}
