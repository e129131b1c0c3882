package dyn

import (
	"cmp"
	"reflect"
	"unsafe"

	"metrolab/kernel/eval/machine"
)

// Equal is the operator == on two values of one type.
func Equal(a, b Value) bool {
	switch a.T.Kind() {
	case reflect.Interface:
		a, b = Unbox(a.V.Interface()), Unbox(b.V.Interface())
		if a.T != b.T || a.T == nil {
			return a.T == b.T
		}
		if !a.T.Comparable {
			panic(machine.Errorf("comparing uncomparable type %s", a.T.Name))
		}
		return Equal(a, b)
	case reflect.Struct:
		a, b = a.Addressable(), b.Addressable()
		for _, f := range a.T.Fields() {
			if f.Name != "_" && !Equal(a.Field(f), b.Field(f)) {
				return false
			}
		}
		return true
	case reflect.Array:
		for i := range a.V.Len() {
			if !Equal(a.Index(i), b.Index(i)) {
				return false
			}
		}
		return true
	}
	return a.V.Equal(b.V)
}

// Addressable returns v, or a copy of it that has an address.
func (v Value) Addressable() Value { return v.T.At(machine.Address(v.V)) }

// DeepEqual is reflect.DeepEqual for values of any type.
func DeepEqual(x, y any) bool { return visits{}.equal(Unbox(x), Unbox(y)) }

type visit struct {
	a, b unsafe.Pointer
	t    *Type
}

type visits map[visit]bool

func (seen visits) equal(a, b Value) bool {
	if a.T != b.T || a.T == nil {
		return a.T == b.T
	}
	kind := a.T.Kind()
	if kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map {
		if a.V.IsNil() != b.V.IsNil() || kind != reflect.Pointer && a.V.Len() != b.V.Len() {
			return false
		}
		v := visit{a.V.UnsafePointer(), b.V.UnsafePointer(), a.T}
		if v.a == v.b || seen[v] {
			return true
		}
		seen[v] = true
	}
	switch kind {
	case reflect.Interface:
		return seen.equal(Unbox(a.V.Interface()), Unbox(b.V.Interface()))
	case reflect.Pointer:
		return seen.equal(a.Deref(), b.Deref())
	case reflect.Func:
		return a.V.IsNil() && b.V.IsNil()
	case reflect.Struct:
		a, b = a.Addressable(), b.Addressable()
		for _, f := range a.T.Fields() {
			if !seen.equal(a.Field(f), b.Field(f)) {
				return false
			}
		}
		return true
	case reflect.Slice, reflect.Array:
		for i := range a.V.Len() {
			if !seen.equal(a.Index(i), b.Index(i)) {
				return false
			}
		}
		return true
	case reflect.Map:
		keys, values := machine.Entries(a.V)
		for i, key := range keys {
			var other reflect.Value
			machine.ReadMap(b.V, func() { other = b.V.MapIndex(key) })
			if !other.IsValid() || !seen.equal(a.T.Elem().Hold(values[i]), a.T.Elem().Hold(other)) {
				return false
			}
		}
		return true
	}
	return a.V.Equal(b.V)
}

// CompareOrdered is cmp.Compare for two integers, floats or strings.
func CompareOrdered(x, y reflect.Value) int {
	switch {
	case x.CanInt():
		return cmp.Compare(x.Int(), y.Int())
	case x.CanUint():
		return cmp.Compare(x.Uint(), y.Uint())
	case x.CanFloat():
		return cmp.Compare(x.Float(), y.Float())
	}
	return cmp.Compare(x.String(), y.String())
}
