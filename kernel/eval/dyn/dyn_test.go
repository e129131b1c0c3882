package dyn

import (
	"math"
	"reflect"
	"testing"
)

func TestDeepEqualAgreesWithReflect(t *testing.T) {
	type node struct{ next *node }
	a, b := new(node), new(node)
	a.next, b.next = a, b
	values := []any{
		nil, 1, 1.0, math.NaN(), []int(nil), []int{}, []int{1}, [1]int{1}, []any{1}, []any{1.0},
		map[int]any{1: nil}, map[int]any{2: nil}, a, b, new(node), (func())(nil), func() {},
	}
	for i, x := range values {
		for j, y := range values {
			if got, want := DeepEqual(x, y), reflect.DeepEqual(x, y); got != want {
				t.Errorf("values %d and %d are equal: %t, want %t", i, j, got, want)
			}
		}
	}
}

func TestABoxKeepsTheTypeThatItsHostLoses(t *testing.T) {
	u := new(Universe)
	named := func(name string) *Type {
		return u.Intern(name, name, reflect.TypeFor[float64](), true, func() Parts { return Parts{Named: true} })
	}
	boxed := func(name string) any { return Value{named(name), reflect.ValueOf(1.5)}.Any() }
	x, again := boxed("main.Kelvin"), boxed("main.Kelvin")
	if x != again || x == boxed("main.Metres") || x == any(1.5) {
		t.Error("== on boxes does not follow their types")
	}
	if v, ok := u.Assert(x, named("main.Kelvin")); !ok || v.Float() != 1.5 {
		t.Errorf("the assertion of its own type gives %v, %t", v, ok)
	}
	if _, ok := u.Assert(x, For[float64]()); ok {
		t.Error("it is taken for its host type")
	}
}
