package bridge

import (
	"encoding"
	"encoding/json"
	"errors"
	"reflect"
	"slices"

	"metrolab/kernel/eval/dyn"
	"metrolab/kernel/eval/machine"
)

// maxJSONDepth is package json's own limit on nesting when it decodes.
const maxJSONDepth = 10_000

var anyType = reflect.TypeFor[any]()

// unencodable makes package json fail with an error.
type unencodable struct{ err error }

func (u unencodable) MarshalJSON() ([]byte, error) { return nil, u.err }

type jsonFailure struct{ error }

// encodable returns a value that package json encodes as it would x.
func encodable(x any) (result any) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case jsonFailure:
			result = unencodable{failure.error}
		default:
			panic(failure)
		}
	}()
	return encode(dyn.Unbox(x), false, 0)
}

func encode(v dyn.Value, addressable bool, depth int) any {
	if v.T == nil {
		return nil
	}
	if depth > maxJSONDepth {
		panic(jsonFailure{errors.New("json: unsupported value: encountered a cycle via " + v.T.Name)})
	}
	kind := v.T.Kind()
	if kind == reflect.Interface {
		return encode(dyn.Unbox(v.V.Interface()), false, depth+1)
	}
	if kind == reflect.Pointer && v.V.IsNil() {
		return nil
	}
	receiver := v
	if addressable && kind != reflect.Pointer {
		receiver = v.Addressable().Addr()
	}
	if plainJSON(v.T, 0) && (kind != reflect.Map || v.T.Host.Name() != "") { // A map is copied under its guard.
		refuseBoxes("encoding/json inside "+v.T.Name, v.V)
		return receiver.V.Interface()
	}
	if m, ok := dyn.As[json.Marshaler](receiver.Any()); ok {
		return struct{ json.Marshaler }{m}
	}
	if m, ok := dyn.As[encoding.TextMarshaler](receiver.Any()); ok {
		return struct{ encoding.TextMarshaler }{m}
	}
	switch kind {
	case reflect.Pointer:
		return encode(v.Deref(), true, depth+1)
	case reflect.Struct:
		return newMirror(v.T, anyType, nil).fill(v.Addressable(), addressable, depth).Elem().Interface()
	case reflect.Map:
		return encodeMap(v, depth)
	case reflect.Slice, reflect.Array:
		if kind == reflect.Slice && v.V.IsNil() {
			return nil
		}
		if kind == reflect.Slice && v.T.Elem().Kind() == reflect.Uint8 && plainJSON(v.T.Elem(), 0) {
			return v.V.Bytes()
		}
		items := make([]any, v.V.Len())
		for i := range items {
			items[i] = encode(v.Index(i), addressable || kind == reflect.Slice, depth+1)
		}
		return items
	}
	return v.V.Interface()
}

func encodeMap(v dyn.Value, depth int) any {
	keyHost := v.T.Key().Host
	byText := !v.T.Key().Native() && keyHost.Kind() != reflect.String && v.T.Key().Missing(dyn.For[encoding.TextMarshaler]()) == ""
	if byText {
		keyHost = reflect.TypeFor[string]()
	}
	typ := reflect.MapOf(keyHost, anyType)
	if v.V.IsNil() {
		return reflect.Zero(typ).Interface()
	}
	m := reflect.MakeMap(typ)
	keys, values := machine.Entries(v.V)
	for i, key := range keys {
		if byText {
			marshaler, _ := dyn.As[encoding.TextMarshaler](v.T.Key().Hold(key).Any())
			text, err := marshaler.MarshalText()
			if err != nil {
				panic(jsonFailure{err})
			}
			key = reflect.ValueOf(string(text))
		}
		value := encode(v.T.Elem().Hold(values[i]), false, depth+1)
		m.SetMapIndex(key, reflect.ValueOf(&value).Elem())
	}
	return m.Interface()
}

// fill returns a pointer to the mirror of the struct v.
func (m *mirror) fill(v dyn.Value, addressable bool, depth int) reflect.Value {
	pointer := reflect.New(m.host)
	for i, f := range m.fields {
		dst, src := pointer.Elem().Field(i), v.Field(f.Field)
		switch {
		case f.embedded != nil && src.T.Kind() != reflect.Pointer:
			dst.Set(f.embedded.fill(src, addressable, depth))
		case f.embedded != nil:
			if !src.V.IsNil() {
				dst.Set(f.embedded.fill(src.Deref(), true, depth))
			}
		case f.plain:
			refuseBoxes("encoding/json inside "+src.T.Name, src.V)
			dst.Set(src.V)
		case !f.omits(src):
			value := encode(src, addressable, depth+1)
			dst.Set(reflect.ValueOf(&value)) // not nil, so not omitted
		}
	}
	return pointer
}

func (f mirrorField) omits(v dyn.Value) bool {
	_, options := f.jsonName()
	kind := v.T.Kind()
	if slices.Contains(options, "omitzero") {
		if kind == reflect.Pointer && v.V.IsNil() {
			return true
		}
		for _, receiver := range []dyn.Value{v, v.Addr()} {
			if isZero, ok := dyn.MethodOf[func() bool](receiver.Any(), "IsZero"); ok {
				return isZero()
			}
		}
		if v.V.IsZero() {
			return true
		}
	}
	if !slices.Contains(options, "omitempty") || kind == reflect.Struct {
		return false
	}
	if kind == reflect.Slice || kind == reflect.Map || kind == reflect.Array {
		return v.V.Len() == 0
	}
	return v.V.IsZero()
}
