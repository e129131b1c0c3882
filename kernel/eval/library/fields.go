package library

import (
	"cmp"
	"go/token"
	"go/types"
	"reflect"
)

// hostStruct returns the definition of a compiled struct with the fields that
// it has in the running program, in their order there. The type data gives only
// the types of those that cells can reach, which are found by name. So a field's
// index, a literal without keys, a conversion, == and the layout of a type that a
// cell defines from this one all agree with the program.
func (l *Library) hostStruct(stored *types.Struct, host reflect.Type, pkg *types.Package) *types.Struct {
	byName := map[string]*types.Var{}
	for f := range stored.Fields() {
		byName[f.Name()] = f
	}
	var fields []*types.Var
	var tags []string
	for f := range host.Fields() {
		field, owner := byName[f.Name], cmp.Or(l.compiled[f.PkgPath], pkg)
		switch {
		case !f.IsExported() && !f.Anonymous:
			field = types.NewField(token.NoPos, owner, f.Name, l.opaque(f.Type), false)
		case field == nil || field.Embedded() != f.Anonymous || !l.matches(field.Type(), f.Type):
			field = types.NewField(token.NoPos, owner, f.Name, l.fromHost(f.Type), f.Anonymous)
		}
		fields, tags = append(fields, field), append(tags, string(f.Tag))
	}
	return types.NewStruct(fields, tags)
}

// fromHost returns the type of a field that the type data lacks.
func (l *Library) fromHost(host reflect.Type) types.Type {
	if host.Name() != "" {
		scope := types.Universe
		if pkg := l.compiled[host.PkgPath()]; pkg != nil {
			scope = pkg.Scope()
		}
		if obj := scope.Lookup(host.Name()); obj != nil && l.matches(obj.Type(), host) {
			return obj.Type()
		}
		return l.opaque(host)
	}
	switch host.Kind() {
	case reflect.Pointer:
		return types.NewPointer(l.fromHost(host.Elem()))
	case reflect.Slice:
		return types.NewSlice(l.fromHost(host.Elem()))
	case reflect.Array:
		return types.NewArray(l.fromHost(host.Elem()), int64(host.Len()))
	case reflect.Map:
		return types.NewMap(l.fromHost(host.Key()), l.fromHost(host.Elem()))
	}
	return l.opaque(host)
}

// opaquePackage has no name, so that its types print as their hosts do.
var opaquePackage = types.NewPackage("", "")

// opaque returns a named type that stands for host. Cells can copy and print its
// values, and compare them if Go allows it, but cannot look inside.
func (l *Library) opaque(host reflect.Type) types.Type {
	if t := l.opaques[host]; t != nil {
		return t
	}
	var content types.Type = types.Typ[types.UnsafePointer]
	if !host.Comparable() {
		content = types.NewSlice(content)
	}
	obj := types.NewTypeName(token.NoPos, opaquePackage, host.String(), nil)
	t := types.NewNamed(obj, types.NewStruct([]*types.Var{types.NewField(token.NoPos, opaquePackage, "opaque", content, false)}, nil), nil)
	l.hosts[obj], l.opaques[host] = host, t
	return t
}
