// Package realfunc describes how a user's real function of a point can be evaluated: in which of
// four signatures, and whether a goroutine can have a copy of its own. The library calls such
// functions and the evaluator supplies them, so both import this package.
package realfunc

import (
	"reflect"
	"sync/atomic"
)

// A Func is a real function of a point. One of its fields is set, or none if it is the zero Func.
// A hot loop picks that field and calls it with no wrapper.
type Func struct {
	Line  func(x float64) float64
	Plane func(x, y float64) float64
	Space func(x, y, z float64) float64
	Slice func(x []float64) float64 // may write to its argument

	// Batch may be set beside Line, Plane or Space. It evaluates them at several points in little more
	// than the time of one. It never panics, so the points need not all be wanted.
	Batch func(*Batch)

	given reflect.Type // the type that Of was given, which may have a name
}

// BatchSize is the number of points in a Batch.
const BatchSize = 4

// A Batch holds points, and the values there. The coordinates are not kept by axis, since a processor is slow
// to load as one vector what has just been stored as several numbers.
type Batch struct {
	Points [BatchSize][3]float64
	Values [BatchSize]float64
	// Done is set to 1 for each value that has been computed: either all or none.
	Done [BatchSize]int64
}

// Of returns f as a Func. It reports false if f is nil, or has none of the four signatures.
func Of(f any) (Func, bool) {
	v := reflect.ValueOf(f)
	if v.Kind() != reflect.Func || v.IsNil() {
		return Func{}, false
	}
	g := Func{given: v.Type()}
	ok := convert(&g.Line, v) || convert(&g.Plane, v) || convert(&g.Space, v) || convert(&g.Slice, v)
	return g, ok
}

// convert strips the name from a function type, which a type switch cannot do.
func convert[F any](dst *F, v reflect.Value) (ok bool) {
	if plain := reflect.TypeFor[F](); v.CanConvert(plain) {
		*dst, ok = reflect.TypeAssert[F](v.Convert(plain))
	}
	return ok
}

// Value returns the function, in the type that [Of] was given.
func (f Func) Value() reflect.Value {
	v := reflect.ValueOf([...]any{f.Slice, f.Line, f.Plane, f.Space}[f.Dim()])
	if f.given != nil {
		return v.Convert(f.given)
	}
	return v
}

// Dim returns the number of coordinates that the function takes, or 0 if it takes a slice.
func (f Func) Dim() int {
	switch {
	case f.Line != nil:
		return 1
	case f.Plane != nil:
		return 2
	case f.Space != nil:
		return 3
	}
	return 0
}

// OnSlices returns f as a function of a slice, which it never changes or keeps, whatever f does.
// The result is as safe for concurrent use as f is.
func (f Func) OnSlices() func(x []float64) float64 {
	switch f.Dim() {
	case 1:
		return func(x []float64) float64 { return f.Line(x[0]) }
	case 2:
		return func(x []float64) float64 { return f.Plane(x[0], x[1]) }
	case 3:
		return func(x []float64) float64 { return f.Space(x[0], x[1], x[2]) }
	}
	// The copy is reused. A call that overlaps another finds no spare, and allocates.
	var spare atomic.Pointer[Argument]
	return func(x []float64) float64 {
		a := spare.Swap(nil)
		if a == nil || len(*a) != len(x) {
			a = new(NewArgument(len(x)))
		}
		value := f.Slice(a.CopyOf(x))
		spare.Store(a)
		return value
	}
}

// An Argument holds the copy of a point that a user's function is given, so that the function may
// write to it. It serves one goroutine.
type Argument []float64

// NewArgument leaves a cache line after the copy, so that two goroutines never write to the same one.
func NewArgument(dim int) Argument {
	const cacheLine = 16 // numbers, in the longest line of any processor
	return make(Argument, dim+cacheLine)[:dim:dim]
}

// CopyOf returns a copy of x that lasts until the next call.
func (a Argument) CopyOf(x []float64) []float64 {
	if len(x) == 1 { // spares the commonest case a call
		a[0] = x[0]
	} else {
		copy(a, x)
	}
	return a
}
