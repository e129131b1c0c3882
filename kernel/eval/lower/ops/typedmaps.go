package ops

import (
	"reflect"
	"unsafe"

	"metrolab/kernel/eval/machine"
)

// A TypedMap holds compiled functions that do what a [MapAccess] does, for one map type. They take
// a third of the time, since reflection copies the elements.
type TypedMap struct {
	Get    reflect.Value // func(m, key) (element, found)
	Set    reflect.Value // func(m, key, element)
	Delete reflect.Value // func(m, key)
}

// TypedMaps holds the map types that loops use most: counts, weights and sets, of numbers, words and sites.
var TypedMaps = func() map[reflect.Type]TypedMap {
	all := map[reflect.Type]TypedMap{}
	addKey[int](all)
	addKey[uint64](all)
	addKey[rune](all)
	addKey[string](all)
	addKey[[2]int](all)
	addKey[[3]int](all)
	return all
}()

func addKey[K comparable](all map[reflect.Type]TypedMap) {
	addTypedMap[K, int](all)
	addTypedMap[K, float64](all)
	addTypedMap[K, bool](all)
	addTypedMap[K, struct{}](all)
}

func addTypedMap[K comparable, V any](all map[reflect.Type]TypedMap) {
	address := func(m map[K]V) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&m)) }
	get := func(m map[K]V, key K) (V, bool) {
		use := machine.UseMap(address(m), false)
		v, found := m[key]
		use.End()
		return v, found
	}
	set := func(m map[K]V, key K, v V) {
		use := machine.UseMap(address(m), true)
		before := len(m)
		m[key] = v // It panics only if m is nil, and then there is no use to end.
		after := len(m)
		use.End()
		machine.MapHasGrown(before, after, unsafe.Sizeof(key)+unsafe.Sizeof(v))
	}
	remove := func(m map[K]V, key K) {
		use := machine.UseMap(address(m), true)
		delete(m, key)
		use.End()
	}
	all[reflect.TypeFor[map[K]V]()] = TypedMap{reflect.ValueOf(get), reflect.ValueOf(set), reflect.ValueOf(remove)}
}
