package lower

import (
	"go/types"
	"reflect"
	"slices"
	"unicode/utf8"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/dyn"
	"metrolab/kernel/eval/machine"
)

// maxMapHint bounds the size hint of make, which is only advice.
const maxMapHint = 1 << 20

func (p *Program) makeMap(i *ssa.MakeMap) step {
	host, hint := p.hostOf(i), i.Reserve
	if hint == nil {
		hint = intConst(0)
	}
	return pure(func(args values) reflect.Value {
		return reflect.MakeMapWithSize(host, min(max(integer(args[0]), 0), maxMapHint))
	}, hint)
}

// A mapAccess reads and writes the maps of one type.
type mapAccess struct {
	key, elem reflect.Type
	// dynamicKey is the type of the keys, if they hold interfaces.
	dynamicKey *dyn.Type
}

func (p *Program) mapAccess(m ssa.Value) mapAccess {
	a := mapAccess{key: p.hostOf(m).Key(), elem: p.hostOf(m).Elem()}
	if key := m.Type().Underlying().(*types.Map).Key(); holdsInterface(key) {
		a.dynamicKey = p.describe(key)
	}
	return a
}

func holdsInterface(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Struct, *types.Array:
		return slices.ContainsFunc(Components(u), holdsInterface)
	}
	return types.IsInterface(t)
}

func (a mapAccess) fit(key reflect.Value) reflect.Value {
	if a.dynamicKey != nil {
		key = dyn.MapKey(a.dynamicKey.Hold(key))
	}
	return machine.Fit(key, a.key)
}

func (a mapAccess) get(m, key reflect.Value) (v reflect.Value, found bool) {
	key = a.fit(key)
	if machine.ReadMap(m, func() { v = m.MapIndex(key) }); v.IsValid() {
		return v, true
	}
	return reflect.Zero(a.elem), false
}

// set deletes the key if v is the zero Value.
func (a mapAccess) set(m, key, v reflect.Value) {
	if key = a.fit(key); v.IsValid() {
		v = machine.Fit(v, a.elem)
	}
	machine.WriteMap(m, func() { m.SetMapIndex(key, v) })
}

func (p *Program) lookup(i *ssa.Lookup) step {
	access, n := p.mapAccess(i.X), len(p.results(i))
	return newStep(func(_ *machine.Frame, args values) values {
		v, found := access.get(args[0], args[1])
		return values{v, reflect.ValueOf(found)}[:n]
	}, i.X, i.Index)
}

func (p *Program) mapUpdate(i *ssa.MapUpdate) step {
	access := p.mapAccess(i.Map)
	return effect(func(_ *machine.Frame, args values) { access.set(args[0], args[1], args[2]) }, i.Map, i.Key, i.Value)
}

func (p *Program) mapDelete(m, key ssa.Value) step {
	access := p.mapAccess(m)
	return effect(func(_ *machine.Frame, args values) { access.set(args[0], args[1], reflect.Value{}) }, m, key)
}

// An iterator is the state of a range over a map or a string.
type iterator struct {
	over    reflect.Value
	entries *reflect.MapIter
	offset  int
}

func newIterator(over reflect.Value) *iterator {
	if over.Kind() == reflect.Map {
		return &iterator{over: over, entries: over.MapRange()}
	}
	return &iterator{over: over}
}

func (it *iterator) next() (key, value reflect.Value) {
	if it.entries != nil {
		machine.ReadMap(it.over, func() {
			if it.entries.Next() {
				key, value = it.entries.Key(), it.entries.Value()
			}
		})
	} else if r, size := utf8.DecodeRuneInString(it.over.String()[it.offset:]); size > 0 {
		key, value = reflect.ValueOf(it.offset), reflect.ValueOf(r)
		it.offset += size
	}
	return key, value
}

func (p *Program) next(i *ssa.Next) step {
	hosts := p.results(i)
	var wanted [3]bool
	for _, use := range *i.Referrers() {
		wanted[use.(*ssa.Extract).Index] = true
	}
	return newStep(func(_ *machine.Frame, args values) values {
		key, value := args[0].Interface().(*iterator).next()
		out := values{reflect.ValueOf(key.IsValid()), key, value}
		for k := 1; k < len(out); k++ {
			if !wanted[k] || !key.IsValid() {
				out[k] = reflect.Zero(hosts[k])
			}
		}
		return out
	}, i.Iter)
}
