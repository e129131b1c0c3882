package dyn

import (
	"reflect"

	"metrolab/kernel/eval/machine"
)

// MapKey returns a key that holds interfaces in the form that a map keeps.
//
// The adapter of a value changes when a later cell gives its type more methods,
// and a map would take the two for different keys. The smallest adapter never
// changes. A key that cannot be hashed panics here, because the map would name
// the host type.
func MapKey(v Value) reflect.Value {
	key := Value{v.T, machine.Copy(v.V)}
	key.normalise()
	return key.V
}

func (v Value) normalise() {
	switch v.T.Kind() {
	case reflect.Struct:
		for _, f := range v.T.Fields() {
			v.Field(f).normalise()
		}
	case reflect.Array:
		for i := range v.V.Len() {
			v.Index(i).normalise()
		}
	case reflect.Interface:
		held := Unbox(v.V.Interface())
		if held.T == nil {
			return
		}
		if !held.T.Comparable {
			panic(machine.Errorf("hash of unhashable type %s", held.T.Name))
		}
		if held.T.Native() && held.T.Kind() != reflect.Struct && held.T.Kind() != reflect.Array {
			return
		}
		x := Value{held.T, MapKey(held)}.Any()
		if b, ok := x.(Box); ok && v.T.Host.NumMethod() > 0 {
			x = b.inside(b.t.adapters(Of(v.T.Host)).least)
		}
		v.V.Set(reflect.ValueOf(x))
	}
}
