package library

import (
	"go/types"
	"reflect"
)

func (l *Library) bindings(path string) Symbols {
	symbols, ok := l.symbols[path]
	if load := l.Packages[path]; !ok && load != nil {
		symbols = load()
		l.symbols[path] = symbols
	}
	return symbols
}

// Value returns a compiled function, or the address of a compiled variable.
// The result is the zero Value if there is no binding.
func (l *Library) Value(obj types.Object) reflect.Value {
	return reflect.ValueOf(l.bindings(obj.Pkg().Path())[obj.Name()])
}

// Instance returns a generic function's instance for a type argument.
func (l *Library) Instance(obj types.Object, argument reflect.Type) reflect.Value {
	instances, _ := l.bindings(obj.Pkg().Path())[obj.Name()].(Instances)
	return reflect.ValueOf(instances[argument])
}

// Type returns a compiled named type, or nil. One that is not exported, or whose
// package cannot be imported, is found through the names that lead to it.
func (l *Library) Type(obj *types.TypeName) reflect.Type {
	path := obj.Pkg().Path()
	if pointer, ok := l.bindings(path)[obj.Name()]; ok {
		return reflect.TypeOf(pointer).Elem()
	}
	key := path + "." + obj.Name()
	for path := range l.symbols {
		if l.named[key] != nil {
			break
		}
		for _, symbol := range l.symbols[path] {
			l.explore(reflect.TypeOf(symbol))
		}
	}
	return l.named[key]
}

func (l *Library) explore(t reflect.Type) {
	if l.explored[t] {
		return
	}
	l.explored[t] = true
	if t.Name() != "" {
		l.named[t.PkgPath()+"."+t.Name()] = t
		l.explore(reflect.PointerTo(t))
	}
	for m := range t.Methods() {
		l.explore(m.Type)
	}
	switch t.Kind() {
	case reflect.Map:
		l.explore(t.Key())
		l.explore(t.Elem())
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Chan:
		l.explore(t.Elem())
	case reflect.Struct:
		for f := range t.Fields() {
			l.explore(f.Type)
		}
	case reflect.Func:
		for in := range t.Ins() {
			l.explore(in)
		}
		for out := range t.Outs() {
			l.explore(out)
		}
	}
}
