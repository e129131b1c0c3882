package eval

import (
	"go/token"
	"go/types"

	"metrolab/kernel/eval/lower/ir"
	"metrolab/kernel/eval/query"
)

// copiesPackage owns the unexported fields and methods of the types from copyType.
var copiesPackage = types.NewPackage(ir.CellPath, "main")

// copyType returns a type identical to t that holds no pointer to the types.Package
// of its check, except through named types. A check points to the types of the
// variables that it used, so without the copy the checks would form a chain, and
// the garbage collector could free none of them.
func copyType(t types.Type) types.Type {
	owner := func(obj types.Object) *types.Package {
		if query.InCell(obj) {
			return copiesPackage
		}
		return obj.Pkg()
	}
	tuple := func(t *types.Tuple) *types.Tuple {
		var all []*types.Var
		for v := range t.Variables() {
			all = append(all, types.NewParam(token.NoPos, owner(v), v.Name(), copyType(v.Type())))
		}
		return types.NewTuple(all...)
	}
	switch t := types.Unalias(t).(type) {
	case *types.Pointer:
		return types.NewPointer(copyType(t.Elem()))
	case *types.Slice:
		return types.NewSlice(copyType(t.Elem()))
	case *types.Array:
		return types.NewArray(copyType(t.Elem()), t.Len())
	case *types.Map:
		return types.NewMap(copyType(t.Key()), copyType(t.Elem()))
	case *types.Chan:
		return types.NewChan(t.Dir(), copyType(t.Elem()))
	case *types.Signature:
		return types.NewSignatureType(nil, nil, nil, tuple(t.Params()), tuple(t.Results()), t.Variadic())
	case *types.Struct:
		fields, tags := make([]*types.Var, t.NumFields()), make([]string, t.NumFields())
		for i := range fields {
			f := t.Field(i)
			fields[i], tags[i] = types.NewField(token.NoPos, owner(f), f.Name(), copyType(f.Type()), f.Embedded()), t.Tag(i)
		}
		return types.NewStruct(fields, tags)
	case *types.Interface:
		var methods []*types.Func
		for m := range t.Methods() {
			methods = append(methods, types.NewFunc(token.NoPos, owner(m), m.Name(), copyType(m.Type()).(*types.Signature)))
		}
		return types.NewInterfaceType(methods, nil).Complete()
	default:
		return t
	}
}
