package native

import (
	"go/types"
	"reflect"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/jit/lir"
	"metrolab/kernel/eval/lower/ir"
	"metrolab/kernel/eval/lower/ops"
	"metrolab/kernel/eval/machine"
)

// A sequence is a slice, a string, or the array behind a pointer.
type sequence struct {
	elements         lir.Addr
	length, capacity *lir.Value
	size             int64 // of an element
}

func (t *translator) sequence(v ssa.Value) sequence {
	switch u := v.Type().Underlying().(type) {
	case *types.Pointer:
		array := t.ops.Host(u.Elem().Underlying())
		n := t.Int(int64(array.Len()))
		return sequence{t.deref(v), n, n, int64(array.Elem().Size())}
	case *types.Slice:
		w := t.words(v)
		return sequence{lir.Addr{Base: w[0]}, w[1], w[2], int64(t.ops.Host(u.Elem()).Size())}
	}
	w := t.words(v)
	return sequence{lir.Addr{Base: w[0]}, w[1], w[1], 1}
}

// elementOf returns the shape of the elements of a slice type.
func (t *translator) elementOf(slice types.Type) *machine.Shape {
	return machine.ShapeOf(t.ops.Host(slice.Underlying().(*types.Slice).Elem()))
}

func (t *translator) slice(i *ssa.Slice) (words, bool) {
	if ir.MadeSlice(i.X) {
		return t.madeSlice(i)
	}
	s, given := t.sequence(i.X), []ssa.Value{i.Low, i.High, i.Max}
	bounds, n, limitName := words{t.Int(0), s.length, s.capacity}, 2, "length"
	if _, isSlice := i.X.Type().Underlying().(*types.Slice); isSlice {
		limitName = "capacity"
	}
	if i.Max != nil {
		n = 3
	}
	limit := s.capacity
	for k := n - 1; k >= 0; k-- {
		if given[k] != nil {
			bounds[k] = t.word(given[k])
			unsigned := isUnsigned64(t.ops.HostOf(given[k]).Kind())
			fail := func(fr *machine.Frame, place, bound, limit int) {
				v := reflect.ValueOf(bound)
				if unsigned {
					v = reflect.ValueOf(uint64(bound))
				}
				fr.Fail(place, ops.BoundError(v, k, n, limit, limitName))
			}
			t.Check(lir.Test{Cond: lir.LeU, X: bounds[k], Y: limit}, lir.FuncValue(t.Func, fail), bounds[k], limit)
		}
		limit = bounds[k]
	}
	length, capacity := t.Op(lir.Sub, bounds[1], bounds[0]), t.Op(lir.Sub, bounds[2], bounds[0])
	result := words{nil, length, capacity}[:len(t.shapeOf(i).Words)]
	// If nothing is left, the pointer stays where it was, or it could point past the array.
	first := t.Element(s.elements, t.Select(t.NonZero(result[len(result)-1]), bounds[0], t.Int(0)), s.size)
	first.Region = lir.Field
	result[0] = t.Address(first)
	return result, true
}

// madeSlice is make with a constant capacity.
func (t *translator) madeSlice(i *ssa.Slice) (words, bool) {
	const largest = 1 << 16 // bytes
	n, element := ir.Pointee(i.X.Type()).(*types.Array).Len(), t.elementOf(i.Type())
	if !isConstant(i.High) || n > largest || n*int64(element.Type.Size()) > largest {
		return nil, false
	}
	return words{allocate(t.Builder, machine.ShapeOf(reflect.ArrayOf(int(n), element.Type))), t.word(i.High), t.Int(n)}, true
}

func (t *translator) makeSlice(i *ssa.MakeSlice) (words, bool) {
	element := t.elementOf(i.Type())
	size := int64(element.Type.Size())
	if element.HasPointers || size == 0 {
		return nil, false
	}
	length, capacity, otherwise := t.word(i.Len), t.word(i.Cap), t.NewColdBlock()
	t.Require(lir.Test{Cond: lir.LeU, X: length, Y: capacity}, otherwise)
	t.Require(lir.Test{Cond: lir.LtU, X: capacity, Y: t.Int(ops.LargeVariable / size)}, otherwise)
	n := t.Op(lir.ShrU, t.Op(lir.Add, t.Op(lir.Mul, capacity, t.Int(size)), t.Int(7)), t.Int(3))
	elements := t.Merge(t.callHelper(newScalars, "allocates memory", lir.Reads, n), otherwise, func() words { return t.viaOp(i)[:1] })
	return words{elements[0], length, capacity}, true
}

// copyElements covers the elements that hold no pointers.
func (t *translator) copyElements(i *ssa.Call) (words, bool) {
	if t.elementOf(i.Call.Args[0].Type()).HasPointers {
		return nil, false
	}
	to, from := t.sequence(i.Call.Args[0]), t.sequence(i.Call.Args[1])
	n := t.extreme(true, reflect.Int, words{to.length, from.length})
	t.copyInto(to.elements.Base, t.Int(0), from.elements.Base, n, to.size)
	return words{n}, true
}

// copyInto copies n elements of a size, which hold no pointers, to those from an index on.
func (t *translator) copyInto(to, index, from, n *lir.Value, size int64) {
	t.callGo(reflect.ValueOf(copyBytes), lir.Callee{Borrows: true}, words{to, t.Op(lir.Mul, index, t.Int(size)), from, t.Op(lir.Mul, n, t.Int(size))})
	pollIfStopped(t.Builder)
}

func copyBytes(to *byte, offset int, from *byte, n int) {
	copy(unsafe.Slice(to, offset+n)[offset:], unsafe.Slice(from, n))
}

func (t *translator) builtin(i *ssa.Call, name string) (words, bool) {
	args := i.Call.Args
	switch name {
	case "len", "cap":
		if kind := t.ops.HostOf(args[0]).Kind(); kind != reflect.Slice && kind != reflect.String {
			return nil, false
		} else if name == "len" {
			return words{t.sequence(args[0]).length}, true
		}
		return words{t.sequence(args[0]).capacity}, true
	case "append":
		return t.appendElements(i)
	case "delete":
		return t.mapDelete(i)
	case "copy":
		return t.copyElements(i)
	case "min", "max":
		if kind := t.ops.HostOf(i).Kind(); kind != reflect.String {
			return words{t.extreme(name == "min", kind, t.allWords(args))}, true
		}
	case "real":
		return t.words(args[0])[:1], true
	case "imag":
		return t.words(args[0])[1:], true
	case "complex":
		return t.allWords(args), true
	case "ssa:deferstack":
		t.routine.Defers = true
		return words{t.Arg(lir.ArgFrame)}, true
	case "ssa:wrapnilchk":
		return t.Unless([]lir.Test{t.NonZero(t.word(args[0]))}, t.words(args[0]), func() words { return t.viaOp(i) }), true
	}
	return nil, false
}
