package raster

import (
	"slices"
	"sync"
)

// A recycler keeps large slices from one frame to the next: allocating and collecting them would take
// longer than drawing does.
type recycler[T any] struct{ pool sync.Pool }

// get returns a slice of n elements, which may hold anything.
func (r *recycler[T]) get(n int) []T {
	var s []T
	if kept, ok := r.pool.Get().(*[]T); ok {
		s = (*kept)[:0]
	}
	return slices.Grow(s, n)[:n]
}

// put takes over a slice that is no longer in use.
func (r *recycler[T]) put(s []T) {
	const most = 1 << 24 // elements; the memory of a poster is better given back
	if cap(s) <= most {
		r.pool.Put(&s)
	}
}

var (
	pages     recycler[uint8]
	meshes    recycler[vertex]
	fragments recycler[fragment]
)

// fill sets every element of s to v.
func fill[T any](s []T, v T) {
	if len(s) == 0 {
		return
	}
	s[0] = v
	for done := 1; done < len(s); {
		done += copy(s[done:], s[:min(done, 1024)]) // a source that stays in the cache
	}
}
