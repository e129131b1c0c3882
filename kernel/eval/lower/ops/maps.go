package ops

import (
	"go/types"
	"reflect"
	"slices"
	"unicode/utf8"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/dyn"
	"metrolab/kernel/eval/lower/erase"
	"metrolab/kernel/eval/machine"
)

// maxMapHint bounds the size hint of make, which is only advice. A wild hint then
// cannot fill the memory at once, and a map that does grow is checked as it grows.
const maxMapHint = 1 << 20

func (b *Builder) makeMap(i *ssa.MakeMap) Step {
	host, hint := b.HostOf(i), i.Reserve
	if hint == nil {
		hint = intConst(0)
	}
	return Expression(func(args values) reflect.Value {
		return reflect.MakeMapWithSize(host, min(max(integer(args[0]), 0), maxMapHint))
	}, hint)
}

// A MapAccess reads and writes the maps of one type.
type MapAccess struct {
	key, elem reflect.Type
	// dynamicKey is the type of the keys, if they hold interfaces.
	dynamicKey *dyn.Type
}

// MapAccess returns the access to maps of the type that m has.
func (b *Builder) MapAccess(m ssa.Value) MapAccess {
	a := MapAccess{key: b.HostOf(m).Key(), elem: b.HostOf(m).Elem()}
	if key := m.Type().Underlying().(*types.Map).Key(); holdsInterface(key) {
		a.dynamicKey = b.Describe(key)
	}
	return a
}

func holdsInterface(t types.Type) bool {
	switch u := t.Underlying().(type) {
	case *types.Struct, *types.Array:
		return slices.ContainsFunc(erase.Components(u), holdsInterface)
	}
	return types.IsInterface(t)
}

func (a MapAccess) fit(key reflect.Value) reflect.Value {
	if a.dynamicKey != nil {
		key = dyn.MapKey(a.dynamicKey.Hold(key))
	}
	return machine.Fit(key, a.key)
}

// Get returns the element with the key, or the zero element.
func (a MapAccess) Get(m, key reflect.Value) (v reflect.Value, found bool) {
	key = a.fit(key)
	if machine.ReadMap(m, func() { v = m.MapIndex(key) }); v.IsValid() {
		return v, true
	}
	return reflect.Zero(a.elem), false
}

// Set stores an element, or deletes the key if v is the zero Value.
func (a MapAccess) Set(m, key, v reflect.Value) {
	if key = a.fit(key); v.IsValid() {
		v = machine.Fit(v, a.elem)
	}
	machine.WriteMap(m, func() { m.SetMapIndex(key, v) })
}

func (b *Builder) lookup(i *ssa.Lookup) Step {
	access, n := b.MapAccess(i.X), len(b.Results(i))
	return newStep(func(_ *machine.Frame, args values) values {
		v, found := access.Get(args[0], args[1])
		args[0], args[1] = v, reflect.ValueOf(found) // which spares an allocation
		return args[:n]
	}, i.X, i.Index)
}

func (b *Builder) mapUpdate(i *ssa.MapUpdate) Step {
	access := b.MapAccess(i.Map)
	return Statement(func(_ *machine.Frame, args values) { access.Set(args[0], args[1], args[2]) }, i.Map, i.Key, i.Value)
}

func (b *Builder) mapDelete(m, key ssa.Value) Step {
	access := b.MapAccess(m)
	return Statement(func(_ *machine.Frame, args values) { access.Set(args[0], args[1], reflect.Value{}) }, m, key)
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

func (b *Builder) next(i *ssa.Next) Step {
	hosts := b.Results(i)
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
