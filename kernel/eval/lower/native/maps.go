package native

import (
	"reflect"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/jit/lir"
	"metrolab/kernel/eval/lower/ops"
)

// callTypedMap calls a function of the [ops.TypedMap] of the first operand, if it has one.
func (t *translator) callTypedMap(function func(ops.TypedMap) reflect.Value, operands ...ssa.Value) (words, bool) {
	typed, ok := ops.TypedMaps[t.ops.HostOf(operands[0])]
	if !ok {
		return nil, false
	}
	return t.callGo(function(typed), lir.Callee{Effect: lir.Reads, Cost: "uses a map"}, t.allWords(operands)), true
}

func (t *translator) lookup(i *ssa.Lookup) (words, bool) {
	results, ok := t.callTypedMap(func(m ops.TypedMap) reflect.Value { return m.Get }, i.X, i.Index)
	if ok && !i.CommaOk {
		results = results[:len(results)-1]
	}
	return results, ok
}

func (t *translator) mapUpdate(i *ssa.MapUpdate) {
	if _, ok := t.callTypedMap(func(m ops.TypedMap) reflect.Value { return m.Set }, i.Map, i.Key, i.Value); !ok {
		t.viaOp(i)
	}
}

func (t *translator) mapDelete(i *ssa.Call) (words, bool) {
	return t.callTypedMap(func(m ops.TypedMap) reflect.Value { return m.Delete }, i.Call.Args...)
}
