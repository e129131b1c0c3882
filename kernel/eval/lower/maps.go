package lower

import (
	"go/types"
	"reflect"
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

func (p *Program) lookup(i *ssa.Lookup) step {
	host, commaOk, hashable := p.hostOf(i.X), i.CommaOk, p.keyCheck(i.X)
	return newStep(func(_ *machine.Frame, args values) values {
		var v reflect.Value
		hashable(args[1])
		machine.ReadMap(args[0], func() { v = args[0].MapIndex(machine.Fit(args[1], host.Key())) })
		found := v.IsValid()
		if !found {
			v = reflect.Zero(host.Elem())
		}
		if commaOk {
			return values{v, reflect.ValueOf(found)}
		}
		return values{v}
	}, i.X, i.Index)
}

func (p *Program) mapUpdate(i *ssa.MapUpdate) step {
	host, hashable := p.hostOf(i.Map), p.keyCheck(i.Map)
	return effect(func(_ *machine.Frame, args values) {
		hashable(args[1])
		key, value := machine.Fit(args[1], host.Key()), machine.Fit(args[2], host.Elem())
		machine.WriteMap(args[0], func() { args[0].SetMapIndex(key, value) })
	}, i.Map, i.Key, i.Value)
}

func (p *Program) mapDelete(m, key ssa.Value) step {
	host, hashable := p.hostOf(m), p.keyCheck(m)
	return effect(func(_ *machine.Frame, args values) {
		hashable(args[1])
		machine.WriteMap(args[0], func() { args[0].SetMapIndex(machine.Fit(args[1], host.Key()), reflect.Value{}) })
	}, m, key)
}

// keyCheck returns a function that panics on an interface key that cannot be
// hashed. The map would too, but would name the host type.
func (p *Program) keyCheck(m ssa.Value) func(key reflect.Value) {
	if !types.IsInterface(m.Type().Underlying().(*types.Map).Key()) {
		return func(reflect.Value) {}
	}
	return func(key reflect.Value) {
		if t := dyn.Unbox(key.Interface()).T; t != nil && !t.Comparable {
			panic(machine.Errorf("hash of unhashable type %s", t.Name))
		}
	}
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
