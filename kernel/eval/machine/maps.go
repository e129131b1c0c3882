package machine

import (
	"errors"
	"reflect"
	"slices"
	"sync"
	"unsafe"
)

// Go ends the process when it sees a map written during another use. These
// guards see it first, and end only the run. Each use under way is listed in a
// table, which is split by the map's address into stripes with a lock each.

type mapUse struct {
	m     unsafe.Pointer
	write bool
}

type mapStripe struct {
	sync.Mutex
	uses []mapUse
}

// The number of stripes is prime, so that aligned addresses reach all of them.
var mapStripes [61]mapStripe

// ReadMap calls read, which may only read the map m.
func ReadMap(m reflect.Value, read func()) { useMap(mapUse{m.UnsafePointer(), false}, read) }

// WriteMap calls write, which may change the map m.
func WriteMap(m reflect.Value, write func()) {
	const batch = 64 // entries whose memory is reserved at once
	var before, after int
	useMap(mapUse{m.UnsafePointer(), true}, func() { before = m.Len(); write(); after = m.Len() })
	if after > before && after%batch == 0 {
		// A map's tables double as they fill, so an entry takes about twice its size at most.
		Reserve(batch * 2 * float64(m.Type().Key().Size()+m.Type().Elem().Size()))
	}
}

func useMap(use mapUse, f func()) {
	if use.m == nil {
		f()
		return
	}
	s := &mapStripes[uintptr(use.m)%uintptr(len(mapStripes))]
	s.Lock()
	for _, other := range s.uses {
		if other.m == use.m && (other.write || use.write) {
			s.Unlock()
			race := "concurrent map read and map write"
			if other.write && use.write {
				race = "concurrent map writes"
			}
			Abort(errors.New(race + "; guard the map with a sync.Mutex"))
		}
	}
	s.uses = append(s.uses, use)
	s.Unlock()
	defer func() {
		s.Lock()
		defer s.Unlock()
		i := slices.Index(s.uses, use)
		s.uses = slices.Delete(s.uses, i, i+1)
	}()
	f()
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
