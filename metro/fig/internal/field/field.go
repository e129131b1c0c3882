// Package field holds a scalar field on a rectangular grid of cells, from which heat maps, contours
// and surfaces are drawn.
//
// Axis 0 is horizontal and axis 1 vertical. Measured in cells, cell i spans i to i+1, and its value
// belongs to its centre. A cell whose value is NaN has none.
package field

import (
	"math"
	"sort"

	"gonum.org/v1/plot"

	"metrolab/metro/fig/internal/scale"
)

// A Field is a rectangle of cells, each with a value.
type Field struct {
	NX, NY int
	Values []float64 // cell (i, j) is at j*NX + i
	X, Y   scale.Extent

	Edges    [2][]float64 // of the cells along each axis, or nil if they are equal
	Periodic [2]bool      // whether the two ends of each axis are joined
}

// Along returns the coordinate that lies so many cells along axis 0 or 1.
func (g *Field) Along(axis int, cells float64) float64 {
	if edges := g.Edges[axis]; edges != nil {
		i := min(int(cells), len(edges)-2)
		return scale.Lerp(edges[i], edges[i+1], cells-float64(i))
	}
	if axis == 0 {
		return g.X.At(cells / float64(g.NX))
	}
	return g.Y.At(cells / float64(g.NY))
}

// CellAt returns the cell that holds a point, if one does. A point on an edge is in the upper cell.
func (g *Field) CellAt(x, y float64) (i, j int, ok bool) {
	find := func(axis, cells int, v float64) int {
		if cells == 0 || !(v >= g.Along(axis, 0) && v <= g.Along(axis, float64(cells))) {
			return -1
		}
		return sort.Search(cells-1, func(i int) bool { return g.Along(axis, float64(i+1)) > v })
	}
	i, j = find(0, g.NX, x), find(1, g.NY, y)
	return i, j, i >= 0 && j >= 0
}

// A Range is the cells from Lo up to, but not including, Hi along one axis.
type Range struct{ Lo, Hi int }

// CellsUnder returns the cells for each of the dots along an axis: those whose centres fall in the
// dot, or else the one that covers its centre. A dot beyond the field gets the zero Range.
func (g *Field) CellsUnder(dots, axis int, a *plot.Axis) []Range {
	cells := [...]int{g.NX, g.NY}[axis]
	place := func(cell float64) float64 {
		v := a.Norm(g.Along(axis, cell)) * float64(dots)
		if math.IsNaN(v) { // below a logarithmic axis
			return -1
		}
		return min(max(v, -1), float64(dots)+1)
	}
	ranges := make([]Range, dots)
	for i := range cells {
		from, to := place(float64(i)), place(float64(i+1))
		for d := max(int(math.Round(min(from, to))), 0); d < min(int(math.Round(max(from, to))), dots); d++ {
			ranges[d] = Range{i, i + 1}
		}
	}
	for i := range cells {
		from, to := place(float64(i)), place(float64(i+1))
		if d := int(math.Floor((from + to) / 2)); d >= 0 && d < dots && math.Abs(to-from) < 1 && ranges[d].Hi > 0 {
			ranges[d] = Range{min(ranges[d].Lo, i), max(ranges[d].Hi, i+1)}
		}
	}
	return ranges
}
