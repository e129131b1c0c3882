package native

import (
	"reflect"

	"metrolab/kernel/eval/bridge"
	"metrolab/kernel/eval/jit/lir"
	"metrolab/kernel/eval/machine"
)

var floatShape = machine.ShapeOf(reflect.TypeFor[float64]())

// access reads or writes an element of a compiled matrix in line. The view is a call, which the
// optimiser moves out of loops. For an index out of range, call emits the real method, which panics.
func (t *translator) access(a bridge.Accessor, args words, call func()) words {
	view := t.callGo(reflect.ValueOf(a.View), lir.Callee{Effect: lir.Nothing, Stable: true}, args[:1])
	data, length, rows, columns, stride := view[0], view[1], view[3], view[4], view[5]
	indices := args[1:]
	if a.Stores {
		indices = indices[:len(indices)-1]
	}
	outside := t.NewColdBlock()
	t.Require(lir.Test{Cond: lir.LtU, X: indices[0], Y: rows}, outside)
	k := t.Op(lir.Mul, indices[0], stride)
	if len(indices) > 1 {
		t.Require(lir.Test{Cond: lir.LtU, X: indices[1], Y: columns}, outside)
		k = t.Op(lir.Add, k, indices[1])
	}
	t.Require(lir.Test{Cond: lir.LtU, X: k, Y: length}, outside)
	inside := t.Block
	t.Block = outside
	call()
	t.End(lir.Trap)

	t.Block = inside
	element := t.Element(lir.Addr{Base: data}, k, 8)
	if a.Stores {
		store(t.Builder, element, floatShape, classOf, args[len(args)-1:])
		return words{}
	}
	return load(t.Builder, element, floatShape, classOf)
}
