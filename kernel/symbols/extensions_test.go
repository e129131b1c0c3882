package symbols

import (
	"maps"
	"math/big"
	"reflect"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot/palette/moreland"
	"gonum.org/v1/plot/plotter"

	"metrolab/kernel/eval/bridge"
	"metrolab/kernel/eval/footprint"
)

// boundFunctions returns the types of the functions and methods that cells can call.
func boundFunctions() map[string]reflect.Type {
	functions := map[string]reflect.Type{}
	addMethods := func(pointer reflect.Type) {
		for m := range pointer.Methods() {
			functions[pointer.Elem().PkgPath()+"."+pointer.Elem().Name()+"."+m.Name] = m.Type
		}
	}
	// These two types have no exported name.
	addMethods(reflect.TypeOf(moreland.BlackBody()))
	addMethods(reflect.TypeOf(moreland.SmoothBlueRed()))
	for path, load := range packages {
		for name, binding := range load() {
			switch typ := reflect.TypeOf(binding); typ.Kind() {
			case reflect.Func:
				functions[path+"."+name] = typ
			case reflect.Pointer:
				addMethods(typ)
			}
		}
	}
	return functions
}

// A misspelt name would guard nothing, and a wrong index would fail good calls.
func TestEveryEstimateFitsAFunction(t *testing.T) {
	functions, estimates := boundFunctions(), maps.Clone(footprint.Standard)
	for _, e := range extensions {
		maps.Copy(estimates, e.Estimates)
	}
	for name, estimate := range estimates {
		t.Run(name, func(t *testing.T) {
			f := functions[name]
			if f == nil {
				t.Fatal("cells have no such function")
			}
			var args footprint.Call
			for in := range f.Ins() {
				args = append(args, small(in))
			}
			if bytes := estimate(args); !(0 <= bytes && bytes < 1e4) {
				t.Errorf("small arguments need %v bytes", bytes)
			}
		})
	}
}

func TestEveryReplacementFitsAFunction(t *testing.T) {
	functions, replacements := boundFunctions(), bridge.Table{}
	for _, e := range extensions {
		if e.Replace != nil {
			e.Replace(nil, replacements)
		}
	}
	for name, replacement := range replacements {
		got, want := reflect.TypeOf(replacement), functions[name]
		if want == nil || got.NumIn() != want.NumIn() || got.NumOut() != want.NumOut() {
			t.Errorf("%s is a %v, and its replacement a %v", name, want, got)
		}
	}
}

// small returns an argument of a type for which no function needs much memory.
func small(t reflect.Type) reflect.Value {
	v := reflect.New(t).Elem()
	for _, x := range []any{mat.NewSymDense(2, nil), mat.NewVecDense(2, nil), mat.NewTriDense(2, mat.Upper, nil), plotter.XYs{{}}, plotter.Values{1}, big.NewInt(3)} {
		if reflect.TypeOf(x).AssignableTo(t) {
			v.Set(reflect.ValueOf(x))
			return v
		}
	}
	switch {
	case v.CanInt():
		v.SetInt(2)
	case t.Kind() == reflect.Pointer:
		v.Set(reflect.New(t.Elem()))
	case t.Kind() == reflect.Slice:
		v = reflect.Append(v, small(t.Elem()))
	}
	return v
}
