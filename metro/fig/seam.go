package fig

import (
	"math"
	"slices"

	"metrolab/metro"
)

// A seam is where the two ends of a periodic axis are joined. A picture shows it on both sides.

// joinEnds marks the periodic axes of a field over a grid. It spans the first two axes other than fixed.
func (g *field) joinEnds(c *metro.Chain, fixed int) {
	for i, axis := range slices.Delete([]int{0, 1, 2}, fixed, fixed+1) {
		g.periodic[i] = c.IsPeriodic(axis)
	}
}

// isolinesAcrossSeams is [field.isolinesInCells] for a field with a periodic axis. It borders the field
// with the cells from beyond each seam, and cuts the curves back to the field.
func (g *field) isolinesAcrossSeams(level float64) (x, y []float64) {
	var border [2]int
	for axis, joined := range g.periodic {
		if joined {
			border[axis] = 1
		}
	}
	wider := field{nx: g.nx + 2*border[0], ny: g.ny + 2*border[1]}
	for j := range wider.ny {
		row := g.values[(j-border[1]+g.ny)%g.ny*g.nx:][:g.nx]
		wider.values = append(append(append(wider.values, row[g.nx-border[0]:]...), row...), row[:border[0]]...)
	}
	var curves series
	curves.x, curves.y = wider.isolinesInCells(level)
	// polylines works in dots, and drops points within one of each other.
	const dotsPerCell = 16
	locate := func(x, y float64) xy {
		return xy{(x - float64(border[0])) * dotsPerCell, (y - float64(border[1])) * dotsPerCell}
	}
	for _, piece := range curves.polylines(dots{width: g.nx * dotsPerCell, height: g.ny * dotsPerCell}, locate) {
		for _, p := range piece {
			x, y = append(x, min(max(p.x/dotsPerCell, 0), float64(g.nx))), append(y, min(max(p.y/dotsPerCell, 0), float64(g.ny)))
		}
		x, y = append(x, math.NaN()), append(y, math.NaN())
	}
	return x, y
}

// seamBetween returns the axis whose seam a move crosses, or -1, and the end of it by which the move leaves.
func seamBetween(c *metro.Chain, from, to int) (axis int, wall float64) {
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
