package native

import (
	"go/types"
	"reflect"
	"unsafe"

	"metrolab/kernel/eval/jit/lir"
	"metrolab/kernel/eval/machine"
)

var pointerWord = machine.Word{Kind: machine.PointerWord}

func typeOf(w machine.Word) lir.Type {
	switch {
	case w.IsPointer():
		return lir.Ptr
	case w.Kind == reflect.Float32:
		return lir.F32
	case w.Kind == reflect.Float64:
		return lir.F64
	}
	return lir.Int
}

// widths holds the integers of less than 64 bits.
var widths = map[reflect.Kind]lir.Mem{
	reflect.Bool: lir.U8,
	reflect.Int8: lir.I8, reflect.Int16: lir.I16, reflect.Int32: lir.I32,
	reflect.Uint8: lir.U8, reflect.Uint16: lir.U16, reflect.Uint32: lir.U32,
}

func rangeOf(w machine.Word) lir.Range {
	if w.Kind == machine.LengthWord {
		return lir.Natural
	}
	return widths[w.Kind].Range()
}

// classOf rests on Go's rule that a pointer converts only to one whose element has the same underlying type.
func classOf(w machine.Word) lir.Class {
	if w.Kind == reflect.Bool {
		return lir.Flag
	}
	return lir.FirstClass + lir.Class(w.Kind)
}

func isInt(t types.Type) bool { return types.Identical(t, types.Typ[types.Int]) }

func isSigned(kind reflect.Kind) bool { return reflect.Int <= kind && kind <= reflect.Int64 }

// isUnsigned64 reports whether the top bit of an integer's word is not its sign, and may be set.
func isUnsigned64(kind reflect.Kind) bool {
	return kind == reflect.Uint || kind == reflect.Uint64 || kind == reflect.Uintptr
}

// constantWords returns the words of a value that nothing changes.
func constantWords(f *lir.Func, v reflect.Value) (all words) {
	s, address := machine.ShapeOf(v.Type()), machine.Address(v)
	if s.Boxed {
		return words{f.Pointer(address)}
	}
	for _, w := range s.Words {
		if at := unsafe.Add(address, w.Offset); w.IsPointer() {
			all = append(all, f.Pointer(*(*unsafe.Pointer)(at)))
		} else {
			all = append(all, f.Const(typeOf(w), w.Read(at)))
		}
	}
	return all
}
