package bridge

import (
	"reflect"
	"strings"
	"sync"

	"metrolab/kernel/eval/dyn"
	"metrolab/kernel/eval/machine"
)

// A Bridge links the cells of one notebook to compiled code.
type Bridge struct {
	universe *dyn.Universe
	console  Console
	streams  streams

	replacements table
	methods      sync.Map // methodKey -> machine.Callable
}

// A table holds replacements by import path and name: "fmt.Println" for a
// function, and "sync.Mutex.Lock" for a method, which takes its receiver first.
type table map[string]any

type methodKey struct {
	receiver reflect.Type
	name     string
}

// New returns a bridge whose standard streams are those of the console.
func New(universe *dyn.Universe, console Console) *Bridge {
	b := &Bridge{universe: universe, console: console, replacements: table{}}
	b.streams.open(b)
	for _, add := range []func(table){b.addFmt, b.addLog, b.addErrors, addJSON, addSync, addSorts, addProcess} {
		add(b.replacements)
	}
	return b
}

// Replacement returns the function to call in place of the named one, or the
// zero Value.
func (b *Bridge) Replacement(name string) reflect.Value { return reflect.ValueOf(b.replacements[name]) }

// Refusal says why cells cannot use the named function, or returns "".
func (b *Bridge) Refusal(name string) string { return refusals[name] }

// Func returns the callable form of a compiled function or its replacement.
func (b *Bridge) Func(name string, f reflect.Value) machine.Callable {
	var inspected []int // the parameters through which a box could arrive
	if b.replacements[name] == nil && !opaque(name) {
		for i := range f.Type().NumIn() {
			if carriesAny(f.Type().In(i)) {
				inspected = append(inspected, i)
			}
		}
	}
	allocation := allocations[name]
	return func(t *machine.Thread, args []reflect.Value) []reflect.Value {
		for _, i := range inspected {
			refuseBoxes(name, args[i])
		}
		if allocation != nil {
			machine.Reserve(allocation(args))
		}
		out := machine.Invoke(f, args)
		t.Poll()
		return out
	}
}

// Method returns the callable form of a method of a compiled type.
func (b *Bridge) Method(receiver reflect.Type, name string) machine.Callable {
	key := methodKey{receiver, name}
	if call, ok := b.methods.Load(key); ok {
		return call.(machine.Callable)
	}
	named := receiver
	if named.Kind() == reflect.Pointer {
		named = named.Elem()
	}
	qualified := strings.Join([]string{named.PkgPath(), named.Name(), name}, ".")
	f := b.Replacement(qualified)
	if !f.IsValid() {
		method, _ := receiver.MethodByName(name)
		f = method.Func
	}
	call := b.streams.redirect(key, b.Func(qualified, f))
	b.methods.Store(key, call)
	return call
}

// Export wraps the native values whose methods have replacements, so that
// compiled code reaches those too through an interface.
func (b *Bridge) Export(x any) any {
	if s := b.streams.of(x); s != nil {
		return s
	}
	return guardLock(x)
}
