package raster

import (
	"math"
	"sort"

	"gonum.org/v1/gonum/spatial/r3"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"

	"metrolab/metro/fig/internal/polyline"
	"metrolab/metro/fig/internal/scale"
)

// A Mark is a line or a set of points that lies on a surface, above its coordinates on the floor.
type Mark struct {
	X, Y   []float64
	Joined bool
	// Plot draws it through other points, on the axes of p. They are NaN where it is hidden.
	Plot func(c draw.Canvas, p *plot.Plot, x, y []float64)
}

// A drape lays marks on a surface that has been drawn.
type drape struct {
	*Surface
	view          *Projection
	columns, rows []meshLine
	vertices      []vertex
	depths        *depthBuffer
}

func (d drape) draw(c draw.Canvas, m Mark) {
	var x, y []float64
	add := func(across, along float64) {
		at := d.project(across, along)
		x, y = append(x, at.X), append(y, at.Y)
	}
	if m.Joined {
		d.follow(m, add)
	} else {
		for i := range m.X {
			add(d.X.Norm(m.X[i]), d.Y.Norm(m.Y[i]))
		}
	}
	var dots plot.Plot
	dots.X.Max, dots.Y.Max = float64(d.depths.width), float64(d.depths.height)
	dots.X.Scale, dots.Y.Scale = scale.Linear{}, scale.Linear{}
	c.Rectangle = d.view.dots.Rectangle
	m.Plot(c, &dots, x, y)
}

// follow visits places on the floor along a line, close enough together to follow the surface, and NaN
// after each piece of it.
func (d drape) follow(m Mark, visit func(across, along float64)) {
	const (
		side      = 256     // steps along the floor
		mostSteps = 1 << 20 // for a long trace
	)
	pieces := polyline.Rect{Width: side, Height: side}.Clip(m.X, m.Y, func(x, y float64) polyline.Point {
		return polyline.Point{X: side * d.X.Norm(x), Y: side * d.Y.Norm(y)}
	})
	for _, piece := range pieces {
		visit(piece[0].X/side, piece[0].Y/side)
		for i, to := range piece[1:] {
			from := piece[i]
			steps := min(int(math.Hypot(to.X-from.X, to.Y-from.Y)), mostSteps/len(m.X)) + 1
			for step := range steps {
				t := float64(step+1) / float64(steps)
				visit(scale.Lerp(from.X, to.X, t)/side, scale.Lerp(from.Y, to.Y, t)/side)
			}
		}
		visit(math.NaN(), math.NaN())
	}
}

// project returns the dot at which the surface shows above a place on the floor, or NaN if it does not.
func (d drape) project(across, along float64) polyline.Point {
	hidden := polyline.Point{X: math.NaN(), Y: math.NaN()}
	i, u := between(d.columns, across)
	j, v := between(d.rows, along)
	if !(min(u, v) >= -slack && max(u, v) <= 1+slack) {
		return hidden
	}
	// The diagonal divides a square of the mesh into its two triangles.
	k, nx := j*len(d.columns)+i, len(d.columns)
	corner := k + 1
	if v > u {
		corner, u, v = k+nx, v, u
	}
	height := (1-u)*d.vertices[k].height + (u-v)*d.vertices[corner].height + v*d.vertices[k+nx+1].height
	if math.IsNaN(height) {
		return hidden
	}
	p := d.view.Project(r3.Vec{X: across, Y: along, Z: height})
	if front := d.depths.row(min(max(int(p.Y), 0), d.depths.height-1))[min(max(int(p.X), 0), d.depths.width-1)]; float64(front.depth) > p.Z+sameSheet {
		return hidden
	}
	return polyline.Point{X: p.X, Y: p.Y}
}

// between returns the line after which a place lies, and what fraction of the way to the next.
func between(lines []meshLine, place float64) (int, float64) {
	descending := lines[0].place > lines[len(lines)-1].place
	i := sort.Search(len(lines)-2, func(i int) bool { return (lines[i+1].place > place) != descending })
	return i, (place - lines[i].place) / (lines[i+1].place - lines[i].place)
}
