package fig

import (
	"errors"
	"image/color"
	"math"

	"gonum.org/v1/gonum/spatial/r3"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"metrolab/metro/fig/internal/raster"
	"metrolab/metro/fig/internal/scale"
	"metrolab/metro/fig/internal/ticks"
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

// A surfacePlotter draws a surface in a box, with its three axes.
type surfacePlotter struct {
	camera *raster.Camera
	cells  *heatMap
	x, y   plot.Axis
	sides  r3.Vec // the proportions of the box
}

// substituteSurface replaces p, whose axes are resolved, by the plot of the figure's surface.
func (f *Figure) substituteSurface(p *plot.Plot) error {
	if len(f.series) > 0 {
		return errors.New("fig: a surface cannot carry lines or points; draw them on the heat map, without Surface")
	}
	s := surfacePlotter{camera: f.camera, cells: f.cells, x: p.X, y: p.Y, sides: xyz(1, 1, 0.55)}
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
	return nil
}

// Plot implements plot.Plotter.
func (s surfacePlotter) Plot(c draw.Canvas, _ *plot.Plot) {
	colors := s.cells.colors
	view := s.camera.Fit(s.sides, raster.DotsOf(draw.Crop(c, colors.labelWidth()+12*px, -28*px, 36*px, -4*px))) // inside the labels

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
	for _, a := range axes {
		a.draw(c, &view)
	}
	for _, a := range axes { // over the grid lines of the others
		c.StrokeLines(axisLine, []vg.Point{view.At(a.from), view.At(a.to)})
	}

	levels := colors.levels()
	shaded := raster.Surface{Field: &s.cells.Field, Colors: &colors.Scale, X: &s.x, Y: &s.y, Contours: make([]raster.Contour, len(levels))}
	for i, level := range levels {
		shaded.Contours[i] = raster.Contour{Position: colors.Position(level), Color: color.RGBA(colors.contourColor(level))}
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

// draw draws the grid lines, the ticks and the labels, but not the line of the axis itself.
func (a boxAxis) draw(c draw.Canvas, view *raster.Projection) {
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
		return
	}
	outward := vg.Point{X: along.Y, Y: -along.X}.Scale(1 / length)
	if outward.Dot(from.Sub(view.At(xyz(0.5, 0.5, 0.5)))) < 0 {
		outward = outward.Scale(-1)
	}
	// label sets text beyond a point, and returns how far outward it reaches.
	label := func(size vg.Length, at vg.Point, words string) vg.Length {
		style := textStyle(size, text.XCenter, text.YCenter)
		reach := vg.Length(math.Abs(float64(outward.X)))*style.Width(words) + vg.Length(math.Abs(float64(outward.Y)))*size
		c.FillText(style, at.Add(outward.Scale(reach/2)).Add(vg.Point{Y: 2 * px}), words)
		return reach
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
		widest = max(widest, label(tickSize, at.Add(outward.Scale(7*px)), tick.Label))
	}
	label(labelSize, from.Add(along.Scale(0.5)).Add(outward.Scale(12*px+widest)), a.axis.Label.Text)
}
