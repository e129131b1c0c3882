package query

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"metrolab/kernel/eval/lower/ir"
)

// InCell reports whether a cell declares obj.
func InCell(obj types.Object) bool { return obj.Pkg() != nil && obj.Pkg().Path() == ir.CellPath }

// Exported returns what a package exports, sorted by name.
func Exported(pkg *types.Package) (objects []types.Object) {
	for _, name := range pkg.Scope().Names() {
		if token.IsExported(name) {
			objects = append(objects, pkg.Scope().Lookup(name))
		}
	}
	return objects
}

// Visible reports whether cells can name a field or a method.
func Visible(obj types.Object) bool { return obj.Exported() || InCell(obj) }

// MembersOf returns the visible methods and fields of t, with those that it embeds,
// even where one hides another.
func MembersOf(t types.Type) (objects []types.Object) {
	for _, m := range typeutil.IntuitiveMethodSet(t, nil) {
		objects = append(objects, m.Obj())
	}
	objects = append(objects, fieldsOf(t, map[types.Type]bool{})...)
	return slices.DeleteFunc(objects, func(obj types.Object) bool { return !Visible(obj) })
}

func fieldsOf(t types.Type, seen map[types.Type]bool) (fields []types.Object) {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		t = pointer.Elem()
	}
	structure, ok := t.Underlying().(*types.Struct)
	if !ok || seen[t] {
		return nil
	}
	seen[t] = true
	for f := range structure.Fields() {
		if fields = append(fields, f); f.Embedded() {
			fields = append(fields, fieldsOf(f.Type(), seen)...)
		}
	}
	return fields
}

// Qualify names packages as a cell would.
func Qualify(pkg *types.Package) string {
	if pkg.Name() == "main" {
		return ""
	}
	return pkg.Name()
}

// TypeString writes a type as a cell would.
func TypeString(t types.Type) string { return types.TypeString(t, Qualify) }
