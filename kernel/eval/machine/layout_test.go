package machine

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

func TestLayoutIsThatOfAStruct(t *testing.T) {
	want := reflect.TypeFor[struct {
		Header
		result bool
		a      int16
		b      []float64
		c      struct{}
		d      float32
		e      complex128
		f      string
	}]()
	var types []reflect.Type
	for f := range want.Fields() {
		types = append(types, f.Type)
	}
	l := NewLayout(types[1:2], types[2:7])
	held := l.Hold(reflect.ValueOf("constant"))
	for i, r := range slices.Concat(l.Results, l.Params, []Register{held}) {
		if f := want.Field(i + 1); r != (Register{i + 1, f.Offset, f.Type}) {
			t.Errorf("%s is at offset %d, but has the register %v", f.Name, f.Offset, r)
		}
	}
	if got := NewRoutine(l, Traits{}, nil).Acquire().Fields.Field(held.Field).String(); got != "constant" {
		t.Errorf("the constant is %q", got)
	}
}

func TestMisplacedRegisterIsCaught(t *testing.T) {
	l := NewLayout(nil, nil)
	l.size += 8
	l.Add(reflect.TypeFor[*int]())
	defer func() {
		if message, _ := recover().(string); !strings.Contains(message, "register 1, a *int, is at offset") {
			t.Errorf("got the panic %q", message)
		}
	}()
	NewRoutine(l, Traits{}, nil)
}
