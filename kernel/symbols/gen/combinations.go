package main

import (
	"go/types"
	"slices"
)

// maxMethods bounds the methods of all the adapters that one interface gets for
// subsets of its optional methods. Each adds about 700 bytes to the kernel. The
// bound allows every subset for an error, an io.Reader, an io.Writer and an fs.FS.
const maxMethods = 420

// An api is what the exported names of the importable packages declare.
type api struct {
	packages   []*types.Package
	interfaces []*types.TypeName        // that a cell's type can implement
	concrete   []methodSet              // of pointers to the other types
	accepted   map[*types.TypeName]bool // the types of parameters, fields and variables
}

func newAPI(all []*types.Package) *api {
	a := &api{packages: all, interfaces: []*types.TypeName{types.Universe.Lookup("error").(*types.TypeName)}, accepted: map[*types.TypeName]bool{}}
	for _, pkg := range all {
		for _, name := range pkg.Scope().Names() {
			obj := pkg.Scope().Lookup(name)
			if !obj.Exported() {
				continue
			}
			declared, isType := obj.(*types.TypeName)
			if !isType {
				a.accept(obj.Type())
				continue
			}
			a.accept(obj.Type().Underlying())
			if named, ok := obj.Type().(*types.Named); ok && named.TypeParams().Len() > 0 {
				continue
			}
			if implementable(obj.Type()) {
				a.interfaces = append(a.interfaces, declared)
			} else if !types.IsInterface(obj.Type()) {
				methods := exportedMethods(types.NewPointer(obj.Type()))
				a.concrete = append(a.concrete, methods)
				for _, signature := range methods {
					a.accept(signature)
				}
			}
		}
	}
	return a
}

// accept notes the types of which a declaration of type t can be given a value.
func (a *api) accept(t types.Type) {
	if s, ok := t.(*types.Signature); ok {
		t = types.NewSignatureType(nil, nil, nil, s.Params(), nil, false)
	}
	eachNamed(t, func(obj *types.TypeName) { a.accepted[obj] = true })
}

// declarable reports whether a cell can name the types in these methods. If not,
// it can get them only by embedding a compiled type.
func (a *api) declarable(methods methodSet) bool {
	return !methods.uses(func(obj *types.TypeName) bool { return !slices.Contains(a.packages, obj.Pkg()) })
}

// canSucceed reports whether a value of a cell's type can reach and pass an assertion.
func (a *api) canSucceed(s assertion) bool {
	someInterface := func(methods methodSet) bool {
		return slices.ContainsFunc(a.interfaces, func(iface *types.TypeName) bool { return methodsOf(iface.Type()).includes(methods) })
	}
	added := s.to.without(s.from)
	someConcrete := slices.ContainsFunc(a.concrete, func(methods methodSet) bool { return methods.includes(added) })
	return someInterface(s.from) && (a.declarable(added) || someConcrete || someInterface(added))
}

// combinations returns the sets of methods that get an adapter for one interface.
// Beside its own, they are
//   - its own with all the optional ones, which serves any type that no other
//     set fits, until compiled code calls a method that the type lacks;
//   - its own with those of each compiled type that a cell's type may embed to
//     get some of them;
//   - its own with as many subsets of the optional ones as maxMethods allows.
//
// An interface that no declaration accepts needs only the first, since a cell has
// to convert it before compiled code can see the value.
func (a *api) combinations(iface *types.TypeName, assertions []assertion) []methodSet {
	own := methodsOf(iface.Type())
	var optional []methodSet
	for _, assertion := range assertions {
		with := own.union(assertion.to)
		if own.includes(assertion.from) && len(with) > len(own) && !slices.ContainsFunc(optional, with.equal) {
			optional = append(optional, with)
		}
	}
	sets := []methodSet{own}
	for _, first := range optional { // Where two conflict, as the two Unwrap do, each gets its turn.
		sets = append(sets, merged(first, optional))
	}
	if !a.accepted[iface] {
		return sets
	}
	for _, embedded := range a.concrete {
		if has := own.union(embedded); has != nil && len(has) < len(own)+len(embedded) {
			sets = append(sets, merged(own, slices.DeleteFunc(slices.Clone(optional), func(s methodSet) bool { return !has.includes(s) })))
		}
	}
	declarable := slices.DeleteFunc(slices.Clone(optional), func(s methodSet) bool { return !a.declarable(s.without(own)) })
	return slices.Concat(sets, optional, subsets(own, declarable))
}

// merged adds to base each of the sets that does not conflict with it so far.
func merged(base methodSet, sets []methodSet) methodSet {
	for _, s := range sets {
		if both := base.union(s); both != nil {
			base = both
		}
	}
	return base
}

// subsets returns base with any one of the sets, then with any two, and so on,
// while they have at most maxMethods together.
func subsets(base methodSet, sets []methodSet) []methodSet {
	all := []methodSet{base}
	for {
		larger := slices.Clone(all)
		for _, known := range all {
			for _, s := range sets {
				if both := known.union(s); both != nil && !slices.ContainsFunc(larger, both.equal) {
					larger = append(larger, both)
				}
			}
		}
		methods := 0
		for _, s := range larger {
			methods += len(s)
		}
		if len(larger) == len(all) || methods > maxMethods {
			return all
		}
		all = larger
	}
}
