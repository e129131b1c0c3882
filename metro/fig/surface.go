package fig

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"metrolab/metro/fig/internal/raster"
	"metrolab/metro/fig/internal/scale"
	"metrolab/metro/fig/internal/ticks"
	"metrolab/metro/fig/internal/typeset"
)

// Surface draws fn over a rectangle as a shaded surface. It is [Field] and then [Figure.Surface].
func Surface(fn func(x, y float64) float64, x0, x1, y0, y1 float64) *Figure {
	return Field(fn, x0, x1, y0, y1).Surface()
}

// Surface raises a heat map into a shaded surface. Height and colour both follow the colour bar,
// so [Figure.ColorLim] also cuts the surface off. Cells without a value leave a hole. Lines and points
// lie on the surface, and are hidden where it is.
func (f *Figure) Surface() *Figure { return f.ViewFrom(30, 38) }

// ViewFrom is [Figure.Surface] seen from a chosen side, in degrees. At an azimuth of 0 the horizontal
// axis runs to the right, and the viewer walks anticlockwise as it grows. The elevation is from 0
// to 90, which is straight above.
func (f *Figure) ViewFrom(azimuth, elevation float64) *Figure {
	if !scale.Finite(azimuth) || !(elevation >= 0 && elevation <= 90) {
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
		f.camera = raster.NewCamera(azimuth, elevation)
	})
}

// leastSurface is the room that a surface needs: about 70×40 pixels for the labels of its box, and
// enough for two intervals between ticks on each slanting edge.
var leastSurface = vg.Point{X: 190 * px, Y: 140 * px}

// surfaceRoom is leastSurface, or more if the labels of the axes are long. An edge of the floor is about
// half as long as the room is wide or high, and has space beside it for two lines.
func (f *Figure) surfaceRoom() vg.Point {
	style := textStyle(labelSize, text.XCenter, text.YCenter)
	longest := max(style.Width(f.x.label(&f.plot.X)), style.Width(f.y.label(&f.plot.Y)))
	return vg.Point{X: max(leastSurface.X, longest), Y: max(leastSurface.Y, longest)}
}

// A surfacePlotter draws a surface in a box, with its three axes.
type surfacePlotter struct {
	camera *raster.Camera
	cells  *heatMap
	series []*series
	zoomed bool
	x, y   plot.Axis
	sides  r3.Vec // the proportions of the box
}

// substituteSurface replaces p, whose axes are resolved, by the plot of the figure's surface.
func (f *Figure) substituteSurface(p *plot.Plot) {
	s := surfacePlotter{camera: f.camera, cells: f.cells, series: f.series, zoomed: f.look.X != [2]float64{} || f.look.Y != [2]float64{}, x: p.X, y: p.Y, sides: xyz(1, 1, 0.55)}
	if ratio := (p.Y.Max - p.Y.Min) / (p.X.Max - p.X.Min); f.equal && !f.x.log && !f.y.log && ratio > 0 {
		// The floor has the shape of the data, but is at most four times as long as it is wide.
		s.sides.X, s.sides.Y = min(max(1/ratio, 0.25), 1), min(max(ratio, 0.25), 1)
	}
	blank := styledPlot()
	blank.HideAxes()
	blank.Title = p.Title
	blank.X.Min, blank.X.Max, blank.Y.Min, blank.Y.Max = 0, 1, 0, 1
	blank.Add(s)
	*p = *blank
}

// Plot implements plot.Plotter.
func (s surfacePlotter) Plot(c draw.Canvas, _ *plot.Plot) {
	colors := s.cells.colors
	style := textStyle(labelSize, text.XCenter, text.YCenter)
	var names vg.Length // the further room for labels that run along their axes
	if longest, edge := max(style.Width(s.x.Label.Text), style.Width(s.y.Label.Text)), min(c.Size().X, c.Size().Y)/2; longest > edge/2 {
		names = min(vg.Length(math.Ceil(float64(longest/edge)))*labelSize, edge/2)
	}
	view := s.camera.Fit(s.sides, raster.DotsOf(draw.Crop(c, colors.labelWidth()+12*px, -28*px-names, 36*px+names, -4*px))) // inside the labels

	// The viewer is nearest to the vertical edge at (nearX, nearY), and the walls are opposite.
	var nearX, nearY float64
	if s.camera.Right.Y > 0 {
		nearX = 1
	}
	if s.camera.Right.X < 0 {
		nearY = 1
	}
	farX, farY := 1-nearX, 1-nearY
	left := xyz(farX, nearY, 0)
	if other := xyz(nearX, farY, 0); view.Project(other).X < view.Project(left).X {
		left = other
	}
	upright := plot.Axis{Min: colors.Lo, Max: colors.Hi, Scale: scale.Linear{}}
	if upright.Tick.Marker = (ticks.Marker{Log: colors.Log}); colors.Log {
		upright.Scale = scale.Log{}
	}
	axes := []boxAxis{
		{&s.x, xyz(0, nearY, 0), xyz(1, nearY, 0), func(v float64) []r3.Vec { return []r3.Vec{xyz(v, nearY, 0), xyz(v, farY, 0), xyz(v, farY, 1)} }},
		{&s.y, xyz(nearX, 0, 0), xyz(nearX, 1, 0), func(v float64) []r3.Vec { return []r3.Vec{xyz(nearX, v, 0), xyz(farX, v, 0), xyz(farX, v, 1)} }},
		{&upright, left, xyz(left.X, left.Y, 1), func(v float64) []r3.Vec {
			return []r3.Vec{xyz(farX, nearY, v), xyz(farX, farY, v), xyz(nearX, farY, v)}
		}},
	}
	var taken []vg.Rectangle
	for _, a := range axes {
		taken = a.draw(c, &view, taken)
	}
	for _, a := range axes { // over the grid lines of the others
		c.StrokeLines(axisLine, []vg.Point{view.At(a.from), view.At(a.to)})
	}

	levels := colors.levels()
	shaded := raster.Surface{Field: &s.cells.Field, Colors: &colors.Scale, X: &s.x, Y: &s.y, Contours: make([]raster.Contour, len(levels))}
	for i, level := range levels {
		shaded.Contours[i] = raster.Contour{Position: colors.Position(level), Color: color.RGBA(colors.contourColor(level))}
	}
	shaded.Zoomed = s.zoomed
	for _, on := range s.series {
		shaded.Marks = append(shaded.Marks, raster.Mark{X: on.x, Y: on.y, Joined: on.mark == lineMark, Plot: func(c draw.Canvas, p *plot.Plot, x, y []float64) {
			projected := *on
			projected.x, projected.y = x, y
			projected.Plot(c, p)
		}})
	}
	shaded.Draw(c, &view)
}

