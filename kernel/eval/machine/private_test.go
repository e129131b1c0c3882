package machine

import (
	"fmt"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"metrolab/kernel/eval/jit"
	"metrolab/kernel/eval/jit/lir"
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

// A forwarder compiles a routine that calls a Go function, and adds its captured float64 to the result.
type forwarder struct{ function reflect.Value }

func (c forwarder) Compile(request Request, v *Version) (err error) {
	if request.BatchDim > 0 {
		return nil
	}
	f := new(lir.Func)
	b := f.At(f.NewBlock())
	param := func(t lir.Type, n int) *lir.Value { return b.Emit(lir.Value{Op: lir.Param, Type: t, Int: int64(n)}) }
	captured := param(lir.Ptr, 0)
	var args []*lir.Value
	for n := range c.function.Type().NumIn() {
		if c.function.Type().In(n).Kind() == reflect.Slice {
			args = append(args, param(lir.Ptr, 1), param(lir.Int, 0), param(lir.Int, 1))
		} else {
			args = append(args, param(lir.F64, n))
		}
	}
	var types []lir.Type
	for _, x := range args {
		types = append(types, x.Type)
	}
	result := b.Call(lir.InRegisters(lir.Writes, types, []lir.Type{lir.F64}), b.Pointer(*(*unsafe.Pointer)(Address(c.function))), args...)[0]
	captured = b.Load(lir.Ptr, lir.Addr{Base: captured}, lir.Full, lir.Volatile)
	b.End(lir.Return, b.Op(lir.Add, result, b.Load(lir.F64, lir.Addr{Base: captured}, lir.Full, lir.Volatile)))
	v.Places = make([]Place, 1)
	v.Code, err = jit.Compile(f, jit.Options{})
	return err
}

// asCell returns f as a cell's pure function that has captured a float64, and adds that to its result.
func asCell(m *Machine, f any, captured float64, defers bool) realfunc.Func {
	typ := reflect.TypeOf(f)
	r := &Routine{Results: []*Shape{ShapeOf(typ.Out(0))}, Compiler: forwarder{reflect.ValueOf(f)}, Eager: true, Defers: defers}
	for _, in := range slices.Collect(typ.Ins()) {
		r.Params = append(r.Params, ShapeOf(in))
	}
	code := &Code{Name: "f", Routine: r, Purity: new(Purity)}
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
		f := asCell(m, c.f, 0.5, false)
		check("on a goroutine of compiled code", f)
		failure := m.Execute(t.Context(), func(*Thread) {
			check("in a cell", f)
			check("with a deferred call", asCell(m, c.f, 0.5, true))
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

// Machine code stores its results with no write barrier, so they must lie on the stack.
func TestAPointTakesNoAllocation(t *testing.T) {
	m := newMachine()
	f, x := asCell(m, realCases[0].f, 0.5, false), []float64{1, 2, 3}
	failure := m.Execute(t.Context(), func(*Thread) {
		private, _ := Private(f)
		if n := testing.AllocsPerRun(100, func() { f.Slice(x); private.Slice(x) }); n != 0 {
			t.Errorf("two calls allocate %v times", n)
		}
	})
	if failure != nil {
		t.Error(failure)
	}
}

func TestPanicThatCompiledCodeRecoversLeavesNoFrame(t *testing.T) {
	m := newMachine()
	f := asCell(m, func(float64) float64 { panic("stop") }, 0, false)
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
