package node

import (
	"reflect"
	"strings"

	"metrolab/kernel/eval/machine"
)

// A Compiled is a call of compiled code.
type Compiled struct {
	// Func is the register that holds the function.
	Func Operand
	Args []Operand
	Site *machine.Site
	// Quiet is set if the function can neither panic nor call back into a cell.
	Quiet bool
}

// function records the site and returns the function in a register.
func function[F any](p P, offset uintptr, site *machine.Site) F {
	if Frame(p).Site = site; get[P](p, offset, nil) == nil {
		panic(machine.ErrNil)
	}
	return get[F](p, offset, nil)
}

// polled returns the result of a call, unless the run has been stopped.
func polled[R any](p P, result R) R {
	Frame(p).Thread.Poll()
	return result
}

func call0[R any](c Compiled) Expr {
	at, site := c.Func.Offset, c.Site
	return func(p P) R { return polled(p, function[func() R](p, at, site)()) }
}

func call1[A, R any](c Compiled) Expr {
	at, site := c.Func.Offset, c.Site
	a, f := split[A](c.Args[0])
	if c.Quiet {
		return func(p P) R { return get[func(A) R](p, at, nil)(get(p, a, f)) }
	}
	return func(p P) R {
		x := get(p, a, f)
		return polled(p, function[func(A) R](p, at, site)(x))
	}
}

func call2[A, B, R any](c Compiled) Expr {
	at, site := c.Func.Offset, c.Site
	a, f := split[A](c.Args[0])
	b, g := split[B](c.Args[1])
	return func(p P) R {
		x, y := get(p, a, f), get(p, b, g)
		return polled(p, function[func(A, B) R](p, at, site)(x, y))
	}
}

func call3[A, B, C, R any](c Compiled) Expr {
	at, site := c.Func.Offset, c.Site
	a, f := split[A](c.Args[0])
	b, g := split[B](c.Args[1])
	d, h := split[C](c.Args[2])
	return func(p P) R {
		x, y, z := get(p, a, f), get(p, b, g), get(p, d, h)
		return polled(p, function[func(A, B, C) R](p, at, site)(x, y, z))
	}
}

// shapes holds the signatures, by kind, that are called without reflection.
// They are those of math, math/cmplx, math/bits, the generators, metro.Accept
// and the elements of gonum's matrices.
var shapes = map[string]func(Compiled) Expr{
	"float64":                         call0[float64],
	"int":                             call0[int],
	"uint64":                          call0[uint64],
	"float64 float64":                 call1[float64, float64],
	"float64 bool":                    call1[float64, bool],
	"float64 uint64":                  call1[float64, uint64],
	"int float64":                     call1[int, float64],
	"int int":                         call1[int, int],
	"uint int":                        call1[uint, int],
	"uint64 int":                      call1[uint64, int],
	"uint64 float64":                  call1[uint64, float64],
	"complex128 float64":              call1[complex128, float64],
	"complex128 complex128":           call1[complex128, complex128],
	"slice float64":                   call1[Slice, float64],
	"ptr float64":                     call1[P, float64],
	"ptr int":                         call1[P, int],
	"ptr uint32":                      call1[P, uint32],
	"ptr uint64":                      call1[P, uint64],
	"float64 float64 float64":         call2[float64, float64, float64],
	"float64 int bool":                call2[float64, int, bool],
	"float64 int float64":             call2[float64, int, float64],
	"int float64 float64":             call2[int, float64, float64],
	"slice slice float64":             call2[Slice, Slice, float64],
	"ptr int int":                     call2[P, int, int],
	"ptr int float64":                 call2[P, int, float64],
	"ptr int int float64":             call3[P, int, int, float64],
	"float64 float64 ptr bool":        call3[float64, float64, P, bool],
	"float64 float64 float64 float64": call3[float64, float64, float64, float64],
}

// Caller returns the way to call a function of type t, or nil.
func Caller(t reflect.Type) func(Compiled) Expr {
	if t.NumOut() != 1 {
		return nil
	}
	var kinds []string
	for in := range t.Ins() {
		kinds = append(kinds, in.Kind().String())
	}
	return shapes[strings.Join(append(kinds, t.Out(0).Kind().String()), " ")]
}
