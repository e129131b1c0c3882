package machine

import (
	"math"
	"unsafe"

	"metrolab/metro/realfunc"
)

// Private returns a copy of a cell's function for the use of one goroutine, which enters
// machine code at once. It fails unless the function has no side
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
	p := &privateCopy{&Frame{Thread: own, code: code, parent: t.top}, c.captured}
	own.top = p.frame
	code.Routine.calls.Store(HotCalls + 1)
	p.renew()

	bits := math.Float64bits
	switch f.Dim() {
	case 0:
		private.Slice = func(x []float64) float64 {
			return p.call(uint64(len(x)), uint64(cap(x)), 0, unsafe.Pointer(unsafe.SliceData(x)))
		}
	case 1:
		private.Line = func(x float64) float64 { return p.call(bits(x), 0, 0, nil) }
	case 2:
		private.Plane = func(x, y float64) float64 { return p.call(bits(x), bits(y), 0, nil) }
	case 3:
		private.Space = func(x, y, z float64) float64 { return p.call(bits(x), bits(y), bits(z), nil) }
	}
	if f.Dim() > 0 {
		private.Batch = p.batch(code.Routine, f.Dim())
	}
	return private, true
}

// batch returns the function for [realfunc.Func.Batch], or nil.
func (p *privateCopy) batch(r *Routine, dim int) func(*realfunc.Batch) {
	v := r.batch.Load()
	if v == nil || !v.IsCurrent() || !v.holds() {
		v = r.compile(Request{Thread: p.frame.Thread, Pointers: []unsafe.Pointer{p.captured, nil}, BatchDim: dim, Settle: true})
		r.batch.Store(v)
	}
	if v.Code == nil {
		return nil
	}
	// Its code can call only the formulas of package math, and the poll.
	frame := &Frame{Thread: p.frame.Thread, code: p.frame.code, Position: Position{version: v}}
	return func(b *realfunc.Batch) {
		if !v.holds() {
			return
		}
		size, pointers := realfunc.BatchSize, [2]unsafe.Pointer{p.captured, unsafe.Pointer(b)}
		v.Code.Run(unsafe.Pointer(frame), unsafe.Pointer(&size), unsafe.Pointer(&pointers))
	}
}

type privateCopy struct {
	frame    *Frame // with a thread of its own
	captured unsafe.Pointer
}

// renew takes the machine code that fits the func variables as they are now.
func (p *privateCopy) renew() {
	pointers := [2]unsafe.Pointer{p.captured}
	p.frame.Position = Position{version: p.frame.code.Routine.version(p.frame.Thread, unsafe.Pointer(&pointers))}
}

func (p *privateCopy) call(a, b, c uint64, elements unsafe.Pointer) float64 {
	// Between two calls, the library may have called another function of the cell, such as an observable, that assigned one.
	if !p.frame.version.holds() {
		p.renew()
	}
	scalars, pointers, done := [3]uint64{a, b, c}, [2]unsafe.Pointer{p.captured, elements}, false
	defer func() {
		if !done {
			panic(p.frame.Thread.traced(recover()))
		}
	}()
	p.frame.version.Code.Run(unsafe.Pointer(p.frame), unsafe.Pointer(&scalars), unsafe.Pointer(&pointers))
	done = true
	return math.Float64frombits(scalars[0])
}
