package realfunc

import (
	"reflect"
	"slices"
	"testing"
)

func TestEachSignatureTakesASlice(t *testing.T) {
	type named func(x, y float64) float64
	for _, c := range []struct {
		f    any
		dim  int
		want float64
	}{
		{func(x float64) float64 { return x }, 1, 1},
		{named(func(x, y float64) float64 { return 10*x + y }), 2, 12},
		{func(x, y, z float64) float64 { return 100*x + 10*y + z }, 3, 123},
		{func(x []float64) float64 { defer clear(x); return x[2] }, 0, 3},
	} {
		f, ok := Of(c.f)
		x := []float64{1, 2, 3}
		if !ok || f.Dim() != c.dim || f.Value().Type() != reflect.TypeOf(c.f) {
			t.Fatalf("%T has the dimension %d and the type %v", c.f, f.Dim(), f.Value().Type())
		}
		if got := f.OnSlices()(x); got != c.want || !slices.Equal(x, []float64{1, 2, 3}) {
			t.Errorf("%T gives %v and leaves %v", c.f, got, x)
		}
	}
}

func TestOtherValuesAreNoFunc(t *testing.T) {
	for _, f := range []any{nil, 7, (func(float64) float64)(nil), func(int) float64 { return 0 }} {
		if _, ok := Of(f); ok {
			t.Errorf("%T is taken for a Func", f)
		}
	}
}
