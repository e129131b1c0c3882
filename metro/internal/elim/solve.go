package elim

import (
	"slices"

	"metrolab/metro/internal/par"
)

// Solve writes to dst the solution for the right-hand side b. They may be the same slice.
func (f *Factor[T]) Solve(dst, b []T) {
	scratch := func() []T { return make([]T, f.plan.largest) }
	for _, tasks := range f.plan.stages {
		par.With(len(tasks), scratch, func(local []T, i int, _ bool) {
			for _, front := range tasks[i] {
				f.forward(front, local[:front.size()], b)
			}
		})
	}
	for _, tasks := range slices.Backward(f.plan.stages) {
		par.With(len(tasks), scratch, func(local []T, i int, _ bool) {
			for _, front := range slices.Backward(tasks[i]) {
				f.backward(front, local[:front.size()], dst)
			}
		})
	}
}

// forward substitutes forwards. A front's contributions to later states go through its parent,
// so that no two goroutines add to one element.
func (f *Factor[T]) forward(front *front, local, b []T) {
	k := front.pivots()
	for i, state := range f.plan.order[front.first:front.end] {
		local[i] = b[state]
	}
	clear(local[k:])
	for _, child := range front.subtrees() {
		f.math.Scatter(local, child.inParent[:len(child.boundary)], f.pass[child.passAt:])
	}
	f.math.Forward(f.columns[front.factorAt:], local, k)
	copy(f.x[front.first:front.end], local)
	copy(f.pass[front.passAt:], local[k:])
}

// backward substitutes backwards.
func (f *Factor[T]) backward(front *front, local, dst []T) {
	k := copy(local, f.x[front.first:front.end])
	for i, at := range front.boundary {
		local[k+i] = f.x[at]
	}
	f.math.Backward(f.columns[front.factorAt:][:front.entries()], local, k)
	copy(f.x[front.first:front.end], local)
	for i, state := range f.plan.order[front.first:front.end] {
		dst[state] = local[i]
	}
}
