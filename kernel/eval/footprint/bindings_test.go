package footprint_test

import (
	"reflect"
	"testing"

	"metrolab/kernel/eval/footprint"
	"metrolab/kernel/symbols"
)

// A misspelt name would guard nothing, and a wrong place would fail good calls.
func TestEveryEstimateFitsAFunction(t *testing.T) {
	functions := map[string]reflect.Type{}
	addMethods := func(pointer reflect.Type) {
		for m := range pointer.Methods() {
			functions[pointer.Elem().PkgPath()+"."+pointer.Elem().Name()+"."+m.Name] = m.Type
		}
	}
	for _, x := range footprint.Unexported {
		addMethods(reflect.TypeOf(x))
	}
	for path, load := range symbols.Catalog().Packages {
		for name, binding := range load() {
			switch typ := reflect.TypeOf(binding); typ.Kind() {
			case reflect.Func:
				functions[path+"."+name] = typ
			case reflect.Pointer:
				addMethods(typ)
			}
		}
	}
	for _, name := range footprint.Listed() {
		t.Run(name, func(t *testing.T) {
			f := functions[name]
			if f == nil {
				t.Fatal("cells have no such function")
			}
			var args footprint.Call
			for in := range f.Ins() {
				args = append(args, footprint.Small(in))
			}
			if bytes := footprint.Of(name, f)(args); !(0 <= bytes && bytes < 1e4) {
				t.Errorf("small arguments need %v bytes", bytes)
			}
		})
	}
}
