package machine

import (
	"fmt"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"metrolab/metro/realfunc"
)

// realCases are functions of each signature, with their values at (1, 2, 3).
var realCases = []struct {
	f    any
	want float64
}{
	{func(x []float64) float64 { return 100*x[0] + 10*x[1] + x[2] }, 123},
	{func(x float64) float64 { return x }, 1},
	{func(x, y float64) float64 { return 10*x + y }, 12},
	{func(x, y, z float64) float64 { return 100*x + 10*y + z }, 123},
}

// asCell returns f as a cell's pure function that has captured a float64, and adds that to
// its result. Its routine finds the registers by reflection, and not by their offsets.
func asCell(m *Machine, f any, captured float64, traits Traits) realfunc.Func {
	typ := reflect.TypeOf(f)
	l := NewLayout(slices.Collect(typ.Outs()), append(slices.Collect(typ.Ins()), reflect.TypeFor[float64]()))
	traits.Captured = 1
	r := NewRoutine(l, traits, func(registers unsafe.Pointer) {
		fields := (*Header)(registers).Fields
		var args []reflect.Value
		for _, param := range l.Params {
			args = append(args, fields.Field(param.Field))
		}
		last := len(args) - 1
		fields.Field(l.Results[0].Field).SetFloat(reflect.ValueOf(f).Call(args[:last])[0].Float() + args[last].Float())
	})
	code := &Code{Name: "f", Body: r.Body, Routine: r, Purity: new(Purity)}
	cell := m.NewFunc(func() (*Code, error) { return code, nil })
	g, _ := realfunc.Of(cell.NewClosure(typ, []reflect.Value{reflect.ValueOf(captured)}).Interface())
	return g
}

func newMachine() *Machine {
	return &Machine{Describe: func(value any) string { return fmt.Sprint(value) }}
}

func TestEachSignatureOnEachRoute(t *testing.T) {
	m := newMachine()
	for dim, c := range realCases {
		check := func(route string, f realfunc.Func) {
			if got := f.OnSlices()([]float64{1, 2, 3}); f.Dim() != dim || got != c.want+0.5 {
				t.Errorf("%T %s gives %v, want %v", c.f, route, got, c.want+0.5)
			}
		}
		f := asCell(m, c.f, 0.5, Traits{})
		check("on a goroutine of compiled code", f)
		failure := m.Execute(t.Context(), func(*Thread) {
			check("in a cell", f)
			check("with a deferred call", asCell(m, c.f, 0.5, Traits{Defers: true}))
			if private, ok := Private(f); ok {
				check("as a private copy", private)
			} else {
				t.Errorf("%T has no private copy", c.f)
			}
			compiled, _ := realfunc.Of(c.f)
			if _, ok := Private(compiled); ok {
				t.Errorf("a compiled %T has a private copy", c.f)
			}
		})
		if failure != nil {
			t.Error(failure)
		}
	}
}

func TestOnlyMatchingRegistersTakeAPoint(t *testing.T) {
	for _, c := range []struct {
		f      any
		traits Traits
		dim    int
	}{
		{(func(x, y float64) float64)(nil), Traits{}, 2},
		{(func(x, y float64) float64)(nil), Traits{Captured: 1}, 1},
		{(func([]float64, *int) float64)(nil), Traits{Captured: 1}, 0},
		{(func(float64) float64)(nil), Traits{Defers: true}, -1},
		{(func(float64) float64)(nil), Traits{Captured: 1}, -1},
		{(func(*float64) float64)(nil), Traits{}, -1},
		{(func([]int) float64)(nil), Traits{}, -1},
		{(func(float64) float32)(nil), Traits{}, -1},
		{(func(float64) (x, y float64))(nil), Traits{}, -1},
		{(func(x, y, z, w float64) float64)(nil), Traits{}, -1},
	} {
		typ := reflect.TypeOf(c.f)
		r := NewRoutine(NewLayout(slices.Collect(typ.Outs()), slices.Collect(typ.Ins())), c.traits, nil)
		if r.point.dim != c.dim {
			t.Errorf("%T with %+v has the dimension %d, want %d", c.f, c.traits, r.point.dim, c.dim)
		}
	}
}

func TestPanicThatCompiledCodeRecoversLeavesNoFrame(t *testing.T) {
	m := newMachine()
	f := asCell(m, func(float64) float64 { panic("stop") }, 0, Traits{})
	failure := m.Execute(t.Context(), func(thread *Thread) {
		defer func() {
			if p, _ := recover().(*Panic); p == nil || p.Value != "stop" || thread.top != nil || thread.depth != 0 {
				t.Errorf("the panic %v leaves a depth of %d", p, thread.depth)
			}
		}()
		f.Line(0)
	})
	if failure != nil {
		t.Error(failure)
	}
}
