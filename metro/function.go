package metro

import (
	"reflect"
	"sync/atomic"
)

// onSlices returns f as a function of a slice, and its dimension: 0 if f does not tell.
// The result is nil if f is. It never changes or keeps its argument, whatever f does.
func onSlices[F Function](f F) (func([]float64) float64, int) {
	v := reflect.ValueOf(f)
	if v.IsNil() {
		return nil, 0
	}
	if g, ok := convert[func(float64) float64](v); ok {
		return func(x []float64) float64 { return g(x[0]) }, 1
	}
	if g, ok := convert[func(x, y float64) float64](v); ok {
		return func(x []float64) float64 { return g(x[0], x[1]) }, 2
	}
	if g, ok := convert[func(x, y, z float64) float64](v); ok {
		return func(x []float64) float64 { return g(x[0], x[1], x[2]) }, 3
	}
	g, _ := convert[func([]float64) float64](v)
	// The copy is reused. A call that overlaps another finds no spare, and allocates.
	var spare atomic.Pointer[scratch]
	return func(x []float64) float64 {
		s := spare.Swap(nil)
		if s == nil || len(*s) != len(x) {
			s = new(newScratch(len(x)))
		}
		value := g(s.copyOf(x))
		spare.Store(s)
		return value
	}, 0
}

// A scratch holds the copy of a point that a user's function is given, so that the function may
// write to its argument. It serves one goroutine.
type scratch []float64

// newScratch leaves a cache line after the copy, so that two goroutines never write to the same one.
func newScratch(dim int) scratch {
	const cacheLine = 16 // numbers
	return make(scratch, dim+cacheLine)[:dim:dim]
}

// copyOf returns a copy of x that lasts until the next call.
func (s scratch) copyOf(x []float64) []float64 {
	if len(x) == 1 { // spares the commonest case a call
		s[0] = x[0]
	} else {
		copy(s, x)
	}
	return s
}

// convert strips the name from a function type, which a type switch cannot do.
func convert[G Function](v reflect.Value) (G, bool) {
	plain := reflect.TypeFor[G]()
	if !v.CanConvert(plain) {
		return nil, false
	}
	return reflect.TypeAssert[G](v.Convert(plain))
}
