package bridge

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"metrolab/kernel/eval/dyn"
	"metrolab/kernel/eval/machine"
)

// A mirror is a struct type with the names, tags and embedding of a cell's, on
// which package json applies its own rules for choosing and naming fields. A field
// that it could not handle is an empty interface there.
type mirror struct {
	host   reflect.Type
	fields []mirrorField
}

type mirrorField struct {
	dyn.Field
	key      string   // from its tag or its name
	options  []string // from its tag
	plain    bool     // whether the mirror has the field's own type
	embedded *mirror
}

// newMirror returns the mirror of a struct that is embedded in those within. With
// keepPlain unset, all its fields are empty interfaces.
func newMirror(t *dyn.Type, keepPlain bool, within []*dyn.Type) *mirror {
	m, within := new(mirror), append(slices.Clip(within), t)
	var hosts []reflect.StructField
	for i, f := range t.Fields() {
		tag := f.Tag.Get("json")
		parts := strings.Split(tag, ",")
		field := mirrorField{Field: f, key: cmp.Or(parts[0], f.Name), options: parts[1:]}
		host := reflect.StructField{Name: f.Name, Tag: f.Tag, Type: anyType}
		inner := f.Type
		if inner.Kind() == reflect.Pointer {
			inner = inner.Elem()
		}
		embedsStruct := f.Embedded && inner.Kind() == reflect.Struct
		if !f.Exported {
			host.Name = fmt.Sprint("Embeddedˑ", i)
		}
		switch unnamed := parts[0] == ""; {
		case tag == "-", !f.Exported && !embedsStruct, embedsStruct && unnamed && slices.Contains(within, inner):
			continue
		case embedsStruct && unnamed:
			field.embedded = newMirror(inner, keepPlain, within)
			host.Anonymous, host.Type = true, reflect.PointerTo(field.embedded.host)
		case jsonV2 && slices.ContainsFunc(field.options, func(o string) bool { return o == "embed" || strings.HasPrefix(o, "format:") }):
			machine.Refuse("the tag %#q on %s.%s, whose option is new in Go 1.27", f.Tag, t.Name, f.Name)
		case keepPlain && plainJSON(f.Type, 0):
			field.plain, host.Type = true, f.Type.Host
		case field.has("string"): // It would apply to what the interface holds.
			rest := slices.DeleteFunc(slices.Clone(field.options), func(o string) bool { return o == "string" })
			host.Tag = reflect.StructTag(fmt.Sprintf("json:%q", parts[0]+","+strings.Join(rest, ",")))
		}
		m.fields, hosts = append(m.fields, field), append(hosts, host)
	}
	m.host = reflect.StructOf(hosts)
	return m
}

func (f mirrorField) has(option string) bool { return slices.Contains(f.options, option) }

// match returns the field that package json chooses for a quoted key, after the
// embedded ones that lead to it. It returns nil for an unknown key.
func (m *mirror) match(key []byte) []mirrorField {
	marked := reflect.New(m.host)
	_ = json.Unmarshal(fmt.Appendf(nil, "{%s:true}", key), marked.Interface()) // Any field takes true.
	return m.marked(marked.Elem())
}

func (m *mirror) marked(v reflect.Value) []mirrorField {
	for i, f := range m.fields {
		switch {
		case v.Field(i).IsNil():
		case f.embedded != nil:
			return append([]mirrorField{f}, f.embedded.marked(v.Field(i).Elem())...)
		default:
			return []mirrorField{f}
		}
	}
	return nil
}
