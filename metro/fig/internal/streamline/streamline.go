// Package streamline follows a flow that is given on the faces of the cells of a rectangle.
//
// Cell (i, j) has the number i*NY + j, and covers [i, i+1) × [j, j+1). Within it each component of the
// velocity is linear between its two faces. So a flow that is conserved in every cell has no divergence,
// and its lines never pass through a face that carries nothing.
package streamline

import (
	"math"
	"slices"

	"metrolab/metro/fig/internal/polyline"
)

// A Flow holds what passes through each face. Opposite sides of the rectangle are one face.
type Flow struct {
	NX, NY    int
	End       []bool    // the cells at which a line stops
	right, up []float64 // through the left face of each cell, and through the lower one
}

// New returns a flow of nothing.
func New(nx, ny int) *Flow {
	return &Flow{nx, ny, make([]bool, nx*ny), make([]float64, nx*ny), make([]float64, nx*ny)}
}

// Add adds a flow from a cell to its neighbour, and returns the middle of the face between them.
func (f *Flow) Add(from, to int, amount float64) polyline.Point {
	faces, step := f.right, to/f.NY-from/f.NY
	offset := polyline.Point{Y: 0.5}
	if step == 0 {
		faces, step, offset = f.up, to-from, polyline.Point{X: 0.5}
	}
	cell := to
	if step == -1 || step > 1 { // a long step goes the other way, round the back
		cell, amount = from, -amount
	}
	faces[cell] += amount
	return polyline.Point{X: float64(cell/f.NY) + offset.X, Y: float64(cell%f.NY) + offset.Y}
}

// faces returns the flows through the faces of a cell, each in the direction of its axis.
func (f *Flow) faces(i, j int) (left, right, below, above float64) {
	return f.right[i*f.NY+j], f.right[(i+1)%f.NX*f.NY+j], f.up[i*f.NY+j], f.up[i*f.NY+(j+1)%f.NY]
}

// Through returns the greater of what enters a cell and what leaves it.
func (f *Flow) Through(cell int) float64 {
	left, right, below, above := f.faces(cell/f.NY, cell%f.NY)
	var in, out float64
	for _, v := range [...]float64{left, -right, below, -above} {
		in, out = in+max(v, 0), out+max(-v, 0)
	}
	return max(in, out)
}

// Trace returns the line through a point, in the direction of the flow. A point of NaN breaks it where it
// leaves by one side and comes in by the other.
func (f *Flow) Trace(seed polyline.Point) []polyline.Point {
	line := f.follow(seed, -1)
	slices.Reverse(line)
	return append(line, f.follow(seed, 1)[1:]...)
}

// follow takes steps of equal length by the midpoint rule, with the flow if sign is 1 and against it if -1.
func (f *Flow) follow(p polyline.Point, sign float64) []polyline.Point {
	const step = 0.25
	line := []polyline.Point{p}
	// Several times the longest way that is likely, for a projected flow can go round in circles.
	for range int(8 * float64(f.NX+f.NY) / step) {
		dx, dy := f.direction(p)
		middle := polyline.Point{X: p.X + sign*dx*step/2, Y: p.Y + sign*dy*step/2}
		if dx, dy = f.direction(f.wrap(middle)); dx == 0 && dy == 0 {
			break
		}
		next := polyline.Point{X: p.X + sign*dx*step, Y: p.Y + sign*dy*step}
		if p = f.wrap(next); p != next {
			line = append(line, polyline.Point{X: math.NaN(), Y: math.NaN()})
		}
		if line = append(line, p); f.End[int(p.X)*f.NY+int(p.Y)] {
			break
		}
	}
	return line
}

// direction returns the unit vector along the flow, or zero where there is none.
func (f *Flow) direction(p polyline.Point) (dx, dy float64) {
	i, j := min(int(p.X), f.NX-1), min(int(p.Y), f.NY-1)
	left, right, below, above := f.faces(i, j)
	dx, dy = left+(right-left)*(p.X-float64(i)), below+(above-below)*(p.Y-float64(j))
	if speed := math.Hypot(dx, dy); speed > 0 {
		return dx / speed, dy / speed
	}
	return 0, 0
}

func (f *Flow) wrap(p polyline.Point) polyline.Point {
	into := func(x float64, n int) float64 {
		if x < 0 {
			x += float64(n)
		}
		return math.Mod(x, float64(n))
	}
	return polyline.Point{X: into(p.X, f.NX), Y: into(p.Y, f.NY)}
}
