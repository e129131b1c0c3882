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

// addTypedMap ends each use by a deferred call. A string that a cell's data race has torn faults when it is hashed,
// and a lock that stayed held would hang the uses of other maps for good.
func addTypedMap[K comparable, V any](all map[reflect.Type]TypedMap) {
	address := func(m map[K]V) unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&m)) }
	get := func(m map[K]V, key K) (V, bool) {
		defer machine.UseMap(address(m), false).End()
		v, found := m[key]
		return v, found
	}
	store := func(m map[K]V, key K, v V) (before, after int) {
		defer machine.UseMap(address(m), true).End()
		before = len(m)
		m[key] = v
		return before, len(m)
	}
	set := func(m map[K]V, key K, v V) {
		before, after := store(m, key, v)
		machine.MapHasGrown(before, after, unsafe.Sizeof(key)+unsafe.Sizeof(v))
	}
	remove := func(m map[K]V, key K) {
		defer machine.UseMap(address(m), true).End()
		delete(m, key)
	}
	all[reflect.TypeFor[map[K]V]()] = TypedMap{reflect.ValueOf(get), reflect.ValueOf(set), reflect.ValueOf(remove)}
}
