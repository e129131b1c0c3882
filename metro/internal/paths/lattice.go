package paths

import (
	"slices"
)

// A lattice finds the arcs between the cells of a grid. It leaves out those across a periodic edge.
type lattice struct {
	Demand
	shape, stride []int
	arcs          []int32 // at slot(cell, axis, down); -1 if there is none
}

func newLattice(d Demand) *lattice {
	grid := d.Net.Lattice
	l := &lattice{Demand: d, shape: grid.Shape, stride: make([]int, len(grid.Shape))}
	size := 1
	for axis, n := range slices.Backward(l.shape) {
		l.stride[axis], size = size, size*n
	}
	l.arcs = slices.Repeat([]int32{-1}, 2*len(l.shape)*size)
	grid.Each(func(i int32, index []int) {
		cell := grid.Cells.Member(i)
		for axis, k := range index {
			if next := cell + l.stride[axis]; k+1 < l.shape[axis] && l.state(next) >= 0 {
				l.arcs[l.slot(cell, axis, 0)] = Arc(d.Net, i, l.state(next))
				l.arcs[l.slot(next, axis, 1)] = Arc(d.Net, l.state(next), i)
			}
		}
	})
	return l
}

func (l *lattice) slot(cell, axis, down int) int { return 2*(cell*len(l.shape)+axis) + down }

func (l *lattice) state(cell int) int32 { return l.Net.Lattice.Cells.State(cell) }

func (l *lattice) cell(state int32) int { return l.Net.Lattice.Cells.Member(state) }

func (l *lattice) index(cell, axis int) int { return cell / l.stride[axis] % l.shape[axis] }

// walk returns the states from x to y, along the slots that route gives for their displacement.
func (l *lattice) walk(x, y int32, route func(slots, delta []int) []int) []int32 {
	delta := make([]int, len(l.shape))
	for axis := range delta {
		delta[axis] = l.index(l.cell(y), axis) - l.index(l.cell(x), axis)
	}
	path := []int32{x}
	for _, slot := range route(nil, delta) {
		path = append(path, l.Net.To[l.arcs[l.slot(l.cell(x), 0, 0)+slot]])
	}
	return path
}

// step returns the slot of a step from a cell towards the sign of delta, and the cell that it reaches.
func (l *lattice) step(cell, axis, delta int) (slot, next int) {
	if delta < 0 {
		return l.slot(cell, axis, 1), cell - l.stride[axis]
	}
	return l.slot(cell, axis, 0), cell + l.stride[axis]
}
