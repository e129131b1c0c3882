package ir

import (
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// BuiltinName returns the name of the built-in function that is called, or "".
func BuiltinName(call *ssa.Call) string {
	if builtin, ok := call.Call.Value.(*ssa.Builtin); ok {
		return builtin.Name()
	}
	return ""
}

// SoleUse returns the instruction that uses v, or nil unless there is exactly one use.
func SoleUse(v ssa.Value) ssa.Instruction {
	if uses := *v.Referrers(); len(uses) == 1 {
		return uses[0]
	}
	return nil
}

// Pointee returns the type to which a pointer type points.
func Pointee(t types.Type) types.Type { return t.Underlying().(*types.Pointer).Elem() }

// BlankField reports whether the field is named _.
func BlankField(i *ssa.FieldAddr) bool {
	return Pointee(i.X.Type()).Underlying().(*types.Struct).Field(i.Field).Name() == "_"
}

// MadeSlice reports whether v is an array that is go/ssa's way of writing make with a
// constant capacity. It is never allocated as an array.
func MadeSlice(v ssa.Value) bool {
	alloc, ok := v.(*ssa.Alloc)
	// A variable may be called makeslice too, but is not sliced where it is declared.
	return ok && alloc.Comment == "makeslice" && len(*alloc.Referrers()) == 1 && (*alloc.Referrers())[0].Pos() == alloc.Pos()
}

// KeepsItsFunction reports whether a closure runs its own Fn. The method value of an interface
// does not, since it is pinned to the method that the dynamic type has when it is made.
func KeepsItsFunction(i *ssa.MakeClosure) bool {
	return !IsWrapper(i.Fn.(*ssa.Function)) || !types.IsInterface(i.Bindings[0].Type())
}

// NeverNil reports whether a pointer needs no check for nil.
func NeverNil(pointer ssa.Value) bool {
	switch v := pointer.(type) {
	case *ssa.Alloc, *ssa.FieldAddr, *ssa.IndexAddr, *ssa.Global:
		return true
	case *ssa.FreeVar:
		return v.Parent().Parent() != nil // a captured variable, not a bound receiver
	}
	return false
}

// IsKind reports whether t is a basic type with one of the given properties.
func IsKind(t types.Type, info types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}
