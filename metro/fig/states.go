package fig

import (
	"math"
	"slices"

	"metrolab/metro"
	"metrolab/metro/fig/internal/field"
	"metrolab/metro/fig/internal/polyline"
	"metrolab/metro/fig/internal/scale"
)

// overStates draws a value for each state of a chain.
func overStates(c *metro.Chain, values []float64, name string) *Figure {
	lo, hi := c.Box()
	switch c.Dim() {
	case 0:
		return Scatter(nil, values).XLabel("state").Title(name)
	case 1:
		return Line(c.Centres(0), values).XLabel("x").XLim(lo[0], hi[0]).Title(name)
	}
	shape, behind := c.Shape(), depthOf(c)
	g := field.Field{NX: shape[0], NY: shape[1], X: scale.ExtentOf([]float64{lo[0], hi[0]}), Y: scale.ExtentOf([]float64{lo[1], hi[1]})}
	g.Periodic = periodicAxes(c, 2)
	g.Values = slices.Repeat([]float64{math.NaN()}, g.NX*g.NY)
	for state, v := range values {
		column := state / behind
		if cell := &g.Values[column%g.NY*g.NX+column/g.NY]; v > *cell || math.IsNaN(*cell) {
			*cell = v
		}
	}
	if c.Dim() > 2 {
		name += " (greatest over the other axes)"
	}
	return New().addField(g).XLabel("x").YLabel("y").Title(name)
}

// depthOf returns the number of states that share a point of a chain's picture: the product of the sizes
// of the axes after the second.
func depthOf(c *metro.Chain) int {
	if shape := c.Shape(); len(shape) > 2 {
		return c.Len() / (shape[0] * shape[1])
	}
	return 1
}

// placeOf returns where overStates puts a state, given the values that it draws.
func placeOf(c *metro.Chain, state int, values []float64) polyline.Point {
	switch point := c.Point(state); len(point) {
	case 0:
		return polyline.Point{X: float64(state), Y: values[state]}
	case 1:
		return polyline.Point{X: point[0], Y: values[state]}
	default:
		return polyline.Point{X: point[0], Y: point[1]}
	}
}

// midway returns the place of the middle of an edge. That of an edge across a periodic boundary is on
// the side of its first end, and off a grid it is the first end itself.
func midway(c *metro.Chain, from, to int, values []float64) polyline.Point {
	a, b := placeOf(c, from, values), placeOf(c, to, values)
	if c.Dim() == 0 {
		return a
	}
	middle := polyline.Point{X: a.X/2 + b.X/2, Y: a.Y/2 + b.Y/2}
	switch axis, wall := periodicCrossing(c, from, to); axis {
	case 0:
		middle.X = wall
	case 1:
		middle.Y = wall
	}
	return middle
}

// periodicCrossing returns the axis whose periodic boundary a move crosses, or -1, and the end of it by
// which the move leaves.
func periodicCrossing(c *metro.Chain, from, to int) (axis int, wall float64) {
	for axis, n := range slices.Backward(c.Shape()) {
		if apart := from%n - to%n; apart > 1 || apart < -1 {
			lo, hi := c.Box()
			if apart > 0 {
				return axis, hi[axis]
			}
			return axis, lo[axis]
		}
		from, to = from/n, to/n
	}
	return -1, 0
}

// periodicAxes reports which of the first two axes of a grid, other than fixed, are periodic.
func periodicAxes(c *metro.Chain, fixed int) (periodic [2]bool) {
	for i, axis := range slices.Delete([]int{0, 1, 2}, fixed, fixed+1) {
		periodic[i] = c.IsPeriodic(axis)
	}
	return periodic
}

// withoutRemoved sets the values of the removed states to NaN, and returns them all.
func withoutRemoved(c *metro.Chain, values []float64) []float64 {
	if c.Removed() > 0 {
		for state, l := range c.LogPi() {
			if math.IsInf(l, -1) {
				values[state] = math.NaN()
			}
		}
	}
	return values
}
