package machine

import (
	"reflect"
	"unsafe"
)

// Fit returns v as a value of typ. Unless one of them is an interface, the two
// types must have the same layout in memory: they are two representations of
// one Go type, or of two with the same underlying type.
func Fit(v reflect.Value, typ reflect.Type) reflect.Value {
	if v.Type() == typ {
		return v
	}
	if typ.Kind() == reflect.Interface {
		w := reflect.New(typ).Elem()
		if v.Kind() == reflect.Interface {
			v = v.Elem()
		}
		if v.IsValid() {
			w.Set(v)
		}
		return w
	}
	return reflect.NewAt(typ, Address(v)).Elem()
}

// Address returns the address of v, or of a copy if v has none.
func Address(v reflect.Value) unsafe.Pointer {
	if !v.CanAddr() {
		v = Copy(v)
	}
	return unsafe.Pointer(v.UnsafeAddr())
}

// Copy returns a new variable that holds v.
func Copy(v reflect.Value) reflect.Value {
	w := reflect.New(v.Type()).Elem()
	w.Set(v)
	return w
}

// SameLayout reports whether Fit may turn a value of one type into the other.
// Interfaces with different methods differ in layout, wherever they are nested.
func SameLayout(a, b reflect.Type) bool {
	return sameLayout(a, b, map[[2]reflect.Type]bool{})
}

func sameLayout(a, b reflect.Type, seen map[[2]reflect.Type]bool) bool {
	if a == b || seen[[2]reflect.Type{a, b}] {
		return true
	}
	seen[[2]reflect.Type{a, b}] = true
	if a.Size() != b.Size() {
		return false
	}
	if a.Kind() != b.Kind() {
		return a.Kind() == reflect.UnsafePointer || b.Kind() == reflect.UnsafePointer
	}
	all := func(n, m int, x, y func(int) reflect.Type) bool {
		for i := range min(n, m) {
			if !sameLayout(x(i), y(i), seen) {
				return false
			}
		}
		return n == m
	}
	switch a.Kind() {
	case reflect.Interface:
		return a.NumMethod()+b.NumMethod() == 0
	case reflect.Map:
		return sameLayout(a.Key(), b.Key(), seen) && sameLayout(a.Elem(), b.Elem(), seen)
	case reflect.Pointer, reflect.Slice, reflect.Array, reflect.Chan:
		return sameLayout(a.Elem(), b.Elem(), seen)
	case reflect.Func:
		return all(a.NumIn(), b.NumIn(), a.In, b.In) && all(a.NumOut(), b.NumOut(), a.Out, b.Out)
	case reflect.Struct:
		return all(a.NumField(), b.NumField(),
			func(i int) reflect.Type { return a.Field(i).Type },
			func(i int) reflect.Type { return b.Field(i).Type })
	}
	return true
}
