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
	code := c.Func.Code(t)
	r := code.Routine
	if len(r.Results) != 1 {
		return nil, false
	}
	h := r.Acquire()
	h.Bind(c.Bound)
	own := &Thread{run: t.run, depth: t.depth, stackBase: t.depth}
	h.own = Frame{Thread: own, code: code, parent: t.top}
	h.Frame, own.top = &h.own, &h.own
	register := func(field int) unsafe.Pointer { return h.Fields.Field(field).Addr().UnsafePointer() }
	run, result := r.Run, register(r.Results[0])
	call := func() float64 {
		done := false
		defer func() {
			if !done {
				panic(own.traced(recover()))
			}
		}()
		run(unsafe.Pointer(h))
		done = true
		return *(*float64)(result)
	}
	param := func(i int) *float64 { return (*float64)(register(r.Params[i])) }
	switch f.(type) {
	case func(float64) float64:
		a := param(0)
		return func(x float64) float64 { *a = x; return call() }, true
	case func(x, y float64) float64:
		a, b := param(0), param(1)
		return func(x, y float64) float64 { *a, *b = x, y; return call() }, true
	case func(x, y, z float64) float64:
		a, b, c := param(0), param(1), param(2)
		return func(x, y, z float64) float64 { *a, *b, *c = x, y, z; return call() }, true
	case func([]float64) float64:
		a := (*[]float64)(register(r.Params[0]))
		return func(x []float64) float64 { *a = x; return call() }, true
	}
	return nil, false
}
