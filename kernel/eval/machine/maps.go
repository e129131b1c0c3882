package machine

import (
	"errors"
	"reflect"
	"runtime"
	"sync/atomic"
	"unsafe"
)

// Go ends the process when it sees a map written during another use. These guards see it first, and
// end only the run. Each use holds one of some locks, chosen by the map's address. The lock holds
// that address, with its low bit set for a write. Uses are short and run no code of a cell, so others spin.

// A MapUse is a use of a map that is under way.
type MapUse struct{ lock *atomic.Uintptr }

// The number of locks is prime, so that aligned addresses reach all of them. Each has a cache line.
var mapLocks [61]struct {
	atomic.Uintptr
	_ [56]byte
}

// UseMap begins a use of the map at an address, which may be nil.
func UseMap(m unsafe.Pointer, write bool) MapUse {
	if m == nil {
		return MapUse{}
	}
	lock, use := &mapLocks[uintptr(m)%uintptr(len(mapLocks))].Uintptr, uintptr(m)
	if write {
		use |= 1
	}
	for !lock.CompareAndSwap(0, use) {
		if other := lock.Load(); other&^1 == use&^1 && (other|use)&1 == 1 {
			race := "concurrent map read and map write"
			if other&use&1 == 1 {
				race = "concurrent map writes"
			}
			Abort(errors.New(race + "; guard the map with a sync.Mutex"))
		}
		runtime.Gosched()
	}
	return MapUse{lock}
}

// End ends the use.
func (u MapUse) End() {
	if u.lock != nil {
		u.lock.Store(0)
	}
}

// MapHasGrown follows a write that has changed the length of a map whose entries have this size.
func MapHasGrown(before, after int, entry uintptr) {
	const batch = 64 // entries whose memory is reserved at once
	if after > before && after%batch == 0 {
		// A map's tables double as they fill, so an entry takes about twice its size at most.
		Reserve(batch * 2 * float64(entry))
	}
}

// ReadMap calls read, which may only read the map m.
func ReadMap(m reflect.Value, read func()) {
	defer UseMap(m.UnsafePointer(), false).End()
	read()
}

// WriteMap calls write, which may only change the map m.
func WriteMap(m reflect.Value, write func()) {
	var before, after int
	func() {
		defer UseMap(m.UnsafePointer(), true).End()
		before = m.Len()
		write()
		after = m.Len()
	}()
	MapHasGrown(before, after, m.Type().Key().Size()+m.Type().Elem().Size())
}

// Entries returns the keys and values of the map m.
func Entries(m reflect.Value) (keys, values []reflect.Value) {
	ReadMap(m, func() {
		for it := m.MapRange(); it.Next(); {
			keys, values = append(keys, it.Key()), append(values, it.Value())
		}
	})
	return keys, values
}
