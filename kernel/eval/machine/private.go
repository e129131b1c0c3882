package machine

import (
	"reflect"
	"unsafe"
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
// effects, and takes one to three float64s or a []float64 and returns a float64.
// The copy is valid until the caller returns to its cell.
func Private(f any) (private any, ok bool) {
	t, v := Current(), reflect.ValueOf(f)
	if t == nil || v.Kind() != reflect.Func {
		return nil, false
	}
	c := t.Identify(v)
	if !t.IsPure(c) {
		return nil, false
	}
	switch f.(type) {
	case func(float64) float64:
		return enterPrivately[float64](t, c), true
	case func(x, y float64) float64:
		call := enterPrivately[struct{ x, y float64 }](t, c)
		return func(x, y float64) float64 { return call(struct{ x, y float64 }{x, y}) }, true
	case func(x, y, z float64) float64:
		call := enterPrivately[struct{ x, y, z float64 }](t, c)
		return func(x, y, z float64) float64 { return call(struct{ x, y, z float64 }{x, y, z}) }, true
	case func([]float64) float64:
		return enterPrivately[[]float64](t, c), true
	}
	return nil, false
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
