package bridge

import (
	"bytes"
	"cmp"
	"encoding"
	"encoding/json"
	"errors"
	"reflect"
	"strings"

	"metrolab/kernel/eval/dyn"
	"metrolab/kernel/eval/machine"
)

var rawType = reflect.TypeFor[json.RawMessage]()

type decoder struct{ useNumber, strict bool }

// into decodes one document, which read supplies, through the pointer x.
func (d decoder) into(x any, data []byte, read func([]byte, any) error) error {
	pointer := dyn.Unbox(x)
	if pointer.T == nil || pointer.T.Kind() != reflect.Pointer || pointer.V.IsNil() || pointer.T.Native() && findBox(pointer.V, map[visit]bool{}) == nil {
		return renamed(read(data, unboxed(x)), pointer.T)
	}
	var raw json.RawMessage
	if err := read(data, &raw); err != nil {
		return err
	}
	return d.decode(raw, pointer.Deref())
}

func (d decoder) unmarshal(raw []byte, target reflect.Value, t *dyn.Type) error {
	plain := json.NewDecoder(bytes.NewReader(raw))
	if d.useNumber {
		plain.UseNumber()
	}
	if d.strict {
		plain.DisallowUnknownFields()
	}
	return renamed(plain.Decode(target.Interface()), t)
}

// A typeError is a json.UnmarshalTypeError whose text names a cell's type.
type typeError struct {
	*json.UnmarshalTypeError
	name string
}

func (e typeError) Error() string {
	return strings.TrimSuffix(e.UnmarshalTypeError.Error(), e.Type.String()) + e.name
}

func (e typeError) Unwrap() error { return e.UnmarshalTypeError }

// renamed puts the names of t in an error that speaks of its stand-in.
func renamed(err error, t *dyn.Type) error {
	var mismatch *json.UnmarshalTypeError
	if !errors.As(err, &mismatch) {
		return err
	}
	if mismatch.Field == "" && !t.Native() {
		return typeError{mismatch, t.Name}
	}
	nameStruct(mismatch, t)
	return err
}

func nameStruct(mismatch *json.UnmarshalTypeError, t *dyn.Type) {
	if name, ok := strings.CutPrefix(t.Name, "main."); ok && mismatch.Struct == "" {
		mismatch.Struct = name
	}
}

// decode stores raw in the variable v. Like package json, it goes on after a
// mismatch of types and returns the first.
func (d decoder) decode(raw json.RawMessage, v dyn.Value) error {
	kind, null := v.T.Kind(), string(raw) == "null"
	if kind == reflect.Interface && !null {
		if held := dyn.Unbox(v.V.Interface()); held.T != nil && held.T.Kind() == reflect.Pointer && !held.V.IsNil() {
			return d.decode(raw, held.Deref())
		}
		if len(v.T.Required()) > 0 {
			return d.unmarshal(raw, reflect.ValueOf(new(error)), v.T) // for its error
		}
	}
	if kind == reflect.Interface || plainJSON(v.T, 0) {
		if kind == reflect.Interface {
			v.V.SetZero()
		}
		refuseBoxes("encoding/json inside "+v.T.Name, v.V)
		return d.unmarshal(raw, v.V.Addr(), v.T)
	}
	if u, ok := dyn.As[json.Unmarshaler](v.Addr().Any()); ok {
		return u.UnmarshalJSON(raw)
	}
	if null {
		if kind == reflect.Pointer || kind == reflect.Map || kind == reflect.Slice {
			v.V.SetZero()
		}
		return nil
	}
	if u, ok := dyn.As[encoding.TextUnmarshaler](v.Addr().Any()); ok {
		var text string
		if err := d.unmarshal(raw, reflect.ValueOf(&text), v.T); err != nil {
			return err
		}
		return u.UnmarshalText([]byte(text))
	}
	switch kind {
	case reflect.Pointer:
		return d.decode(raw, allocated(v))
	case reflect.Struct:
		m := newMirror(v.T, rawType, nil)
		mirrored := m.copyOf(v)
		err := d.unmarshal(raw, mirrored, v.T)
		return cmp.Or(err, d.store(m, mirrored.Elem(), v))
	case reflect.Map:
		return d.decodeMap(raw, v)
	case reflect.Slice, reflect.Array:
		if raw[0] != '"' || v.T.Elem().Kind() != reflect.Uint8 {
			return d.decodeList(raw, v)
		}
	}
	return d.unmarshal(raw, v.V.Addr(), v.T)
}

