package eval

import (
	"go/token"
	"go/types"

	"metrolab/kernel/eval/query"

	"metrolab/kernel/eval/lower"
)

// detachedPackage owns the unexported fields and methods of detached types.
var detachedPackage = types.NewPackage(lower.CellPath, "main")

// detach returns a type identical to t that does not lead to the check that made
// it, except through named types. A check leads to the types of the variables
// that it used, so otherwise each run of a cell would keep the last one alive.
func detach(t types.Type) types.Type {
	owner := func(obj types.Object) *types.Package {
		if query.InCell(obj) {
			return detachedPackage
		}
		return obj.Pkg()
	}
	tuple := func(t *types.Tuple) *types.Tuple {
		var all []*types.Var
		for v := range t.Variables() {
			all = append(all, types.NewParam(token.NoPos, owner(v), v.Name(), detach(v.Type())))
		}
		return types.NewTuple(all...)
	}
	switch t := types.Unalias(t).(type) {
	case *types.Pointer:
		return types.NewPointer(detach(t.Elem()))
	case *types.Slice:
		return types.NewSlice(detach(t.Elem()))
	case *types.Array:
		return types.NewArray(detach(t.Elem()), t.Len())
	case *types.Map:
		return types.NewMap(detach(t.Key()), detach(t.Elem()))
	case *types.Chan:
		return types.NewChan(t.Dir(), detach(t.Elem()))
	case *types.Signature:
		return types.NewSignatureType(nil, nil, nil, tuple(t.Params()), tuple(t.Results()), t.Variadic())
	case *types.Struct:
		fields, tags := make([]*types.Var, t.NumFields()), make([]string, t.NumFields())
		for i := range fields {
			f := t.Field(i)
			fields[i], tags[i] = types.NewField(token.NoPos, owner(f), f.Name(), detach(f.Type()), f.Embedded()), t.Tag(i)
		}
		return types.NewStruct(fields, tags)
	case *types.Interface:
		var methods []*types.Func
		for m := range t.Methods() {
			methods = append(methods, types.NewFunc(token.NoPos, owner(m), m.Name(), detach(m.Type()).(*types.Signature)))
		}
		return types.NewInterfaceType(methods, nil).Complete()
	default:
		return t
	}
}
