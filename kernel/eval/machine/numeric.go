package machine

import (
	"reflect"
	"unsafe"
)

// Compiled code calls an energy or a density millions of times. So a function
// of one to three float64s or of a []float64, with a float64 result, is a real
// Go closure that enters its routine with no reflection.

// numericValue returns such a closure in place of general, which is the same
// function through reflection. Any other function it returns as it is.
//
//go:noinline
func numericValue(c *Closure, general any) any {
	switch general := general.(type) {
	case func(float64) float64:
		return func(x float64) float64 {
			if result, ok := enterNumeric(c, x); ok {
				return result
			}
			return general(x)
		}
	case func(x, y float64) float64:
		return func(x, y float64) float64 {
			if result, ok := enterNumeric(c, [2]float64{x, y}); ok {
				return result
			}
			return general(x, y)
		}
	case func(x, y, z float64) float64:
		return func(x, y, z float64) float64 {
			if result, ok := enterNumeric(c, [3]float64{x, y, z}); ok {
				return result
			}
			return general(x, y, z)
		}
	case func([]float64) float64:
		return func(x []float64) float64 {
			if result, ok := enterNumeric(c, x); ok {
				return result
			}
			return general(x)
		}
	}
	return general
}

// ownCode holds the code of every kind of func value that this package makes.
var ownCode = func() (code []uintptr) {
	for _, general := range []any{
		(func(float64) float64)(nil), (func(x, y float64) float64)(nil), (func(x, y, z float64) float64)(nil), (func([]float64) float64)(nil),
		reflect.MakeFunc(reflect.TypeFor[func()](), nil).Interface(),
	} {
		code = append(code, reflect.ValueOf(numericValue(nil, general)).Pointer())
	}
	return code
}()

// numericRegisters are how the registers of such a function begin. A holds all
// its arguments.
type numericRegisters[A any] struct {
	Header
	result float64
	args   A
}

func enterNumeric[A any](c *Closure, args A) (result float64, ok bool) {
	t := Current()
	if t == nil || t.asking != nil || t.depth-t.stackBase >= stackSegment {
		return 0, false
	}
	code := c.Func.Code(t)
	if code.Routine == nil || code.Routine.Defers {
		return 0, false
	}
	h := code.Routine.Acquire()
	h.Bind(c)
	registers := (*numericRegisters[A])(unsafe.Pointer(h))
	registers.args = args
	top, depth := t.top, t.depth
	defer func() {
		if !ok { // Compiled code may recover the panic, and would leave the frames on the thread.
			p := t.traced(recover())
			t.top, t.depth = top, depth
			panic(p)
		}
	}()
	t.Enter(code, h)
	result = registers.result
	h.Release()
	return result, true
}
