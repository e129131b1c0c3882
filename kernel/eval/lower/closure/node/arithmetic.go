package node

import (
	"cmp"
	"go/token"
	"reflect"

	"metrolab/kernel/eval/machine"
)

type integer interface {
	int | int8 | int16 | int32 | int64 | uint | uint8 | uint16 | uint32 | uint64 | uintptr
}

type realNumber interface{ integer | float32 | float64 }

type number interface {
	realNumber | complex64 | complex128
}

func equality[T comparable](op token.Token, x, y Operand) Expr {
	a, f := split[T](x)
	b, g := split[T](y)
	switch op {
	case token.EQL:
		return func(p P) bool { return get(p, a, f) == get(p, b, g) }
	case token.NEQ:
		return func(p P) bool { return get(p, a, f) != get(p, b, g) }
	}
	return nil
}

func comparison[T cmp.Ordered](op token.Token, x, y Operand) Expr {
	a, f := split[T](x)
	b, g := split[T](y)
	switch op {
	case token.LSS:
		return func(p P) bool { return get(p, a, f) < get(p, b, g) }
	case token.LEQ:
		return func(p P) bool { return get(p, a, f) <= get(p, b, g) }
	case token.GTR:
		return func(p P) bool { return get(p, a, f) > get(p, b, g) }
	case token.GEQ:
		return func(p P) bool { return get(p, a, f) >= get(p, b, g) }
	}
	return equality[T](op, x, y)
}

func arithmetic[T number](op token.Token, x, y Operand) Expr {
	a, f := split[T](x)
	b, g := split[T](y)
	switch op {
	case token.ADD:
		return func(p P) T { return get(p, a, f) + get(p, b, g) }
	case token.SUB:
		return func(p P) T { return get(p, a, f) - get(p, b, g) }
	case token.MUL:
		return func(p P) T { return get(p, a, f) * get(p, b, g) }
	case token.QUO:
		return func(p P) T { return get(p, a, f) / get(p, b, g) }
	}
	return nil
}

func negation[T number](x Operand) Expr {
	a, f := split[T](x)
	return func(p P) T { return -get(p, a, f) }
}

type booleans struct{ stored[bool] }

func (booleans) Unary(_ token.Token, x Operand) Expr {
	a, f := split[bool](x)
	return func(p P) bool { return !get(p, a, f) }
}

func (booleans) Binary(op token.Token, x, y Operand, _ *machine.Site) Expr {
	return equality[bool](op, x, y)
}

type addresses struct{ stored[P] }

func (addresses) Binary(op token.Token, x, y Operand, _ *machine.Site) Expr {
	return equality[P](op, x, y)
}

type texts struct{ stored[string] }

func (texts) Binary(op token.Token, x, y Operand, site *machine.Site) Expr {
	if op != token.ADD {
		return comparison[string](op, x, y)
	}
	a, f := split[string](x)
	b, g := split[string](y)
	return func(p P) string {
		left, right := get(p, a, f), get(p, b, g)
		Frame(p).Site = site
		machine.Reserve(float64(len(left) + len(right)))
		return left + right
	}
}

type complexes[T complex64 | complex128] struct{ stored[T] }

func (complexes[T]) Unary(_ token.Token, x Operand) Expr { return negation[T](x) }

func (complexes[T]) Binary(op token.Token, x, y Operand, _ *machine.Site) Expr {
	return cmp.Or(arithmetic[T](op, x, y), equality[T](op, x, y))
}

type reals[T realNumber] struct{ stored[T] }

func (reals[T]) Unary(_ token.Token, x Operand) Expr { return negation[T](x) }

func (reals[T]) Binary(op token.Token, x, y Operand, _ *machine.Site) Expr {
	return cmp.Or(arithmetic[T](op, x, y), comparison[T](op, x, y))
}

func (reals[T]) Extreme(least bool, x, y Operand) Expr {
	a, f := split[T](x)
	b, g := split[T](y)
	if least {
		return func(p P) T { return min(get(p, a, f), get(p, b, g)) }
	}
	return func(p P) T { return max(get(p, a, f), get(p, b, g)) }
}

func conversion[From, To realNumber](x Operand) Expr {
	a, f := split[From](x)
	return func(p P) To { return To(get(p, a, f)) }
}

func (reals[T]) Convert(to reflect.Kind, x Operand) Expr {
	build := map[reflect.Kind]func(Operand) Expr{
		reflect.Int: conversion[T, int], reflect.Uint: conversion[T, uint], reflect.Uintptr: conversion[T, uintptr],
		reflect.Int8: conversion[T, int8], reflect.Uint8: conversion[T, uint8],
		reflect.Int16: conversion[T, int16], reflect.Uint16: conversion[T, uint16],
		reflect.Int32: conversion[T, int32], reflect.Uint32: conversion[T, uint32],
		reflect.Int64: conversion[T, int64], reflect.Uint64: conversion[T, uint64],
		reflect.Float32: conversion[T, float32], reflect.Float64: conversion[T, float64],
	}[to]
	if build == nil {
		return nil
	}
	return build(x)
}

type integers[T integer] struct{ reals[T] }

func (integers[T]) Unary(op token.Token, x Operand) Expr {
	if op == token.SUB {
		return negation[T](x)
	}
	a, f := split[T](x)
	return func(p P) T { return ^get(p, a, f) }
}

func (k integers[T]) Binary(op token.Token, x, y Operand, site *machine.Site) Expr {
	a, f := split[T](x)
	if op == token.SHL || op == token.SHR {
		b, g := split[uint64](y)
		if op == token.SHL {
			return func(p P) T { return get(p, a, f) << get(p, b, g) }
		}
		return func(p P) T { return get(p, a, f) >> get(p, b, g) }
	}
	b, g := split[T](y)
	switch op {
	case token.QUO, token.REM:
		return func(p P) T {
			n, d := get(p, a, f), get(p, b, g)
			if d == 0 {
				fail(p, site, machine.ErrDivide)
			}
			if op == token.QUO {
				return n / d
			}
			return n % d
		}
	case token.AND:
		return func(p P) T { return get(p, a, f) & get(p, b, g) }
	case token.OR:
		return func(p P) T { return get(p, a, f) | get(p, b, g) }
	case token.XOR:
		return func(p P) T { return get(p, a, f) ^ get(p, b, g) }
	case token.AND_NOT:
		return func(p P) T { return get(p, a, f) &^ get(p, b, g) }
	}
	return k.reals.Binary(op, x, y, site)
}

// Count turns a signed count of a shift, as an int64, into a uint64.
func Count(x Operand, site *machine.Site) Expr {
	a, f := split[int64](x)
	return func(p P) uint64 {
		n := get(p, a, f)
		if n < 0 {
			fail(p, site, machine.ErrShift)
		}
		return uint64(n)
	}
}