func xyz(x, y, z float64) r3.Vec { return r3.Vec{X: x, Y: y, Z: z} }

// A boxAxis is an axis along an edge of the box.
type boxAxis struct {
	axis     *plot.Axis
	from, to r3.Vec
	grid     func(position float64) []r3.Vec // the line of a tick, over the floor and the walls
}

// draw draws the grid lines, the ticks and the labels, but not the line of the axis itself. It leaves out
// the label of a tick that would touch one of the places taken, and returns those with its own added.
func (a boxAxis) draw(c draw.Canvas, view *raster.Projection, taken []vg.Rectangle) []vg.Rectangle {
	gridLine := func(position float64) {
		var line []vg.Point
		for _, p := range a.grid(position) {
			line = append(line, view.At(p))
		}
		c.StrokeLines(draw.LineStyle{Color: gridColor, Width: px}, line)
	}
	gridLine(0)
	gridLine(1)
	from, to := view.At(a.from), view.At(a.to)
	along := to.Sub(from)
	length := vg.Length(math.Hypot(float64(along.X), float64(along.Y)))
	if length < 30*px { // it points at the viewer
		return taken
	}
	outward := vg.Point{X: along.Y, Y: -along.X}.Scale(1 / length)
	if outward.Dot(from.Sub(view.At(xyz(0.5, 0.5, 0.5)))) < 0 {
		outward = outward.Scale(-1)
	}
	// beyond returns the centre of level text that is set beyond a point, and how far outward it reaches.
	beyond := func(style text.Style, at vg.Point, words string) (centre vg.Point, reach vg.Length) {
		reach = vg.Length(math.Abs(float64(outward.X)))*style.Width(words) + vg.Length(math.Abs(float64(outward.Y)))*style.Font.Size
		return at.Add(outward.Scale(reach / 2)).Add(vg.Point{Y: 2 * px}), reach
	}
	marker := a.axis.Tick.Marker
	if ours, ok := marker.(ticks.Marker); ok {
		ours.Most = min(int(length/tickSpacing), 6)
		marker = ours
	}
	var widest vg.Length
	for _, tick := range marker.Ticks(a.axis.Min, a.axis.Max) {
		position := a.axis.Norm(tick.Value)
		if tick.IsMinor() || !(position >= 0 && position <= 1) {
			continue
		}
		gridLine(position)
		at := from.Add(along.Scale(vg.Length(position)))
		c.StrokeLines(axisLine, []vg.Point{at, at.Add(outward.Scale(4 * px))})
		style := textStyle(tickSize, text.XCenter, text.YCenter)
		centre, reach := beyond(style, at.Add(outward.Scale(7*px)), tick.Label)
		half := vg.Point{X: style.Width(tick.Label)/2 + px, Y: tickSize / 2}
		box := vg.Rectangle{Min: centre.Sub(half), Max: centre.Add(half)}
		if !slices.ContainsFunc(taken, func(r vg.Rectangle) bool { return overlap(r, box) }) {
			c.FillText(style, centre, tick.Label)
			taken, widest = append(taken, box), max(widest, reach)
		}
	}

	// Level text is easier to read, but the longer it is the further out it stands. A name that would
	// leave the plot, or is longer than half of its axis, runs along the axis instead.
	at, name := from.Add(along.Scale(0.5)).Add(outward.Scale(12*px+widest)), a.axis.Label.Text
	style := textStyle(labelSize, text.XCenter, text.YCenter)
	centre, _ := beyond(style, at, name)
	if width := style.Width(name); width > length/2 || centre.X-width/2 < c.Min.X || centre.X+width/2 > c.Max.X+barGap {
		name, _ = typeset.Wrap(name, style, length)
		style.Rotation = math.Atan(float64(along.Y / along.X))
		centre = at.Add(outward.Scale(style.Height(name)/2 - 2*px))
	}
	c.FillText(style, centre, name)
	return taken
}

func overlap(a, b vg.Rectangle) bool {
	return a.Min.X < b.Max.X && b.Min.X < a.Max.X && a.Min.Y < b.Max.Y && b.Min.Y < a.Max.Y
}
