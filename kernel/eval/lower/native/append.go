package native

import (
	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/jit/lir"
	"metrolab/kernel/eval/lower/ops"
)

// maxAppended bounds the elements that an append stores one by one.
const maxAppended = 8

// appendElements covers a few elements, as in append(s, x, y), and any number that hold no pointers.
func (t *translator) appendElements(i *ssa.Call) (words, bool) {
	s, extra, element := t.sequence(i.Call.Args[0]), t.sequence(i.Call.Args[1]), t.elementOf(i.Type())
	few := extra.length.Op == lir.Const && uint64(extra.length.Int) <= maxAppended && !element.Boxed
	if !few && element.HasPointers {
		return nil, false
	}
	var values []words // They are all read first, since the two slices may overlap.
	for k := int64(0); few && k < extra.length.Int; k++ {
		values = append(values, load(t.Builder, t.Element(extra.elements, t.Int(k), s.size), element, classOf))
	}
	length := t.Op(lir.Add, s.length, extra.length)
	room := t.Unless([]lir.Test{{Cond: lir.LeU, X: length, Y: s.capacity}}, words{s.elements.Base, s.capacity}, func() words {
		return t.callHelper(ops.GrowOf(t.ops.Host(i.Type().Underlying())), "", lir.Reads, s.elements.Base, s.length, s.capacity, extra.length)
	})
	for k, value := range values {
		store(t.Builder, t.Element(lir.Addr{Base: room[0]}, t.Op(lir.Add, s.length, t.Int(int64(k))), s.size), element, classOf, value)
	}
	if !few {
		t.copyInto(room[0], s.length, extra.elements.Base, extra.length, s.size)
	}
	return words{room[0], length, room[1]}, true
}
