package rewrite

import (
	"go/types"
	"runtime"
	"slices"

	"metrolab/kernel/eval/lower/ir"
)

// coreType returns the underlying type of t or, if t is a type parameter such as
// M ~map[K]V, the one that its constraint names.
func coreType(t types.Type) types.Type {
	switch u := t.Underlying().(type) {
	case *types.Union:
		return coreType(u.Term(0).Type())
	case *types.Interface:
		for embedded := range u.EmbeddedTypes() {
			if s := coreType(embedded); !types.IsInterface(s) {
				return s
			}
		}
	}
	return t.Underlying()
}

func isComposite(t types.Type) bool {
	switch t.Underlying().(type) {
	case *types.Struct, *types.Array:
		return true
	}
	return false
}

// components returns the types of a struct's fields or of an array's elements.
func components(t types.Type) (parts []types.Type) {
	switch t := t.Underlying().(type) {
	case *types.Struct:
		for f := range t.Fields() {
			parts = append(parts, f.Type())
		}
	case *types.Array:
		parts = append(parts, t.Elem())
	}
	return parts
}

// madeOf reports whether t holds nothing but basic values of the given kinds.
func madeOf(t types.Type, info types.BasicInfo) bool {
	return ir.IsKind(t, info) || isComposite(t) && !slices.ContainsFunc(components(t), func(part types.Type) bool { return !madeOf(part, info) })
}

var sizes = types.SizesFor("gc", runtime.GOARCH)

// boxedByValue reports whether gc puts a t in an interface without taking its
// address: a string, a slice, or 2, 4 or 8 aligned bytes with no pointer.
func boxedByValue(t types.Type) bool {
	if t = types.Default(t); madeOf(t, types.IsNumeric|types.IsBoolean) {
		return sizes.Sizeof(t) > 1 && sizes.Sizeof(t) == sizes.Alignof(t)
	}
	if array, ok := t.Underlying().(*types.Array); ok && array.Len() != 1 {
		return false
	}
	if parts := components(t); len(parts) == 1 {
		return boxedByValue(parts[0])
	}
	_, isSlice := t.Underlying().(*types.Slice)
	return isSlice || ir.IsKind(t, types.IsString)
}

// isWordKey reports whether gc passes a map's key by value: a string, or 4 or 8
// bytes that are compared as they lie in memory.
func isWordKey(t types.Type) bool {
	if madeOf(t, types.IsInteger|types.IsBoolean) {
		return sizes.Sizeof(t) == 4 || sizes.Sizeof(t) == 8
	}
	_, isPointer := t.Underlying().(*types.Pointer)
	return isPointer || ir.IsKind(t, types.IsString)
}
