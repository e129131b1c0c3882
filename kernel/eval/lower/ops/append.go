package ops

import (
	"reflect"
	"slices"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/machine"
)

func (b *Builder) appendStep(operands []ssa.Value) Step {
	host := b.Host(operands[0].Type().Underlying())
	return Expression(func(args values) reflect.Value {
		s, more := machine.Fit(args[0], host), elements(args[1], host)
		reserveForAppend(s.Len()+more.Len(), s.Cap(), host.Elem().Size())
		return reflect.AppendSlice(s, more)
	}, operands...)
}

func reserveForAppend(length, capacity int, size uintptr) {
	if length < 0 {
		panic(machine.Errorf("growslice: len out of range"))
	} else if length > capacity { // append grows a large slice by a quarter
		machine.Reserve(1.25 * float64(length) * float64(size))
	}
}

// A Grow takes the words of a slice, and makes room for more elements. It returns the array and the capacity that append would.
type Grow = func(elements unsafe.Pointer, length, capacity, more int) (unsafe.Pointer, int)

// GrowOf returns the Grow of a slice type. The new capacity depends only on the size of an element and on
// whether it has pointers. So the common sizes need no reflection, which takes three times as long.
func GrowOf(host reflect.Type) Grow {
	size := host.Elem().Size()
	if typed := map[uintptr]Grow{1: grow[byte], 4: grow[uint32], 8: grow[uint64], 16: grow[[2]uint64], 24: grow[[3]uint64]}[size]; typed != nil &&
		!machine.ShapeOf(host.Elem()).HasPointers {
		return typed
	}
	return func(elements unsafe.Pointer, length, capacity, more int) (unsafe.Pointer, int) {
		reserveForAppend(length+more, capacity, size)
		header := &struct {
			elements         unsafe.Pointer
			length, capacity int
		}{elements, length, capacity}
		reflect.NewAt(host, unsafe.Pointer(header)).Elem().Grow(more)
		return header.elements, header.capacity
	}
}

func grow[E any](elements unsafe.Pointer, length, capacity, more int) (unsafe.Pointer, int) {
	reserveForAppend(length+more, capacity, unsafe.Sizeof(*new(E)))
	s := slices.Grow(unsafe.Slice((*E)(elements), capacity)[:length], more)
	return unsafe.Pointer(unsafe.SliceData(s)), cap(s)
}
