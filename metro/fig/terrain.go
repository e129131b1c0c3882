package fig

import (
	"errors"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Surface draws fn over a rectangle as a shaded surface. It is [Field] and then [Figure.Surface].
func Surface(fn func(x, y float64) float64, x0, x1, y0, y1 float64) *Figure {
	return Field(fn, x0, x1, y0, y1).Surface()
}

// Surface raises a heat map into a shaded surface. Height and colour both follow the colour bar,
// so [Figure.ColorLim] also cuts the surface off. Cells without a value leave a hole.
func (f *Figure) Surface() *Figure { return f.ViewFrom(30, 38) }

// ViewFrom is [Figure.Surface] seen from a chosen side, in degrees. At an azimuth of 0 the horizontal
// axis runs to the right, and the viewer walks anticlockwise as it grows. The elevation is from 0
// to 90, which is straight above.
func (f *Figure) ViewFrom(azimuth, elevation float64) *Figure {
	if !finite(azimuth) || !(elevation >= 0 && elevation <= 90) {
		return f.failf("ViewFrom got an azimuth of %g and an elevation of %g; give degrees, the second from 0 to 90", azimuth, elevation)
	}
	if f.cells != nil && f.camera == nil {
		f.width, f.height = defaultWidth, 460
	}
	return f.each(func(f *Figure) {
		if f.cells == nil {
			f.failf("Surface needs a heat map; call it on Field, HeatMap or the Mode of a square")
			return
		}
		f.camera = newCamera(azimuth, elevation)
	})
}

// A point3 is a place in the box of a surface, which is the unit cube, or else its projection:
// right, up, and towards the viewer.
type point3 struct{ x, y, z float64 }

func (a point3) minus(b point3) point3 { return point3{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a point3) dot(b point3) float64  { return a.x*b.x + a.y*b.y + a.z*b.z }
func (a point3) cross(b point3) point3 {
	return point3{a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x}
}

// A camera projects without perspective, so that equal lengths along an axis look equal.
type camera struct{ right, up, towards point3 }

func newCamera(azimuth, elevation float64) *camera {
	sinA, cosA := math.Sincos(azimuth * math.Pi / 180)
	sinE, cosE := math.Sincos(elevation * math.Pi / 180)
	c := &camera{right: point3{cosA, sinA, 0}, towards: point3{sinA * cosE, -cosA * cosE, sinE}}
	c.up = c.towards.cross(c.right)
	return c
}

// A terrain is the plotter of a surface with its three axes.
type terrain struct {
	*camera
	cells *field
	x, y  plot.Axis
	sides point3 // the proportions of the box

	dots   dots
	origin xy      // where the centre of the box is drawn
	zoom   float64 // dots to a unit
}

// raise replaces p, whose axes are settled, by the plot of the figure's surface.
func (f *Figure) raise(p *plot.Plot) error {
	if len(f.series) > 0 {
		return errors.New("fig: a surface cannot carry lines or points; draw them on the heat map, without Surface")
	}
	t := terrain{camera: f.camera, cells: f.cells, x: p.X, y: p.Y, sides: point3{1, 1, 0.55}}
	if ratio := (p.Y.Max - p.Y.Min) / (p.X.Max - p.X.Min); f.equal && !f.x.log && !f.y.log && ratio > 0 {
		t.sides.x, t.sides.y = min(max(1/ratio, 0.25), 1), min(max(ratio, 0.25), 1)
	}
	bare := styledPlot()
	bare.HideAxes()
	bare.Title = p.Title
	bare.X.Min, bare.X.Max, bare.Y.Min, bare.Y.Max = 0, 1, 0, 1
	bare.Add(t)
	*p = *bare
	return nil
}

// project takes a place in the box to dots.
func (t *terrain) project(p point3) point3 {
	p = point3{(p.x - 0.5) * t.sides.x, (p.y - 0.5) * t.sides.y, (p.z - 0.5) * t.sides.z}
	return point3{t.origin.x + t.zoom*p.dot(t.right), t.origin.y + t.zoom*p.dot(t.up), t.zoom * p.dot(t.towards)}
}

func (t *terrain) at(p point3) vg.Point {
	p = t.project(p)
	return t.dots.point(p.x, p.y)
}

// Plot implements plot.Plotter. It works on a copy, which it fits to the canvas.
func (t terrain) Plot(c draw.Canvas, _ *plot.Plot) {
	var labels vg.Length
	for _, tick := range t.cells.scale.ticks() {
		labels = max(labels, textStyle(tickSize, text.XRight, text.YCenter).Width(tick.Label))
	}
	t.dots = dotsOf(draw.Crop(c, labels+12*px, -28*px, 36*px, -4*px))
	span := func(along point3) float64 {
		return math.Abs(along.x)*t.sides.x + math.Abs(along.y)*t.sides.y + math.Abs(along.z)*t.sides.z
	}
	width, height := float64(t.dots.width), float64(t.dots.height)
	t.origin, t.zoom = xy{width / 2, height / 2}, min(width/span(t.right), height/span(t.up))

	// The viewer is nearest to the vertical edge at (nearX, nearY), and the walls are opposite.
	var nearX, nearY float64
	if t.right.y > 0 {
		nearX = 1
	}
	if t.right.x < 0 {
		nearY = 1
	}
	farX, farY := 1-nearX, 1-nearY
	left := point3{farX, nearY, 0}
	if other := (point3{nearX, farY, 0}); t.project(other).x < t.project(left).x {
		left = other
	}
	upright := plot.Axis{Min: t.cells.scale.lo, Max: t.cells.scale.hi, Scale: linearScale{}}
	if upright.Tick.Marker = (ticker{log: t.cells.scale.log}); t.cells.scale.log {
		upright.Scale = logScale{}
	}
	rulers := []ruler{
		{&t.x, point3{0, nearY, 0}, point3{1, nearY, 0}, func(v float64) []point3 { return []point3{{v, nearY, 0}, {v, farY, 0}, {v, farY, 1}} }},
		{&t.y, point3{nearX, 0, 0}, point3{nearX, 1, 0}, func(v float64) []point3 { return []point3{{nearX, v, 0}, {farX, v, 0}, {farX, v, 1}} }},
		{&upright, left, point3{left.x, left.y, 1}, func(v float64) []point3 { return []point3{{farX, nearY, v}, {farX, farY, v}, {nearX, farY, v}} }},
	}
	for _, r := range rulers {
		t.drawRuler(c, r)
	}
	for _, r := range rulers { // over the grid lines of the others
		c.StrokeLines(rule, []vg.Point{t.at(r.from), t.at(r.to)})
	}
	c.DrawImage(t.dots.Rectangle, t.shade())
}

// A ruler is an axis along an edge of the box.
type ruler struct {
	axis     *plot.Axis
	from, to point3
	grid     func(position float64) []point3 // the line of a tick, over the floor and the walls
}

func (t *terrain) drawRuler(c draw.Canvas, r ruler) {
	gridLine := func(position float64) {
		var line []vg.Point
		for _, p := range r.grid(position) {
			line = append(line, t.at(p))
		}
		c.StrokeLines(draw.LineStyle{Color: gridColor, Width: px}, line)
	}
	gridLine(0)
	gridLine(1)
	from, to := t.at(r.from), t.at(r.to)
	along := to.Sub(from)
	length := vg.Length(math.Hypot(float64(along.X), float64(along.Y)))
	if length < 30*px { // it points at the viewer
		return
	}
	outward := vg.Point{X: along.Y, Y: -along.X}.Scale(1 / length)
	if outward.Dot(from.Sub(t.at(point3{0.5, 0.5, 0.5}))) < 0 {
		outward = outward.Scale(-1)
	}
	// label sets text beyond a point, and returns how far outward it reaches.
	label := func(size vg.Length, at vg.Point, words string) vg.Length {
		style := textStyle(size, text.XCenter, text.YCenter)
		reach := vg.Length(math.Abs(float64(outward.X)))*style.Width(words) + vg.Length(math.Abs(float64(outward.Y)))*size
		c.FillText(style, at.Add(outward.Scale(reach/2)).Add(vg.Point{Y: 2 * px}), words)
		return reach
	}
	marker := r.axis.Tick.Marker
	if ours, ok := marker.(ticker); ok {
		ours.most = min(int(length/tickSpacing), 6)
		marker = ours
	}
	var widest vg.Length
	for _, tick := range marker.Ticks(r.axis.Min, r.axis.Max) {
		position := r.axis.Norm(tick.Value)
		if tick.IsMinor() || !(position >= 0 && position <= 1) {
			continue
		}
		gridLine(position)
		at := from.Add(along.Scale(vg.Length(position)))
		c.StrokeLines(rule, []vg.Point{at, at.Add(outward.Scale(4 * px))})
		widest = max(widest, label(tickSize, at.Add(outward.Scale(7*px)), tick.Label))
	}
	label(labelSize, from.Add(along.Scale(0.5)).Add(outward.Scale(12*px+widest)), r.axis.Label.Text)
}
