package machine

import (
	"reflect"
	"testing"
	"unsafe"
)

func TestSameLayout(t *testing.T) {
	type kelvin float64
	type list struct{ Next *list }
	for _, c := range []struct {
		a, b any
		want bool
	}{
		{[]kelvin{}, []float64{}, true},
		{func(kelvin) int { return 0 }, func(float64) int { return 0 }, true},
		{list{}, struct{ Next unsafe.Pointer }{}, true},
		{int64(0), float64(0), false},
		{[]error{}, []any{}, false},
		{func(int) {}, func(int, int) {}, false},
		{func() {}, func() int { return 0 }, false},
		{struct{ a, b, c int32 }{}, struct{ a, b int32 }{}, false},
		{struct {
			a int64
			b int32
		}{}, struct {
			a    int64
			b, c int32
		}{}, false}, // The padding of one is a field of the other.
	} {
		a, b := reflect.TypeOf(c.a), reflect.TypeOf(c.b)
		if SameLayout(a, b) != c.want || SameLayout(b, a) != c.want {
			t.Errorf("%v and %v have the same layout: want %t", a, b, c.want)
		}
	}
}
