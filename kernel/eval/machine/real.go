package machine

import (
	"reflect"
	"slices"
	"unsafe"

	"metrolab/metro/realfunc"
)

// Compiled code calls an energy or a density millions of times. So a cell's function with
// one of the signatures of a [realfunc.Func] is a Go closure that stores its point in the
// registers of its routine, with no reflection. Here dim names a signature, as
// [realfunc.Func.Dim] does: it is the number of float64 parameters, or 0 for a slice.

// A realEntry says how such a Go closure calls a cell's function.
type realEntry struct {
	closure *Closure
	// owner is the thread that asked for a private copy, or nil for a func value that
	// any goroutine may call.
	owner *Thread
	code  *Code // of a private copy, which stays with it
}

// realFunc is the one place that knows the four signatures. It gathers the arguments of each
// in one value, the point, which lies in memory as they do in the registers.
//
// It is not inlined, so that its closures have one address each, which ownCode holds.
//
//go:noinline
func realFunc(dim int, e realEntry) (f realfunc.Func) {
	type plane struct{ X, Y float64 }
	type space struct{ X, Y, Z float64 }
	switch dim {
	case 0:
		f.Slice = enterer[[]float64](dim, e)
	case 1:
		f.Line = enterer[float64](dim, e)
	case 2:
		enter := enterer[plane](dim, e)
		f.Plane = func(x, y float64) float64 { return enter(plane{x, y}) }
	case 3:
		enter := enterer[space](dim, e)
		f.Space = func(x, y, z float64) float64 { return enter(space{x, y, z}) }
	}
	return f
}

// realTypes holds the func type of each dimension, and ownCode the address of the code of
// every kind of func value that this package makes for cells.
var realTypes, ownCode = func() (types []reflect.Type, code []uintptr) {
	for dim := 0; ; dim++ {
		f := realFunc(dim, realEntry{}).Value()
		if f.IsNil() {
			return types, append(code, reflect.MakeFunc(types[0], nil).Pointer())
		}
		types, code = append(types, f.Type()), append(code, f.Pointer())
	}
}()

// pointRegisters says where a routine takes its point and leaves its result.
type pointRegisters struct {
	dim           int // or -1 if the routine cannot be entered with a point
	point, result uintptr
}

// findPointRegisters makes the check on which the casts in pointIn rest, once for each
// routine: its registers have the types of the signature, and no padding lies between the
// parameters. A routine that defers needs [Func.Call], and so takes no point.
func findPointRegisters(r *Routine) pointRegisters {
	params := r.Params[:len(r.Params)-r.Captured]
	hasType := func(r Register, t reflect.Type) bool { return r.Type == t }
	dim := slices.IndexFunc(realTypes, func(t reflect.Type) bool {
		return slices.EqualFunc(params, slices.Collect(t.Ins()), hasType) && slices.EqualFunc(r.Results, slices.Collect(t.Outs()), hasType)
	})
	for i := 1; i < len(params); i++ {
		if params[i].Offset != params[i-1].Offset+params[i-1].Type.Size() {
			dim = -1
		}
	}
	if dim < 0 || r.Defers {
		return pointRegisters{dim: -1}
	}
	return pointRegisters{dim, params[0].Offset, r.Results[0].Offset}
}

// pointIn returns the addresses of the point and of the result in registers of a routine whose
// dimension is the one for which realFunc uses P.
func pointIn[P any](h *Header) (point *P, result *float64) {
	at := &h.routine.point
	return (*P)(unsafe.Add(unsafe.Pointer(h), at.point)), (*float64)(unsafe.Add(unsafe.Pointer(h), at.result))
}

// enterer returns the function that calls a cell's function at a point.
func enterer[P any](dim int, e realEntry) func(P) float64 {
	if e.owner != nil {
		return privateEnterer[P](e.owner, e.closure, e.code)
	}
	return sharedEnterer[P](dim, e.closure)
}

// sharedEnterer finds the thread, the present code and free registers at each call.
//
//go:noinline
func sharedEnterer[P any](dim int, c *Closure) func(P) float64 {
	return func(x P) float64 {
		t := Current()
		if t == nil || t.identified != nil || t.depth-t.stackBase >= stackSegment {
			return c.callAtPoint(dim, reflect.ValueOf(x))
		}
		code := c.Func.Code(t)
		if code.Routine == nil || code.Routine.point.dim != dim {
			return c.callAtPoint(dim, reflect.ValueOf(x))
		}
		h := code.Routine.Acquire()
		h.Bind(c)
		point, result := pointIn[P](h)
		*point = x
		top, depth, done := t.top, t.depth, false
		defer func() {
			if !done { // Compiled code may recover the panic, and would leave the frames on the thread.
				p := t.traced(recover())
				t.top, t.depth = top, depth
				panic(p)
			}
		}()
		t.Enter(code, h)
		y := *result
		h.Release()
		done = true
		return y
	}
}

// callAtPoint is the general call, through reflection.
func (c *Closure) callAtPoint(dim int, point reflect.Value) float64 {
	args := make([]reflect.Value, 0, max(dim, 1)+len(c.Bound))
	if point.Kind() != reflect.Struct {
		args = append(args, point)
	}
	for len(args) < dim {
		args = append(args, point.Field(len(args)))
	}
	return c.Func.machine.callFromGo(reflect.TypeFor[func() float64](), c.Func.Call, c, args)[0].Float()
}

// Private returns a copy of a cell's function for the use of one goroutine,
// which is called without reflection. It fails unless the function has no side
// effects. The copy is valid until the caller returns to its cell, and must
// itself be given neither to a cell nor to Private.
func Private(f realfunc.Func) (private realfunc.Func, ok bool) {
	t := Current()
	if t == nil {
		return private, false
	}
	c := t.Identify(f.Value())
	if !t.IsPure(c) {
		return private, false
	}
	code := c.Func.Code(t)
	if code.Routine == nil || code.Routine.point.dim != f.Dim() {
		return private, false
	}
	return realFunc(f.Dim(), realEntry{closure: c, owner: t, code: code}), true
}

// privateEnterer gives a closure registers and a thread of its own, whose frame
// continues the stack of t.
func privateEnterer[P any](t *Thread, c *Closure, code *Code) func(P) float64 {
	h, run := code.Routine.Acquire(), code.Routine.run
	h.Bind(c)
	own := &Thread{run: t.run, top: &h.own, depth: t.depth, stackBase: t.depth}
	h.own, h.Frame = Frame{Thread: own, code: code, parent: t.top}, &h.own
	point, result := pointIn[P](h)
	return func(x P) float64 {
		done := false
		defer func() {
			if !done {
				panic(own.traced(recover()))
			}
		}()
		*point = x
		run(unsafe.Pointer(h))
		done = true
		return *result
	}
}
