package node

import (
	"go/token"
	"reflect"
	"unsafe"

	"metrolab/kernel/eval/machine"
)

// P is an address: of the registers, or that a cell's pointer holds.
type P = unsafe.Pointer

// A Stmt is a statement.
type Stmt = func(P)

// An Expr is a func(P) T, where T holds the values of its Kind.
type Expr any

// An Operand is an expression or, if that is nil, the register at an offset.
type Operand struct {
	Expr   Expr
	Offset uintptr
}

// A Slice is the header of a slice of any type.
type Slice struct {
	Data     P
	Len, Cap int
}

func split[T any](x Operand) (uintptr, func(P) T) {
	if x.Expr == nil {
		return x.Offset, nil
	}
	return 0, x.Expr.(func(P) T)
}

// get saves a call where the operand is a register.
func get[T any](p P, offset uintptr, expr func(P) T) T {
	if expr == nil {
		return *(*T)(unsafe.Add(p, offset))
	}
	return expr(p)
}

// Frame returns the frame of the call.
func Frame(p P) *machine.Frame { return (*machine.Header)(p).Frame }

func fail(p P, site *machine.Site, err machine.RuntimeError) {
	Frame(p).Site = site
	panic(err)
}

// A Kind builds the operations on the values of one representation. A method
// returns nil for an operation that the kind lacks.
type Kind interface {
	// Read returns a register, or a part of one, as an expression.
	Read(offset uintptr) Expr
	Assign(offset uintptr, x Operand) Stmt
	Load(pointer Operand, site *machine.Site) Expr
	// Store evaluates the pointer and then the value, or the other way round.
	Store(pointer, x Operand, valueFirst bool, site *machine.Site) Stmt
	Unary(op token.Token, x Operand) Expr
	// Binary takes a shift's count as a uint64.
	Binary(op token.Token, x, y Operand, site *machine.Site) Expr
	Extreme(least bool, x, y Operand) Expr
	Convert(to reflect.Kind, x Operand) Expr
}

var kinds = map[reflect.Kind]Kind{
	reflect.Bool:          booleans{},
	reflect.Int:           integers[int]{},
	reflect.Int8:          integers[int8]{},
	reflect.Int16:         integers[int16]{},
	reflect.Int32:         integers[int32]{},
	reflect.Int64:         integers[int64]{},
	reflect.Uint:          integers[uint]{},
	reflect.Uint8:         integers[uint8]{},
	reflect.Uint16:        integers[uint16]{},
	reflect.Uint32:        integers[uint32]{},
	reflect.Uint64:        integers[uint64]{},
	reflect.Uintptr:       integers[uintptr]{},
	reflect.Float32:       reals[float32]{},
	reflect.Float64:       reals[float64]{},
	reflect.Complex64:     complexes[complex64]{},
	reflect.Complex128:    complexes[complex128]{},
	reflect.String:        texts{},
	reflect.Slice:         stored[Slice]{},
	reflect.Pointer:       addresses{},
	reflect.UnsafePointer: addresses{},
	reflect.Func:          addresses{},
	reflect.Map:           addresses{},
	reflect.Chan:          addresses{},
}

// KindOf returns the kind of a type. It is nil for a struct, an array or an
// interface, which stay in registers and are copied by a [Mover].
func KindOf(t reflect.Type) Kind { return kinds[t.Kind()] }

// stored has the operations that every kind has.
type stored[T any] struct{}

func (stored[T]) Read(offset uintptr) Expr {
	return func(p P) T { return *(*T)(unsafe.Add(p, offset)) }
}

func (stored[T]) Assign(offset uintptr, x Operand) Stmt {
	from, expr := split[T](x)
	if expr == nil {
		return func(p P) { *(*T)(unsafe.Add(p, offset)) = *(*T)(unsafe.Add(p, from)) }
	}
	return func(p P) { *(*T)(unsafe.Add(p, offset)) = expr(p) }
}

func (stored[T]) Load(pointer Operand, site *machine.Site) Expr {
	a, f := split[P](pointer)
	return func(p P) T {
		address := get(p, a, f)
		if address == nil {
			fail(p, site, machine.ErrNil)
		}
		return *(*T)(address)
	}
}

func (stored[T]) Store(pointer, x Operand, valueFirst bool, site *machine.Site) Stmt {
	a, f := split[P](pointer)
	b, g := split[T](x)
	return func(p P) {
		var address P
		if !valueFirst {
			address = get(p, a, f)
		}
		value := get(p, b, g)
		if valueFirst {
			address = get(p, a, f)
		}
		if address == nil {
			fail(p, site, machine.ErrNil)
		}
		*(*T)(address) = value
	}
}

func (stored[T]) Unary(token.Token, Operand) Expr                          { return nil }
func (stored[T]) Binary(token.Token, Operand, Operand, *machine.Site) Expr { return nil }
func (stored[T]) Extreme(bool, Operand, Operand) Expr                      { return nil }
func (stored[T]) Convert(reflect.Kind, Operand) Expr                       { return nil }
