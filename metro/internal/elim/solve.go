package elim

import (
	"slices"

	"metrolab/metro/internal/budget"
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
			f.x = budget.Make[T](f.plan.slots * s.lanes)
		}
		for _, tasks := range f.plan.stages {
			par.For(len(tasks), func(i int) { s.forward(tasks[i]) })
		}
		for _, tasks := range slices.Backward(f.plan.stages) {
			par.For(len(tasks), func(i int) { s.backward(tasks[i]) })
		}
		dst, b = dst[count:], b[count:]
	}
}

// A sweep solves for one vector or for [vec.Lanes], which are interleaved in the factor's work vector.
type sweep[T Number] struct {
	*Factor[T]
	lanes  int
	dst, b [vec.Lanes][]T
}

// rows returns the part of the work vector that holds count rows.
func (s *sweep[T]) rows(first int32, count int) []T { return s.x[int(first)*s.lanes:][:count*s.lanes] }

// forward substitutes forwards. A task's contributions to later states go into slots of its own,
// from which its parent takes them, so that no two goroutines add to one element.
func (s *sweep[T]) forward(t task) {
	top := t.top()
	states := s.plan.order[t[0].first:top.end]
	x := s.rows(t[0].first, len(states))
	if b0, b1, b2, b3 := s.b[0], s.b[1], s.b[2], s.b[3]; s.lanes == 1 {
		for i, state := range states {
			x[i] = b0[state]
		}
	} else {
		for i, state := range states {
			row := (*[vec.Lanes]T)(x[i*vec.Lanes:])
			row[0], row[1], row[2], row[3] = b0[state], b1[state], b2[state], b3[state]
		}
	}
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
	states := s.plan.order[t[0].first:top.end]
	x := s.rows(t[0].first, len(states))
	if d0, d1, d2, d3 := s.dst[0], s.dst[1], s.dst[2], s.dst[3]; s.lanes == 1 {
		for i, state := range states {
			d0[state] = x[i]
		}
	} else {
		for i, state := range states {
			row := (*[vec.Lanes]T)(x[i*vec.Lanes:])
			d0[state], d1[state], d2[state], d3[state] = row[0], row[1], row[2], row[3]
		}
	}
}
