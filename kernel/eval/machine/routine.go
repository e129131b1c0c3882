package machine

import (
	"reflect"
	"sync"
	"unsafe"
)

// A Routine is a function on the fast path. A call of it works on registers: the fields
// of one struct, which a [Layout] describes.
type Routine struct {
	Traits
	// Params, which end with the captured variables, and Results are those of the Layout.
	Params, Results []Register

	run      func(registers unsafe.Pointer)
	template reflect.Value // registers that hold the constants
	point    pointRegisters
	pool     sync.Pool // of *Header
}

// Traits are what a back end tells the callers of a routine.
type Traits struct {
	// Captured is the number of parameters that are captured variables.
	Captured int
	// Defers is set if the function defers or recovers, and so needs [Func.Call].
	Defers bool
	// Leaf is set if it calls no function of a cell, so that a caller can keep
	// its registers from one call to the next.
	Leaf bool
}

// NewRoutine returns the routine whose body is run. Registers are used again without being
// cleared, so run must write each before it reads it, but for parameters and constants.
func NewRoutine(l *Layout, traits Traits, run func(registers unsafe.Pointer)) *Routine {
	r := &Routine{Traits: traits, Params: l.Params, Results: l.Results, run: run, template: l.template()}
	r.point = findPointRegisters(r)
	return r
}

// A Header begins the registers of a call.
type Header struct {
	Frame *Frame
	// Fields is the whole struct.
	Fields reflect.Value

	routine *Routine
	closure *Closure // whose captured variables the registers hold
	own     Frame    // for a call that does not go through Func.Call
}

// Acquire returns registers for one call.
func (r *Routine) Acquire() *Header {
	if h, ok := r.pool.Get().(*Header); ok {
		return h
	}
	fields := reflect.New(r.template.Type()).Elem()
	fields.Set(r.template)
	h := (*Header)(fields.Addr().UnsafePointer())
	h.Fields, h.routine = fields, r
	return h
}

// Release gives back registers that are no longer needed.
func (h *Header) Release() { h.routine.pool.Put(h) }

// Suits reports whether h, which may be nil, holds registers of the routine.
func (h *Header) Suits(r *Routine) bool { return h != nil && h.routine == r }

// Body is the routine as the body of a [Code].
func (r *Routine) Body(fr *Frame, args []reflect.Value) []reflect.Value {
	h := r.Acquire()
	h.Frame, h.closure = fr, nil
	h.set(r.Params, args)
	r.run(unsafe.Pointer(h))
	out := make([]reflect.Value, len(r.Results))
	for i, result := range r.Results {
		out[i] = Copy(h.Fields.Field(result.Field))
	}
	h.Release()
	return out
}

func (h *Header) set(registers []Register, values []reflect.Value) {
	for i, v := range values {
		h.Fields.Field(registers[i].Field).Set(Fit(v, registers[i].Type))
	}
}

// Bind sets the captured variables. A function that has none may pass nil.
func (h *Header) Bind(c *Closure) {
	if h.closure != c && c != nil {
		h.closure = c
		h.set(h.routine.Params[len(h.routine.Params)-len(c.Bound):], c.Bound)
	}
}

// Enter runs the code's routine on registers that hold its arguments. It is the
// quick form of [Func.Call]. A panic leaves the frame on the thread, where the
// traceback finds it, and whoever catches the panic removes it.
func (t *Thread) Enter(code *Code, h *Header) {
	t.Poll()
	t.checkDepth(code)
	fr := &h.own
	fr.Thread, fr.code, fr.parent, fr.Site = t, code, t.top, nil
	h.Frame, t.top, t.deferrer = fr, fr, nil
	depth := t.depth
	t.depth++
	code.Routine.run(unsafe.Pointer(h))
	t.top, t.depth = fr.parent, depth
}
