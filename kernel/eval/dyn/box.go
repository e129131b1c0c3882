package dyn

import (
	"fmt"
	"reflect"
	"unsafe"

	"metrolab/kernel/eval/machine"
)

// A Box is a value of an erased type inside an interface. Two boxes are equal
// exactly when the values are.
type Box struct {
	t *Type
	v any
}

func (b Box) box() Box { return b }

// Format prints the value as package fmt would, had its type been compiled.
func (b Box) Format(s fmt.State, verb rune) { b.t.universe.Format(s, verb, Unbox(b)) }

// Boxed returns the type and the value in a box or an adapter. The type is nil if x is neither.
func Boxed(x any) (*Type, any) {
	switch x := x.(type) {
	case Box:
		return x.t, x.v
	case Adapter:
		return x.box().t, x.box().v
	}
	return nil, nil
}

// BoxAt takes the second word of an interface that holds a box or an adapter. It returns the
// type of the value in it, and the second word of that value as an interface.
func BoxAt(p unsafe.Pointer) (*Type, unsafe.Pointer) {
	return *(**Type)(unsafe.Add(p, BoxType)), *(*unsafe.Pointer)(unsafe.Add(p, BoxHeld))
}

// The offsets of those two words in a Box.
const (
	BoxType = unsafe.Offsetof(Box{}.t)
	BoxHeld = unsafe.Offsetof(Box{}.v) + unsafe.Sizeof(uintptr(0))
)

// A Wrapper stands for another value inside an interface of compiled code.
type Wrapper interface{ WrappedValue() any }

// Bare removes an adapter or a wrapper, leaving the one form that the value has
// in an empty interface.
func Bare(x any) any {
	switch x := x.(type) {
	case Box:
	case Adapter:
		return x.box()
	case Wrapper:
		return x.WrappedValue()
	}
	return x
}

// Unbox returns the dynamic value of x. Its type is nil if x is nil.
func Unbox(x any) Value {
	switch x := Bare(x).(type) {
	case nil:
		return Value{}
	case Box:
		return Value{x.t, reflect.ValueOf(x.v)}
	default:
		return Value{Of(reflect.TypeOf(x)), reflect.ValueOf(x)}
	}
}

// Any converts v to an empty interface.
func (v Value) Any() any {
	switch {
	case v.T == nil:
		return nil
	case v.T.Kind() == reflect.Interface:
		return Bare(v.V.Interface())
	case v.T.Native():
		return v.V.Interface()
	}
	return Box{v.T, v.V.Interface()}
}

// Convert returns x as a value of the interface type iface, which its dynamic
// type must implement.
func (u *Universe) Convert(x any, iface *Type) reflect.Value {
	dst := reflect.New(iface.Host).Elem()
	if x = Bare(x); x == nil {
		return dst
	}
	if iface.Host.NumMethod() > 0 {
		if b, ok := x.(Box); ok {
			x = b.adapt(iface)
		} else {
			x = u.Export(x)
		}
	}
	dst.Set(reflect.ValueOf(x))
	return dst
}

// As returns x as the compiled interface I, if its dynamic type implements it.
func As[I any](x any) (I, bool) {
	if b, ok := Bare(x).(Box); ok {
		if b.t.Missing(For[I]()) != "" {
			var none I
			return none, false
		}
		x = b.adapt(For[I]())
	}
	i, ok := x.(I)
	return i, ok
}

// MethodOf returns the named method of x if it has one of type F.
func MethodOf[F any](x any, name string) (method F, ok bool) {
	v := Unbox(x)
	if v.T == nil || !v.T.Has(name, For[F]()) {
		return method, false
	}
	if b, ok := Bare(x).(Box); ok {
		return Bound[F](b, name), true
	}
	return v.V.MethodByName(name).Interface().(F), true
}

// Assert is the type assertion x.(t). It returns the zero value if that fails.
func (u *Universe) Assert(x any, t *Type) (v reflect.Value, ok bool) {
	switch held := Unbox(x); {
	case held.T == nil:
	case t.Kind() == reflect.Interface && held.T.Missing(t) == "":
		return u.Convert(x, t), true
	case held.T == t:
		return held.V, true
	}
	return reflect.Zero(t.Host), false
}

// AssertionError is the panic of x.(want), where x has the static type from.
func AssertionError(x any, from, want *Type) machine.RuntimeError {
	var text string
	switch held := Unbox(x).T; {
	case held == nil && want.Kind() == reflect.Interface:
		text = "interface is nil, not " + want.Name
	case held == nil:
		text = from.Name + " is nil, not " + want.Name
	case want.Kind() == reflect.Interface:
		text = held.Name + " is not " + want.Name + ": missing method " + held.Missing(want)
	default:
		text = from.Name + " is " + held.Name + ", not " + want.Name
		if held.Name == want.Name {
			text += " (types from different scopes)"
		}
	}
	return machine.RuntimeError("interface conversion: " + text)
}
