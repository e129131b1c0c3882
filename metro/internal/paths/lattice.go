package paths

import (
	"context"
	"slices"

	"metrolab/metro/internal/wide"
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

type straight struct{ *lattice }

// Straight returns the staircases nearest to the segments between the cells of a grid.
func Straight(d Demand) Family { return straight{newLattice(d)} }

func (s straight) Path(x, y int32) []int32 { return s.walk(x, y, s.staircase) }

// staircase appends the slots of the path from cell 0 that has a given displacement. Each step
// goes through the face of the cell by which the segment leaves it: the lowest axis, at a corner.
func (s straight) staircase(slots, delta []int) []int {
	done := make([]int, len(delta))
	size := func(axis int) int { return max(delta[axis], -delta[axis]) }
	for cell := 0; ; {
		next := -1
		for axis := range delta {
			if done[axis] < size(axis) && (next < 0 || (2*done[axis]+1)*size(next) < (2*done[next]+1)*size(axis)) {
				next = axis
			}
		}
		if next < 0 {
			return slots
		}
		var slot int
		slot, cell = s.step(cell, next, delta[next])
		slots = append(slots, slot)
		done[next]++
	}
}

// Load takes the displacements in turn, since all the paths with one displacement have one shape.
func (s straight) Load(ctx context.Context, load, length []wide.Float) error {
	dim, displacements := len(s.shape), 1
	for _, n := range s.shape {
		displacements *= 2*n - 1
	}
	indices := make([]int, 0, dim*len(s.Targets))
	for _, y := range s.Targets {
		for axis := range dim {
			indices = append(indices, s.index(s.cell(y), axis))
		}
	}
	return share(ctx, load, displacements, func() func(int, []wide.Float) error {
		var slots []int
		var arcs []int32
		delta := make([]int, dim)
		return func(job int, load []wide.Float) error {
			for axis, n := range s.shape {
				delta[axis], job = job%(2*n-1)-(n-1), job/(2*n-1)
			}
			slots = slots[:0]
			for t, y := range s.Targets {
				from := s.origin(indices[t*dim:], delta)
				if from < 0 {
					continue
				}
				if len(slots) == 0 {
					slots = s.staircase(slots, delta)
				}
				arcs = arcs[:0]
				first := s.slot(from, 0, 0)
				for _, slot := range slots {
					arcs = append(arcs, s.arcs[first+slot])
				}
				if slices.Contains(arcs, -1) {
					return Blocked{from, s.cell(y)}
				}
				carry(load, length, arcs, s.Source[s.state(from)].Mul(s.Sink[y]))
			}
			return nil
		}
	})
}

// origin returns the cell from which a displacement leads to the given indices, or -1 if that
// is outside the grid or removed.
func (s straight) origin(index, delta []int) (cell int) {
	for axis, d := range delta {
		k := index[axis] - d
		if k < 0 || k >= s.shape[axis] {
			return -1
		}
		cell += k * s.stride[axis]
	}
	if s.state(cell) < 0 {
		return -1
	}
	return cell
}
