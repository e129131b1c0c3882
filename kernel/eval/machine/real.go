package machine

import (
	"math"
	"reflect"
	"unsafe"

	"metrolab/metro/realfunc"
)

// Compiled code calls an energy or a density millions of times. So a cell's function with
// one of the signatures of a [realfunc.Func] is a Go closure that hands its point to machine
// code with no reflection. Here dim names a signature, as [realfunc.Func.Dim] does: it
// is the number of float64 parameters, or 0 for a slice.

// A realEntry is the way from such a Go closure to a cell's function.
type realEntry struct {
	closure *Closure
	dim     int
	// frame is that of a private copy, with a thread of its own. It is nil for a func value
	// that any goroutine may call.
	frame *Frame
}

// A point holds the words of the arguments, and then that of the result.
type point struct {
	scalars  [3]uint64
	pointers [2]unsafe.Pointer // the captured variables, and the elements of a slice
}

// realFunc is the one place that knows the four signatures.
//
// It is not inlined, so that its closures have one address each, which ownCode holds.
//
//go:noinline
func realFunc(dim int, e *realEntry) (f realfunc.Func) {
	bits := math.Float64bits
	switch dim {
	case 0:
		f.Slice = func(x []float64) float64 {
			return e.call(uint64(len(x)), uint64(cap(x)), 0, unsafe.Pointer(unsafe.SliceData(x)))
		}
	case 1:
		f.Line = func(x float64) float64 { return e.call(bits(x), 0, 0, nil) }
	case 2:
		f.Plane = func(x, y float64) float64 { return e.call(bits(x), bits(y), 0, nil) }
	case 3:
		f.Space = func(x, y, z float64) float64 { return e.call(bits(x), bits(y), bits(z), nil) }
	}
	return f
}

// realTypes holds the func type of each dimension, and ownCode the address of the code of
// every kind of func value that this package makes for cells.
var (
	realTypes []reflect.Type
	ownCode   []uintptr
)

func init() {
	for dim := 0; !realFunc(dim, nil).Value().IsNil(); dim++ {
		f := realFunc(dim, nil).Value()
		realTypes, ownCode = append(realTypes, f.Type()), append(ownCode, f.Pointer())
	}
	ownCode = append(ownCode, reflect.MakeFunc(realTypes[0], nil).Pointer())
}

func (e *realEntry) call(a, b, c uint64, elements unsafe.Pointer) float64 {
	p := point{[3]uint64{a, b, c}, [2]unsafe.Pointer{e.closure.captured, elements}}
	fr, done := e.frame, false
	if fr == nil {
		return e.callShared(&p)
	}
	defer func() {
		if !done {
			panic(fr.Thread.traced(recover()))
		}
	}()
	fr.version.Code.Run(unsafe.Pointer(fr), unsafe.Pointer(&p.scalars), unsafe.Pointer(&p.pointers))
	done = true
	return math.Float64frombits(p.scalars[0])
}

// callShared finds the thread and the present code at each call.
func (e *realEntry) callShared(p *point) float64 {
	t := Current()
	if t == nil || t.identified != nil || t.depth-t.stackBase >= stackSegment {
		return e.callByReflection(p)
	}
	code := e.closure.Func.Code(t)
	if r := code.Routine; r == nil || r.Defers || !r.IsHot() {
		return e.callByReflection(p)
	}
	top, depth, done := t.top, t.depth, false
	defer func() {
		if !done { // Compiled code may recover the panic, and would leave the frames on the thread.
			p := t.traced(recover())
			t.top, t.depth = top, depth
			panic(p)
		}
	}()
	t.enter(code, unsafe.Pointer(&p.scalars), unsafe.Pointer(&p.pointers))
	done = true
	return math.Float64frombits(p.scalars[0])
}

func (e *realEntry) callByReflection(p *point) float64 {
	c, x := e.closure, NewExchange(unsafe.Pointer(&p.scalars), unsafe.Pointer(&p.pointers[1]))
	args := make([]reflect.Value, 0, max(e.dim, 1)+len(c.Bound))
	if e.dim == 0 {
		args = append(args, x.TakeValue(ShapeOf(reflect.TypeFor[[]float64]())))
	}
	for len(args) < e.dim {
		args = append(args, x.TakeValue(ShapeOf(reflect.TypeFor[float64]())))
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
	if code.Routine == nil || code.Routine.Defers {
		return private, false
	}
	// Its frame continues the stack of t.
	own := &Thread{run: t.run, private: true, depth: t.depth, firstDepth: t.depth, stackBase: t.depth}
	own.top = &Frame{Thread: own, code: code, parent: t.top}
	pointers := [2]unsafe.Pointer{c.captured}
	code.Routine.calls.Store(HotCalls + 1)
	own.top.version = code.Routine.version(own, unsafe.Pointer(&pointers))
	return realFunc(f.Dim(), &realEntry{c, f.Dim(), own.top}), true
}
