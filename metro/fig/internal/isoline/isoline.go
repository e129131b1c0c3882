// Package isoline finds the curves on which a field has a given value, by marching squares on the
// centres of its cells with linear interpolation between them.
//
// A curve separates the values above the level from the rest. Curves come as two slices of
// coordinates with NaN after each curve, so that they can be drawn as one line with gaps.
package isoline

import (
	"math"

	"metrolab/metro/fig/internal/field"
	"metrolab/metro/fig/internal/polyline"
	"metrolab/metro/fig/internal/scale"
)

// A gridEdge joins the centre of a cell to that of the next one to its right, or above it.
type gridEdge struct {
	cell int
	up   bool
}

// Trace returns the curves between the cells above a level and the rest, with NaN after each.
// They stop at cells that have no value, and reach the boundary along a periodic axis.
func Trace(g *field.Field, level float64) (x, y []float64) {
	if g.Periodic[0] || g.Periodic[1] {
		x, y = inPeriodicCells(g, level)
	} else {
		x, y = inCells(g, level)
	}
	for i := range x {
		if !math.IsNaN(x[i]) {
			x[i], y[i] = g.Along(0, x[i]), g.Along(1, y[i])
		}
	}
	return x, y
}

// inCells is [Trace] with no axis periodic, and lengths measured in cells.
func inCells(g *field.Field, level float64) (x, y []float64) {
	starts, next := crossings(g, level)
	entered := make(map[gridEdge]bool, len(next))
	for _, to := range next {
		entered[to] = true
	}
	for _, loops := range []bool{false, true} { // open curves first, so that each is followed from its end
		for _, e := range starts {
			if _, left := next[e]; !left || entered[e] != loops {
				continue
			}
			for more := true; more; {
				at := crossing(g, e, level)
				x, y = append(x, at.X), append(y, at.Y)
				from := e
				e, more = next[from]
				delete(next, from)
			}
			x, y = append(x, math.NaN()), append(y, math.NaN())
		}
	}
	return x, y
}

// inPeriodicCells is inCells for a field with a periodic axis. It borders the field
// with the cells from the opposite side, and cuts the curves back to the field.
func inPeriodicCells(g *field.Field, level float64) (x, y []float64) {
	var border [2]int
	for axis, joined := range g.Periodic {
		if joined {
			border[axis] = 1
		}
	}
	wider := field.Field{NX: g.NX + 2*border[0], NY: g.NY + 2*border[1]}
	for j := range wider.NY {
		row := g.Values[(j-border[1]+g.NY)%g.NY*g.NX:][:g.NX]
		wider.Values = append(append(append(wider.Values, row[g.NX-border[0]:]...), row...), row[:border[0]]...)
	}
	wideX, wideY := inCells(&wider, level)
	// Clip drops points within one unit of each other, so the unit is a small part of a cell.
	const unitsPerCell = 16
	locate := func(x, y float64) polyline.Point {
		return polyline.Point{X: (x - float64(border[0])) * unitsPerCell, Y: (y - float64(border[1])) * unitsPerCell}
	}
	for _, piece := range (polyline.Rect{Width: g.NX * unitsPerCell, Height: g.NY * unitsPerCell}).Clip(wideX, wideY, locate) {
		for _, p := range piece {
			x, y = append(x, min(max(p.X/unitsPerCell, 0), float64(g.NX))), append(y, min(max(p.Y/unitsPerCell, 0), float64(g.NY)))
		}
		x, y = append(x, math.NaN()), append(y, math.NaN())
	}
	return x, y
}

// crossings returns the segments of the curves, each from one edge to the next with the higher
// values on its left, and their starts in a fixed order.
func crossings(g *field.Field, level float64) (starts []gridEdge, next map[gridEdge]gridEdge) {
	next = map[gridEdge]gridEdge{}
	for s := range crossedSquares(g.NX, g.NY, g.Values, level) {
		cell := s.j*g.NX + s.i
		sides := [4]gridEdge{{cell, false}, {cell + 1, true}, {cell + g.NX, false}, {cell, true}}
		// At a saddle the mean of the corners says whether the high ones are joined.
		turn := 3 // sides to step by in looking for the exit: 3 is clockwise, and 1 anticlockwise
		if v := s.values; v[0]/4+v[1]/4+v[2]/4+v[3]/4 > level {
			turn = 1
		}
		for from := range 4 {
			if !s.high[from] || s.high[(from+1)%4] {
				continue
			}
			to := (from + turn) % 4
			for s.high[to] || !s.high[(to+1)%4] {
				to = (to + turn) % 4
			}
			starts, next[sides[from]] = append(starts, sides[from]), sides[to]
		}
	}
	return starts, next
}

// crossing returns the point of an edge at which the values pass the level, in cells.
func crossing(g *field.Field, e gridEdge, level float64) polyline.Point {
	i, j := float64(e.cell%g.NX)+0.5, float64(e.cell/g.NX)+0.5
	along, other := &i, e.cell+1
	if e.up {
		along, other = &j, e.cell+g.NX
	}
	if from, to := g.Values[e.cell], g.Values[other]; scale.Finite(from) && scale.Finite(to) {
		*along += scale.Linear{}.Normalize(from, to, level)
	} else {
		*along += 0.5
	}
	return polyline.Point{X: i, Y: j}
}
