package bridge

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"metrolab/kernel/eval/dyn"
)

// Package json does the work, one level of a value at a time. For a struct it
// is given a mirror: a struct with the same names, tags and embedding, in which
// each field that it could not handle holds a stand-in.

func addJSON(t table) {
	t["encoding/json.Marshal"] = func(x any) ([]byte, error) { return json.Marshal(encodable(x)) }
	t["encoding/json.MarshalIndent"] = func(x any, prefix, indent string) ([]byte, error) {
		return json.MarshalIndent(encodable(x), prefix, indent)
	}
	t["encoding/json.Encoder.Encode"] = func(e *json.Encoder, x any) error { return e.Encode(encodable(x)) }
	t["encoding/json.Unmarshal"] = func(data []byte, x any) error { return decoder{}.into(x, data, json.Unmarshal) }
	t["encoding/json.Decoder.Decode"] = func(d *json.Decoder, x any) error {
		// A Decoder has no method that tells its options.
		state := reflect.ValueOf(d).Elem().FieldByName("d")
		options := decoder{state.FieldByName("useNumber").Bool(), state.FieldByName("disallowUnknownFields").Bool()}
		return options.into(x, nil, func(_ []byte, target any) error { return d.Decode(target) })
	}
}

var jsonInterfaces = []*dyn.Type{
	dyn.For[json.Marshaler](), dyn.For[json.Unmarshaler](), dyn.For[encoding.TextMarshaler](), dyn.For[encoding.TextUnmarshaler](),
	dyn.For[interface{ IsZero() bool }](),
}

// plainJSON reports whether package json treats the host type as it would t.
func plainJSON(t *dyn.Type, depth int) bool {
	switch {
	case t.Kind() == reflect.Interface, depth > 8:
		return false
	case t.Native() && t.Host.Name() != "":
		return true
	case !t.Native() && slices.ContainsFunc(jsonInterfaces, func(i *dyn.Type) bool { return t.Pointer().Missing(i) == "" }):
		return false
	}
	switch t.Kind() {
	case reflect.Struct:
		return false
	case reflect.Map:
		return plainJSON(t.Key(), depth+1) && plainJSON(t.Elem(), depth+1)
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return plainJSON(t.Elem(), depth+1)
	}
	return true
}

type mirror struct {
	host   reflect.Type
	fields []mirrorField
}

type mirrorField struct {
	dyn.Field
	plain    bool
	embedded *mirror
}

// jsonName returns a field's key, and its options.
func (f mirrorField) jsonName() (string, []string) {
	parts := strings.Split(f.Tag.Get("json"), ",")
	if parts[0] == "" {
		return f.Name, parts[1:]
	}
	return parts[0], parts[1:]
}

func newMirror(t *dyn.Type, standIn reflect.Type, within []*dyn.Type) *mirror {
	m, within := new(mirror), append(slices.Clip(within), t)
	var hosts []reflect.StructField
	for i, f := range t.Fields() {
		field := mirrorField{Field: f}
		host := reflect.StructField{Name: f.Name, Tag: f.Tag, Type: standIn}
		inner, tag := f.Type, f.Tag.Get("json")
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		embedsStruct := f.Embedded && inner.Kind() == reflect.Struct
		if !f.Exported {
			host.Name = fmt.Sprint("Embeddedˑ", i)
		}
		switch unnamed := tag == "" || tag[0] == ','; {
		case tag == "-", !f.Exported && !embedsStruct, embedsStruct && unnamed && slices.Contains(within, inner):
			continue
		case embedsStruct && unnamed:
			field.embedded = newMirror(inner, standIn, within)
			host.Anonymous, host.Type = true, reflect.PointerTo(field.embedded.host)
		case plainJSON(f.Type, 0):
			field.plain, host.Type = true, f.Type.Host
		}
		m.fields, hosts = append(m.fields, field), append(hosts, host)
	}
	m.host = reflect.StructOf(hosts)
	return m
}
