package mistake

import (
	"hash/maphash"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"metrolab/kernel/eval/machine"
)

// An Origin is the place where a cell made a mistake, or a value that may hold one.
type Origin struct {
	Site *machine.Site
	// Type is that of the value. It is "" if the mistake is known to be there.
	Type string
}

// A record is of a value that a cell made, or of an error that it was returned.
type record struct {
	number uint64
	call   machine.Site
	err    error // nil for a value that has no Err

	Origin
	value uint64 // its fingerprint

	returned bool
	causes   []Origin
}

// These bound the search, and the text of cells that is kept alive. A notebook has
// few calls that need a record, but a loop may repeat one without end. The
// numbers are an empirical choice.
const (
	maxRecords = 512
	maxPerCall = 32
)

// A table holds the latest records, oldest first.
type table struct {
	mu    sync.Mutex // of writers
	list  atomic.Pointer[[]*record]
	added atomic.Uint64
}

// records serves the whole process, as an error may be reported after the code
// that met it has returned. Its keys are errors and addresses, which notebooks do
// not share.
var records table

// add records the result of a call, whose place may be nil. Of a call that is repeated
// it keeps the first and the last results, which are the likeliest to be used.
func (t *table) add(r record, call *machine.Site) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if call != nil {
		r.call = *call
	}
	list := slices.Clone(t.all())
	var same []int
	for i, old := range list {
		if old.call == r.call {
			same = append(same, i)
		}
	}
	if len(same) == maxPerCall {
		list = slices.Delete(list, same[maxPerCall/2], same[maxPerCall/2]+1)
	} else if len(list) == maxRecords {
		list = list[1:]
	}
	r.number = t.added.Add(1)
	t.list.Store(new(append(list, &r)))
}

func (t *table) all() []*record {
	if list := t.list.Load(); list != nil {
		return *list
	}
	return nil
}

// find returns the latest record that matches. It holds no lock, since errors.Is
// may call the methods of a cell.
func (t *table) find(matches func(*record) bool) (record, bool) {
	for _, r := range slices.Backward(t.all()) {
		if matches(r) {
			return *r, true
		}
	}
	return record{}, false
}

// A checker says what mistake it keeps.
type checker interface{ Err() error }

// keepsMistakes reports whether t is a type of metrolab's that has an Err or, like
// a region or a route, is a function that is first called when the value is used.
func keepsMistakes(t reflect.Type) bool {
	named := t
	if t.Kind() == reflect.Pointer {
		named = t.Elem()
	}
	switch {
	case !IsOwn(named.PkgPath()) || named.Kind() != reflect.Struct:
		return false
	case t.Implements(reflect.TypeFor[checker]()):
		return true
	}
	return t == named && slices.ContainsFunc(reflect.VisibleFields(t), func(f reflect.StructField) bool {
		return f.Type.Kind() == reflect.Func && !f.IsExported()
	})
}

// candidates returns the values that keep mistakes among the arguments of a call,
// its variadic arguments and the fields of its options.
func candidates(args []reflect.Value) (found []reflect.Value) {
	var visit func(v reflect.Value, isArgument bool)
	visit = func(v reflect.Value, isArgument bool) {
		if v.Kind() == reflect.Interface {
			v = v.Elem()
		}
		if v.Kind() == reflect.Pointer && !v.IsNil() && keepsMistakes(v.Type().Elem()) {
			v = v.Elem()
		}
		switch {
		case !v.IsValid():
		case keepsMistakes(v.Type()):
			found = append(found, v)
		case v.Kind() == reflect.Slice && isArgument && (v.Type().Elem().Kind() == reflect.Interface || keepsMistakes(v.Type().Elem())):
			for _, element := range v.Seq2() {
				visit(element, false)
			}
		case v.Kind() == reflect.Struct && isArgument:
			for f, field := range v.Fields() {
				if f.IsExported() {
					visit(field, false)
				}
			}
		}
	}
	for _, v := range args {
		visit(v, true)
	}
	return found
}

var seed = maphash.MakeSeed()

// fingerprint is equal for the copies of a value. It hashes the value's own bytes
// without the padding, so it follows no pointer and keeps nothing alive.
func fingerprint(v reflect.Value) uint64 {
	var h maphash.Hash
	h.SetSeed(seed)
	var write func(t reflect.Type, address unsafe.Pointer)
	write = func(t reflect.Type, address unsafe.Pointer) {
		if t.Kind() != reflect.Struct {
			h.Write(unsafe.Slice((*byte)(address), t.Size()))
			return
		}
		for f := range t.Fields() {
			write(f.Type, unsafe.Add(address, f.Offset))
		}
	}
	write(v.Type(), machine.Address(v))
	return h.Sum64()
}