// allocated returns what the variable pointer points to, making it if need be.
func allocated(pointer dyn.Value) dyn.Value {
	if pointer.V.IsNil() {
		pointer.Set(pointer.T.Elem().New().V.Addr())
	}
	return pointer.Deref()
}

func (d decoder) decodeList(raw json.RawMessage, v dyn.Value) (first error) {
	var items []json.RawMessage
	if err := d.unmarshal(raw, reflect.ValueOf(&items), v.T); err != nil {
		return err
	}
	if v.T.Kind() == reflect.Slice && (v.V.IsNil() || v.V.Cap() < len(items)) {
		grown := reflect.MakeSlice(v.T.Host, len(items), len(items))
		reflect.Copy(grown, v.V)
		v.Set(grown)
	} else if v.T.Kind() == reflect.Slice {
		v.V.SetLen(len(items))
	}
	for i := range v.V.Len() {
		if i < len(items) {
			first = cmp.Or(first, d.decode(items[i], v.Index(i)))
		} else {
			v.Index(i).V.SetZero()
		}
	}
	return first
}

func (d decoder) decodeMap(raw json.RawMessage, v dyn.Value) error {
	keyHost := v.T.Key().Host
	byText := !v.T.Key().Native() && v.T.Key().Pointer().Missing(dyn.For[encoding.TextUnmarshaler]()) == ""
	if byText {
		keyHost = reflect.TypeFor[string]()
	}
	entries := reflect.New(reflect.MapOf(keyHost, rawType))
	first := d.unmarshal(raw, entries, v.T)
	if v.V.IsNil() && !entries.Elem().IsNil() {
		v.Set(reflect.MakeMap(v.T.Host))
	}
	for key, item := range entries.Elem().Seq2() {
		if byText {
			parsed := v.T.Key().New()
			u, _ := dyn.As[encoding.TextUnmarshaler](parsed.Addr().Any())
			if err := u.UnmarshalText([]byte(key.String())); err != nil {
				return err
			}
			key = parsed.V
		}
		value := v.T.Elem().New()
		first = cmp.Or(first, d.decode(item.Bytes(), value))
		machine.WriteMap(v.V, func() {
			v.V.SetMapIndex(machine.Fit(key, v.T.Host.Key()), machine.Fit(value.V, v.T.Host.Elem()))
		})
	}
	return first
}

// copyOf returns a pointer to a mirror that holds the plain fields of v, which
// keep their values if the document does not name them.
func (m *mirror) copyOf(v dyn.Value) reflect.Value {
	pointer := reflect.New(m.host)
	for i, f := range m.fields {
		switch dst, src := pointer.Elem().Field(i), v.Field(f.Field); {
		case f.plain:
			dst.Set(src.V)
		case f.embedded != nil && src.T.Kind() != reflect.Pointer:
			dst.Set(f.embedded.copyOf(src))
		case f.embedded != nil && !src.V.IsNil():
			dst.Set(f.embedded.copyOf(src.Deref()))
		}
	}
	return pointer
}

// store moves a decoded mirror into the struct v.
func (d decoder) store(m *mirror, mirrored reflect.Value, v dyn.Value) (first error) {
	for i, f := range m.fields {
		switch src, dst := mirrored.Field(i), v.Field(f.Field); {
		case f.plain:
			dst.Set(src)
		case src.IsNil():
		case f.embedded != nil:
			if dst.T.Kind() == reflect.Pointer {
				dst = allocated(dst)
			}
			first = cmp.Or(first, d.store(f.embedded, src.Elem(), dst))
		default:
			err := d.decode(src.Bytes(), dst)
			var mismatch *json.UnmarshalTypeError
			if errors.As(err, &mismatch) {
				name, _ := f.jsonName()
				mismatch.Field = strings.TrimSuffix(name+"."+mismatch.Field, ".")
				nameStruct(mismatch, v.T)
			}
			first = cmp.Or(first, err)
		}
	}
	return first
}
