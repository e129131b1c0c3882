package bridge

import (
	"os"
	"path"
	"reflect"
	"strings"
	"sync"

	"metrolab/kernel/eval/dyn"
	"metrolab/kernel/eval/footprint"
	"metrolab/kernel/eval/machine"
	"metrolab/notebooks/atomicfile"
)

// A Bridge links the cells of one notebook to compiled code.
type Bridge struct {
	universe *dyn.Universe
	console  Console
	streams  streams

	replacements table
	methods      sync.Map // methodKey -> Target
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
	atomicfile.WatchInterrupts(callerContext)
	for _, add := range []func(table){
		b.addFmt, b.addLog, b.addErrors, addJSON, addSync, addSorts, addProcess,
		addMaybe, addPlotutil, addBinary, addOptionalMethods, addAtomicValue, addCommands, addReads, addSaves,
	} {
		add(b.replacements)
	}
	return b
}

// Refusal says why cells cannot use the named function, or returns "".
func Refusal(name string) string { return refusals[name] }

// A Target is a compiled function as cells call it.
type Target struct {
	// Func is the function or its replacement. It is the zero Value if there is
	// neither.
	Func reflect.Value
	Call machine.Callable
	// Plain is set if Call does no more than call Func and poll.
	Plain bool
}

// Func returns the target for the compiled function f of the given name.
func (b *Bridge) Func(name string, f reflect.Value) Target {
	var inspected []int // the parameters through which a box could arrive
	replacement := b.replacements[name]
	if replacement != nil {
		f = reflect.ValueOf(replacement)
	} else if f.IsValid() && !opaque(name) {
		for i := range f.Type().NumIn() {
			if carriesAny(f.Type().In(i)) {
				inspected = append(inspected, i)
			}
		}
	}
	if !f.IsValid() {
		return Target{Call: func(*machine.Thread, []reflect.Value) []reflect.Value { panic(machine.ErrNil) }}
	}
	compiled := &machine.CompiledCall{Name: path.Base(name), Harmless: harmless(name, f.Type())}
	allocation, streams := footprint.Of(name, f.Type()), streamParameters(f.Type())
	call := func(t *machine.Thread, args []reflect.Value) []reflect.Value {
		for _, i := range inspected {
			refuseBoxes(name, args[i])
		}
		for _, i := range streams {
			args[i] = interruptibleStream(args[i], f.Type().In(i))
		}
		if allocation != nil {
			machine.ReserveFor(compiled.Name, allocation(footprint.Arguments(f.Type(), args)))
		}
		return t.CallCompiled(compiled, f, args)
	}
	return Target{f, call, replacement == nil && inspected == nil && allocation == nil && streams == nil}
}

// Method returns the target for a method of a compiled type.
func (b *Bridge) Method(receiver reflect.Type, name string) Target {
	key := methodKey{receiver, name}
	if target, ok := b.methods.Load(key); ok {
		return target.(Target)
	}
	named := receiver
	if named.Kind() == reflect.Pointer {
		named = named.Elem()
	}
	method, _ := receiver.MethodByName(name)
	if name == "Read" && isHTTPBody(receiver) {
		method.Func = reflect.ValueOf(readHTTPBody)
	}
	target := b.Func(strings.Join([]string{named.PkgPath(), named.Name(), name}, "."), method.Func)
	if receiver == reflect.TypeFor[*os.File]() {
		target.Call, target.Plain = b.streams.redirect(name, target.Call), false
	}
	b.methods.Store(key, target)
	return target
}

// Export wraps the native values whose methods have replacements, so that
// compiled code reaches those too through an interface.
func (b *Bridge) Export(x any) any {
	if s := b.streams.of(x); s != nil {
		return s
	}
	return guardLock(x)
}
