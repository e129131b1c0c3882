package paths

import (
	"context"
	"slices"

	"metrolab/metro/internal/wide"
)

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
	return sumLoads(ctx, load, displacements, func() func(int, []wide.Float) error {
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
				addPath(load, length, arcs, s.Source[s.state(from)].Mul(s.Sink[y]))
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
