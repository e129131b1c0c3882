package elim

import (
	"slices"

	"metrolab/metro/internal/par"
	"metrolab/metro/internal/vec"
)

// Solve writes to dst the solution for the right-hand side b. They may be the same slice.
func (f *Factor[T]) Solve(dst, b []T) { f.SolveBlock([][]T{dst}, [][]T{b}) }

// SolveBlock does [Factor.Solve] for each pair of vectors. In float64, [vec.Lanes] of them share
// one pass over the factor, and take little longer than one.
func (f *Factor[T]) SolveBlock(dst, b [][]T) {
	for len(b) > 0 {
		count := min(len(b), f.math.Lanes())
		s := sweep[T]{Factor: f, lanes: 1}
		if count > 1 {
			s.lanes = vec.Lanes
		}
		for k := range s.lanes { // a lane that is left over repeats the last vector
			s.dst[k], s.b[k] = dst[min(k, count-1)], b[min(k, count-1)]
		}
		if len(f.x) < f.plan.slots*s.lanes {
			f.x = f.math.Allocate(f.plan.slots * s.lanes)
		}
		par.Blocks(len(f.plan.order), s.load)
		for _, tasks := range f.plan.stages {
			par.For(len(tasks), func(i int) { s.forward(tasks[i]) })
		}
		for _, tasks := range slices.Backward(f.plan.stages) {
			par.For(len(tasks), func(i int) { s.backward(tasks[i]) })
		}
		par.Blocks(len(f.plan.order), s.unload)
		dst, b = dst[count:], b[count:]
	}
}

// A sweep solves for one vector or for [vec.Lanes], which are interleaved in the factor's work vector.
type sweep[T Number] struct {
	*Factor[T]
	lanes  int
	dst, b [vec.Lanes][]T
}

// load copies a range of the right-hand sides to the work vector, and unload copies the solutions from it.
// They go by state rather than by position: the caller's vectors are seldom in the cache, and so are streamed.
func (s *sweep[T]) load(lo, hi int) {
	x, position := s.x, s.plan.position[lo:hi]
	b0 := s.b[0][lo:hi]
	if s.lanes == 1 {
		for i, at := range position {
			x[at] = b0[i]
		}
		return
	}
	b1, b2, b3 := s.b[1][lo:hi], s.b[2][lo:hi], s.b[3][lo:hi]
	for i, at := range position {
		row := (*[vec.Lanes]T)(x[int(at)*vec.Lanes:])
		row[0], row[1], row[2], row[3] = b0[i], b1[i], b2[i], b3[i]
	}
}

func (s *sweep[T]) unload(lo, hi int) {
	x, position := s.x, s.plan.position[lo:hi]
	d0 := s.dst[0][lo:hi]
	if s.lanes == 1 {
		for i, at := range position {
			d0[i] = x[at]
		}
		return
	}
	d1, d2, d3 := s.dst[1][lo:hi], s.dst[2][lo:hi], s.dst[3][lo:hi]
	for i, at := range position {
		row := (*[vec.Lanes]T)(x[int(at)*vec.Lanes:])
		d0[i], d1[i], d2[i], d3[i] = row[0], row[1], row[2], row[3]
	}
}

// rows returns the part of the work vector that holds count rows.
func (s *sweep[T]) rows(first int32, count int) []T { return s.x[int(first)*s.lanes:][:count*s.lanes] }

// forward substitutes forwards. A task's contributions to later states go into slots of its own,
// from which its parent takes them, so that no two goroutines add to one element.
func (s *sweep[T]) forward(t task) {
	top := t.top()
	clear(s.rows(top.slot, len(top.boundary)))
	panels := s.plan.panelsOf(t)
	if len(t) == 1 {
		for _, child := range top.subtrees() {
			for i, row := range child.inParent[:len(child.boundary)] {
				s.math.Add(s.rows(panels[0].Rows()[row], 1), s.rows(child.slot+int32(i), 1))
			}
		}
	}
	for i := range panels {
		s.math.Forward(&panels[i].Panel, s.columns[panels[i].at:], s.x, s.lanes)
	}
}

// backward substitutes backwards.
func (s *sweep[T]) backward(t task) {
	top := t.top()
	for i, at := range top.boundary {
		copy(s.rows(top.slot+int32(i), 1), s.rows(at, 1))
	}
	panels := s.plan.panelsOf(t)
	for i := len(panels) - 1; i >= 0; i-- {
		s.math.Backward(&panels[i].Panel, s.columns[panels[i].at:], s.x, s.lanes)
	}
}
