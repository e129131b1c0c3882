package main

import (
	"go/types"
	"maps"
	"slices"
	"strings"
)

// A methodSet holds the methods of an interface by name.
type methodSet map[string]*types.Signature

func methodsOf(iface types.Type) methodSet {
	set := methodSet{}
	for m := range iface.Underlying().(*types.Interface).Methods() {
		set[m.Name()] = withoutNames(m.Signature())
	}
	return set
}

func withoutNames(s *types.Signature) *types.Signature {
	unnamed := func(tuple *types.Tuple) *types.Tuple {
		var all []*types.Var
		for v := range tuple.Variables() {
			all = append(all, types.NewParam(v.Pos(), v.Pkg(), "", v.Type()))
		}
		return types.NewTuple(all...)
	}
	return types.NewSignatureType(nil, nil, nil, unnamed(s.Params()), unnamed(s.Results()), s.Variadic())
}

func (s methodSet) names() []string { return slices.Sorted(maps.Keys(s)) }

func (s methodSet) includes(other methodSet) bool {
	for name, signature := range other {
		if s[name] == nil || !types.Identical(s[name], signature) {
			return false
		}
	}
	return true
}

func (s methodSet) equal(other methodSet) bool { return len(s) == len(other) && s.includes(other) }

// union returns the methods of both sets, or nil if they give one name two types.
func (s methodSet) union(other methodSet) methodSet {
	both := maps.Clone(other)
	if maps.Copy(both, s); !both.includes(other) {
		return nil
	}
	return both
}

// without returns the methods of s whose names are not in other.
func (s methodSet) without(other methodSet) methodSet {
	rest := maps.Clone(s)
	maps.DeleteFunc(rest, func(name string, _ *types.Signature) bool { return other[name] != nil })
	return rest
}

// text writes the set as an interface type.
func (s methodSet) text(typeText func(types.Type) string) string {
	var methods []string
	for _, name := range s.names() {
		methods = append(methods, name+strings.TrimPrefix(typeText(s[name]), "func"))
	}
	return "interface{ " + strings.Join(methods, "; ") + " }"
}

// uses reports whether the methods mention a named type that satisfies test.
func (s methodSet) uses(test func(*types.TypeName) bool) (found bool) {
	for _, signature := range s {
		eachNamed(signature, func(obj *types.TypeName) { found = found || obj.Pkg() != nil && test(obj) })
	}
	return found
}

// eachNamed visits the named types that are written in t, apart from those in
// its unexported fields.
func eachNamed(t types.Type, visit func(*types.TypeName)) {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		visit(t.Obj())
	case *types.Map:
		eachNamed(t.Key(), visit)
		eachNamed(t.Elem(), visit)
	case interface{ Elem() types.Type }:
		eachNamed(t.Elem(), visit)
	case *types.Signature:
		for _, tuple := range []*types.Tuple{t.Params(), t.Results()} {
			for v := range tuple.Variables() {
				eachNamed(v.Type(), visit)
			}
		}
	case *types.Struct:
		for f := range t.Fields() {
			if f.Exported() {
				eachNamed(f.Type(), visit)
			}
		}
	case *types.Interface:
		for m := range t.Methods() {
			eachNamed(m.Type(), visit)
		}
	}
}

// implementable reports whether t is an interface with methods that a type of
// another package could have.
func implementable(t types.Type) bool {
	iface, ok := t.Underlying().(*types.Interface)
	if !ok || !iface.IsMethodSet() || iface.NumMethods() == 0 {
		return false
	}
	return !slices.ContainsFunc(slices.Collect(iface.Methods()), func(m *types.Func) bool { return !m.Exported() }) &&
		!methodsOf(t).uses(func(obj *types.TypeName) bool {
			return !obj.Exported() || slices.Contains(strings.Split(obj.Pkg().Path(), "/"), "internal")
		})
}

// exportedMethods returns those of a type that is not an interface.
func exportedMethods(t types.Type) methodSet {
	set := methodSet{}
	for m := range types.NewMethodSet(t).Methods() {
		if m.Obj().Exported() {
			set[m.Obj().Name()] = m.Type().(*types.Signature)
		}
	}
	return set
}
