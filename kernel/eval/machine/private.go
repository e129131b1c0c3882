package machine

import (
	"reflect"
	"unsafe"

	"metrolab/metro/realfunc"
)

// A Purity says that a function changes nothing outside itself, provided that
// the functions it calls do not.
type Purity struct {
	Callees []*Func
	// Variables are the addresses of the func variables that it calls, and
	// Captured numbers those among its captured variables.
	Variables []reflect.Value
	Captured  []int
}

// IsPure reports whether a closure is known to have no side effects.
func (t *Thread) IsPure(c *Closure) bool { return t.isPure(c, map[*Closure]bool{}) }

func (t *Thread) isPure(c *Closure, seen map[*Closure]bool) bool {
	if c == nil || c.Func == nil {
		return false
	}
	purity := c.Func.Code(t).Purity
	if purity == nil || seen[c] {
		return purity != nil
	}
	seen[c] = true
	variables := append([]reflect.Value(nil), purity.Variables...)
	for _, i := range purity.Captured {
		variables = append(variables, c.Bound[i])
	}
	for _, variable := range variables {
		if !t.isPure(t.Identify(variable.Elem()), seen) {
			return false
		}
	}
	for _, callee := range purity.Callees {
		if !t.isPure(&callee.plain, seen) {
			return false
		}
	}
	return true
}

// Private returns a copy of a cell's function for the use of one goroutine,
// which is called without reflection. It fails unless the function has no side
// effects. The copy is valid until the caller returns to its cell.
func Private(f realfunc.Func) (private realfunc.Func, ok bool) {
	t := Current()
	if t == nil {
		return private, false
	}
	c := t.Identify(f.Value())
	if !t.IsPure(c) {
		return private, false
	}
	switch f.Dim() {
	case 1:
		private.Line = enterPrivately[float64](t, c)
	case 2:
		call := enterPrivately[struct{ x, y float64 }](t, c)
		private.Plane = func(x, y float64) float64 { return call(struct{ x, y float64 }{x, y}) }
	case 3:
		call := enterPrivately[struct{ x, y, z float64 }](t, c)
		private.Space = func(x, y, z float64) float64 { return call(struct{ x, y, z float64 }{x, y, z}) }
	default:
		private.Slice = enterPrivately[[]float64](t, c)
	}
	return private, true
}

// enterPrivately gives a closure registers and a thread of its own, whose frame
// continues the stack of t.
func enterPrivately[A any](t *Thread, c *Closure) func(args A) float64 {
	code := c.Func.Code(t)
	h, run := code.Routine.Acquire(), code.Routine.Run
	h.Bind(c)
	own := &Thread{run: t.run, top: &h.own, depth: t.depth, stackBase: t.depth}
	h.own, h.Frame = Frame{Thread: own, code: code, parent: t.top}, &h.own
	registers := (*numericRegisters[A])(unsafe.Pointer(h))
	return func(args A) float64 {
		done := false
		defer func() {
			if !done {
				panic(own.traced(recover()))
			}
		}()
		registers.args = args
		run(unsafe.Pointer(h))
		done = true
		return registers.result
	}
}
