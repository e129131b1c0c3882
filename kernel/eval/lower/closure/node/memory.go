package node

import (
	"reflect"
	"unsafe"

	"metrolab/kernel/eval/machine"
)

// Address returns the address of a register.
func Address(offset uintptr) Expr { return func(p P) P { return unsafe.Add(p, offset) } }

// Field returns the address of a field. With an offset of 0 it checks a pointer.
func Field(pointer Operand, offset uintptr, site *machine.Site) Expr {
	a, f := split[P](pointer)
	return func(p P) P {
		address := get(p, a, f)
		if address == nil {
			fail(p, site, machine.ErrNil)
		}
		return unsafe.Add(address, offset)
	}
}

// SliceElement returns the address of an element of a slice. The index is an int.
func SliceElement(slice, index Operand, size uintptr, site *machine.Site) Expr {
	a, f := split[Slice](slice)
	b, g := split[int](index)
	return func(p P) P {
		s, i := get(p, a, f), get(p, b, g)
		if uint(i) >= uint(s.Len) {
			fail(p, site, machine.IndexError(i, s.Len))
		}
		return unsafe.Add(s.Data, uintptr(i)*size)
	}
}

// ArrayElement returns the address of an element of the array behind a pointer.
func ArrayElement(pointer, index Operand, length int, size uintptr, site *machine.Site) Expr {
	a, f := split[P](pointer)
	b, g := split[int](index)
	return func(p P) P {
		address, i := get(p, a, f), get(p, b, g)
		if address == nil {
			fail(p, site, machine.ErrNil)
		}
		if uint(i) >= uint(length) {
			fail(p, site, machine.IndexError(i, length))
		}
		return unsafe.Add(address, uintptr(i)*size)
	}
}

// Len returns the length of a slice, or its capacity.
func Len(slice Operand, capacity bool) Expr {
	a, f := split[Slice](slice)
	if capacity {
		return func(p P) int { return get(p, a, f).Cap }
	}
	return func(p P) int { return get(p, a, f).Len }
}

// Whole returns the array behind a pointer, which is not nil, as a slice.
func Whole(pointer Operand, length int) Expr {
	a, f := split[P](pointer)
	return func(p P) Slice { return Slice{get(p, a, f), length, length} }
}

// Reslice cuts the slice in one register at the bounds in two others. It runs
// general if they are out of range, or would leave a pointer past the array.
func Reslice(result, slice, low, high, size uintptr, general Stmt) Stmt {
	return func(p P) {
		s, i, j := get[Slice](p, slice, nil), get[int](p, low, nil), get[int](p, high, nil)
		if i < 0 || i > j || j > s.Cap || i == s.Cap {
			general(p)
			return
		}
		*(*Slice)(unsafe.Add(p, result)) = Slice{unsafe.Add(s.Data, uintptr(i)*size), j - i, s.Cap - i}
	}
}

// New allocates a variable.
func New(t reflect.Type) Expr { return func(P) P { return reflect.New(t).UnsafePointer() } }

// AppendOne appends to the slice in one register the slice in another, if that
// has one element and there is room. Otherwise it runs general.
func AppendOne(result, slice, more uintptr, elem reflect.Type, general Stmt) Stmt {
	move, size := Mover(elem), elem.Size()
	return func(p P) {
		s, extra := *(*Slice)(unsafe.Add(p, slice)), *(*Slice)(unsafe.Add(p, more))
		if extra.Len != 1 || s.Len == s.Cap {
			general(p)
			return
		}
		move(unsafe.Add(s.Data, uintptr(s.Len)*size), extra.Data)
		s.Len++
		*(*Slice)(unsafe.Add(p, result)) = s
	}
}

// Copy copies a value of type t between two addresses, which must not be nil.
func Copy(t reflect.Type, dst, src Expr) Stmt {
	move, to, from := Mover(t), dst.(func(P) P), src.(func(P) P)
	return func(p P) { move(to(p), from(p)) }
}

// Move copies a value of type t between two registers.
func Move(t reflect.Type, dst, src uintptr) Stmt {
	move := Mover(t)
	return func(p P) { move(unsafe.Add(p, dst), unsafe.Add(p, src)) }
}

// Clear zeroes a register.
func Clear(t reflect.Type, offset uintptr) Stmt {
	move, zero := Mover(t), reflect.New(t).UnsafePointer()
	return func(p P) { move(unsafe.Add(p, offset), zero) }
}

func moveAs[T any](dst, src P) { *(*T)(dst) = *(*T)(src) }

var wordMovers = [...]func(dst, src P){moveAs[[0]uint64], moveAs[uint64], moveAs[[2]uint64], moveAs[[3]uint64], moveAs[[4]uint64]}

// Mover returns a function that copies a value of type t. Pointers must be
// written as pointers, for the garbage collector.
func Mover(t reflect.Type) func(dst, src P) {
	size := t.Size()
	switch kind := t.Kind(); {
	case !hasPointers(t) && t.Align() == 8 && int(size/8) < len(wordMovers):
		return wordMovers[size/8]
	case !hasPointers(t):
		return func(dst, src P) { copy(unsafe.Slice((*byte)(dst), size), unsafe.Slice((*byte)(src), size)) }
	case kind == reflect.Slice:
		return moveAs[Slice]
	case kind == reflect.String:
		return moveAs[string]
	case kind == reflect.Interface:
		return moveAs[any]
	case kind == reflect.Array:
		return func(dst, src P) { reflect.NewAt(t, dst).Elem().Set(reflect.NewAt(t, src).Elem()) }
	case kind != reflect.Struct:
		return moveAs[P]
	}
	var offsets []uintptr
	var moves []func(dst, src P)
	for f := range t.Fields() {
		if f.Type.Size() > 0 {
			offsets, moves = append(offsets, f.Offset), append(moves, Mover(f.Type))
		}
	}
	return func(dst, src P) {
		for i, offset := range offsets {
			moves[i](unsafe.Add(dst, offset), unsafe.Add(src, offset))
		}
	}
}

func hasPointers(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return t.Len() > 0 && hasPointers(t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			if hasPointers(f.Type) {
				return true
			}
		}
		return false
	}
	return t.Kind() > reflect.Complex128
}
