package machine

import (
	"reflect"
	"slices"
	"unsafe"
)

// A Closure is what stands behind a func value that a cell has made.
type Closure struct {
	Func  *Func
	Bound []reflect.Value // the captured variables

	value unsafe.Pointer // the func value itself
}

// NewClosure returns the function as a real Go function of the given type.
func (f *Func) NewClosure(typ reflect.Type, bound []reflect.Value) reflect.Value {
	c := &Closure{Func: f, Bound: bound}
	var v reflect.Value
	if dim := slices.Index(realTypes, typ); dim >= 0 {
		v = realFunc(dim, realEntry{closure: c}).Value()
	} else {
		v = f.machine.funcValue(typ, f.Call, c)
	}
	c.value = *(*unsafe.Pointer)(Address(v))
	return v
}

// PinningMethod returns a function to stand for f in one method value. f calls a
// method of the interface that it captures, which is found to be the given method
// of the receiver. Once that is defined again, the result calls its old definition.
func (f *Func) PinningMethod(method *Func, receiver reflect.Value) *Func {
	pinned := method.Pin()
	return f.machine.NewFunc(func() (*Code, error) {
		old, err := pinned.refresh()
		if err != nil {
			return nil, err
		}
		if present, err := method.refresh(); err == nil && present == old {
			return f.refresh()
		}
		body := func(fr *Frame, args []reflect.Value) []reflect.Value {
			return pinned.Call(fr.Thread, append([]reflect.Value{receiver}, args[:len(args)-1]...))
		}
		return &Code{Name: old.Name, Body: body, Results: old.Results, Wrapper: true, Forwards: pinned}, nil
	})
}

// FuncValue returns call as a real Go function of the given type.
func (m *Machine) FuncValue(typ reflect.Type, call Callable) reflect.Value {
	return m.funcValue(typ, call, new(Closure))
}

func (m *Machine) funcValue(typ reflect.Type, call Callable, c *Closure) reflect.Value {
	return reflect.MakeFunc(typ, func(args []reflect.Value) []reflect.Value { return m.callFromGo(typ, call, c, args) })
}

// callFromGo is the body of a func value behind which c stands. It has the results of typ.
//
// On a goroutine of compiled code nobody would recover a panic. There a failure
// stops the running cell instead, and the function returns zeros, which the
// stopped cell never gets to see.
func (m *Machine) callFromGo(typ reflect.Type, call Callable, c *Closure, args []reflect.Value) (out []reflect.Value) {
	switch t := Current(); {
	case t == nil:
		r := m.runForCallbacks()
		var results []reflect.Value
		if p := r.runThread(func(t *Thread) { results = call(t, append(args, c.Bound...)) }); p != nil {
			r.fail(p)
			return zeros(typ.NumOut(), typ.Out)
		}
		out = results
	case t.identified != nil:
		*t.identified = c
		return zeros(typ.NumOut(), typ.Out)
	default:
		out = call(t, append(args, c.Bound...))
	}
	for i, v := range out {
		out[i] = Fit(v, typ.Out(i))
	}
	return out
}

func zeros(n int, typ func(int) reflect.Type) []reflect.Value {
	values := make([]reflect.Value, n)
	for i := range values {
		values[i] = reflect.Zero(typ(i))
	}
	return values
}

// maxKnownClosures bounds the cache of Identify, which keeps its closures alive. A full
// cache is emptied. The figure is an empirical choice.
const maxKnownClosures = 1024

// Is reports whether c, which may be nil, stands behind a func value.
func (c *Closure) Is(value unsafe.Pointer) bool { return c != nil && c.value == value }

// Identify returns what stands behind a func value. For a function that is not
// a cell's, it returns nil or a Closure with no Func.
//
// Go gives no access to what a func value has captured. So if its code is this
// package's, it is called with t.identified set, upon which it stores its Closure
// there and returns at once. All results of reflect.MakeFunc have the same code, so
// no other package may give a cell one.
func (t *Thread) Identify(f reflect.Value) *Closure {
	if !slices.Contains(ownCode, f.Pointer()) {
		return nil
	}
	value := *(*unsafe.Pointer)(Address(f))
	c, ok := t.closures[value]
	if ok {
		return c
	}
	defer t.attach()()
	t.identified = &c
	Invoke(f, zeros(f.Type().NumIn(), f.Type().In))
	t.identified = nil
	if t.closures == nil || len(t.closures) >= maxKnownClosures {
		t.closures = map[unsafe.Pointer]*Closure{}
	}
	t.closures[value] = c
	return c
}

// Invoke calls a Go function value, with any variadic arguments in one slice.
func Invoke(f reflect.Value, args []reflect.Value) []reflect.Value {
	if f.IsNil() {
		panic(ErrNil)
	}
	typ := f.Type()
	for i, v := range args {
		args[i] = Fit(v, typ.In(i))
	}
	if typ.IsVariadic() {
		return f.CallSlice(args)
	}
	return f.Call(args)
}
