package erase_test

import (
	_ "embed"
	"go/types"
	"reflect"
	"slices"
	"strings"
	"testing"

	"metrolab/kernel/eval/dyn"
	"metrolab/kernel/eval/library"
	"metrolab/kernel/eval/lower/erase"
	"metrolab/kernel/eval/lower/lowertest"
)

//go:embed cases_test.go
var cases string

func newEraser() *erase.Eraser {
	return &erase.Eraser{Library: library.New(library.Catalog{}), Universe: new(dyn.Universe), OnNamed: func(*types.Named, *dyn.Type) {}}
}

// eachCase gives each type of the cases as go/types and as gc know it.
func eachCase(t *testing.T, test func(checked types.Type, compiled reflect.Type)) {
	fields := lowertest.Check(t, cases).Package.Scope().Lookup("all").Type().(*types.Struct)
	for i := range fields.NumFields() {
		test(fields.Field(i).Type(), reflect.TypeOf(all).Field(i).Type)
	}
}

// declared returns the type T of a cell.
func declared(t *testing.T, cell string) types.Type {
	return lowertest.Check(t, "package main; "+cell).Package.Scope().Lookup("T").Type()
}

// A leaf is a part of a value that is neither a struct nor an array.
type leaf struct {
	offset uintptr
	kind   reflect.Kind
}

// leaves takes all that is one pointer for the same kind, as the garbage collector does.
func leaves(t reflect.Type, offset uintptr) (all []leaf) {
	switch t.Kind() {
	case reflect.Struct:
		for f := range t.Fields() {
			all = append(all, leaves(f.Type, offset+f.Offset)...)
		}
		return all
	case reflect.Array:
		for i := range uintptr(t.Len()) {
			all = append(all, leaves(t.Elem(), offset+i*t.Elem().Size())...)
		}
		return all
	case reflect.Pointer, reflect.Chan, reflect.Map, reflect.Func:
		return []leaf{{offset, reflect.UnsafePointer}}
	}
	return []leaf{{offset, t.Kind()}}
}

func TestHostHasTheLayoutOfGc(t *testing.T) {
	e := newEraser()
	eachCase(t, func(checked types.Type, compiled reflect.Type) {
		host := e.Host(checked)
		if host.Size() != compiled.Size() || host.Align() != compiled.Align() || host.Comparable() != compiled.Comparable() ||
			!slices.Equal(leaves(host, 0), leaves(compiled, 0)) {
			t.Errorf("%s is held as %s", compiled, host)
		}
	})
}

func TestNamesAreThoseOfReflect(t *testing.T) {
	e := newEraser()
	inTypeArguments := strings.NewReplacer(reflect.TypeFor[celsius]().PkgPath(), "main")
	eachCase(t, func(checked types.Type, compiled reflect.Type) {
		if got, want := e.Describe(checked).Name, inTypeArguments.Replace(compiled.String()); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	})
}

func TestDescriptionKeepsWhatErasureLoses(t *testing.T) {
	e, named := newEraser(), map[string]int{}
	e.OnNamed = func(t *types.Named, _ *dyn.Type) { named[t.Obj().Name()]++ }
	eachCase(t, func(checked types.Type, compiled reflect.Type) {
		d := e.Describe(checked)
		if d != e.Describe(checked) || d.Comparable != compiled.Comparable() {
			t.Errorf("%s is described as %+v", compiled, d)
		}
	})
	for _, name := range []string{"celsius", "padded", "list", "tree", "ping", "pong", "shape", "pair", "embedding"} {
		if named[name] != 1 {
			t.Errorf("%s was announced %d times", name, named[name])
		}
	}
	if d := e.Describe(declared(t, "type T = []struct{ X error }")); d != dyn.For[[]struct{ X error }]() {
		t.Errorf("a type that loses nothing is described as %+v", d)
	}
}

func TestKeyFollowsTheDefinition(t *testing.T) {
	cells := []string{
		"type T struct{ u U }; type U int",
		"type T struct{ u U }; type U uint",
		"type T struct{ U }; type U int",
		"type T struct{ U U }; type U int",
		"type T struct{ u U `tag` }; type U int",
		"type T = struct{ u U }; type U int",
		"type T struct{ u *T }",
		"type T = []int",
	}
	for i, a := range cells {
		for j, b := range cells {
			if same := erase.Key(declared(t, a)) == erase.Key(declared(t, b)); same != (i == j) {
				t.Errorf("%q and %q have the same key: %t", a, b, same)
			}
		}
	}
}

func TestTypesThatReflectCannotMakeAreRefused(t *testing.T) {
	for cell, want := range map[string]string{
		"type T chan [1 << 16]byte":                         "a channel whose elements take 64 kB or more",
		"type T [1 << 45]byte":                              "too large for memory",
		"type T func(" + strings.Repeat("int, ", 129) + ")": "a function with more than 127 parameters",
	} {
		func() {
			defer func() {
				if got, _ := recover().(erase.Refusal); !strings.Contains(string(got), want) {
					t.Errorf("%s: got the refusal %q, want %q", cell, got, want)
				}
			}()
			newEraser().Host(declared(t, cell))
		}()
	}
}
