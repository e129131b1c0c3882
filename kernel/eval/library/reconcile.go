package library

import (
	"go/types"
	"reflect"
	"slices"
)

// The type data was written by one release of Go for one platform, and the
// running program may have been built by another. So each package is compared
// with its bindings as it is read, before any cell is checked against it.

// reconcile finds the host type of each named type that a package's exported
// names lead to, and notes the functions and variables whose types differ.
func (l *Library) reconcile(pkg *types.Package) {
	for name, binding := range l.bindings(pkg.Path()) {
		if instances, generic := binding.(Instances); generic {
			l.reconcileGeneric(pkg.Scope().Lookup(name).(*types.Func).Signature(), instances)
			continue
		}
		host := reflect.TypeOf(binding)
		switch obj := pkg.Scope().Lookup(name).(type) {
		case *types.TypeName, *types.Var:
			l.compare(obj, host.Elem())
		case *types.Func:
			l.compare(obj, host)
		case *types.Const:
			l.matches(obj.Type(), host) // Nothing else may lead to its type.
		}
	}
}

// reconcileGeneric finds the host types in the signature of a generic function, to which
// nothing else may lead. A parameter that has the type parameter matches no instance.
func (l *Library) reconcileGeneric(t *types.Signature, instances Instances) {
	for _, instance := range instances {
		host := reflect.TypeOf(instance)
		for i := range t.Params().Len() {
			l.matches(t.Params().At(i).Type(), host.In(i))
		}
		for i := range t.Results().Len() {
			l.matches(t.Results().At(i).Type(), host.Out(i))
		}
	}
}

func (l *Library) compare(obj types.Object, host reflect.Type) {
	if !l.matches(obj.Type(), host) {
		l.differing[obj] = true
	}
}

// matches reports whether host is the type t.
func (l *Library) matches(t types.Type, host reflect.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		return l.matchesNamed(t, host)
	case *types.Basic:
		return (host.PkgPath() == "" || t.Kind() == types.UnsafePointer) && l.sameStructure(t, host)
	case *types.Interface:
		return host.Name() == "" && l.sameStructure(t, host) && host.NumMethod() == t.NumMethods()
	default:
		return host.Name() == "" && l.sameStructure(t, host)
	}
}

func (l *Library) matchesNamed(t *types.Named, host reflect.Type) bool {
	obj := t.Obj()
	if obj.Pkg() == nil {
		return host == reflect.TypeFor[error]()
	}
	if t.TypeArgs().Len() > 0 { // Cells build such a type from its structure.
		if slices.Contains(l.instances, host) {
			return true
		}
		l.instances = append(l.instances, host)
		defer func() { l.instances = l.instances[:len(l.instances)-1] }()
		return l.sameStructure(t.Underlying(), host)
	}
	if known, ok := l.hosts[obj]; ok {
		return known == host
	}
	// A type that has moved, and left an alias behind, is known by its binding.
	if path := obj.Pkg().Path(); (host.Name() != obj.Name() || host.PkgPath() != path) &&
		reflect.TypeOf(l.bindings(path)[obj.Name()]) != reflect.PointerTo(host) {
		return false
	}
	l.hosts[obj] = host
	if stored, ok := t.Underlying().(*types.Struct); ok && host.Kind() == reflect.Struct {
		t.SetUnderlying(l.hostStruct(stored, host, obj.Pkg()))
	} else if !l.sameStructure(t.Underlying(), host) {
		l.hosts[obj] = nil
		return false
	}
	for m := range t.Methods() {
		if m.Exported() && !l.hasMethod(reflect.PointerTo(host), m) {
			l.differing[m] = true
		}
	}
	return true
}

// hasMethod reports whether host has a method with the name and the type of m.
func (l *Library) hasMethod(host reflect.Type, m *types.Func) bool {
	method, ok := host.MethodByName(m.Name())
	if !ok {
		return false
	}
	if host.Kind() == reflect.Interface {
		return l.sameSignature(m.Signature(), method.Type, 0)
	}
	return l.sameSignature(m.Signature(), method.Type, 1)
}

// sameStructure reports whether host has the underlying type t. An interface may
// have gained methods, because they are all called by name.
func (l *Library) sameStructure(t types.Type, host reflect.Type) bool {
	kind := host.Kind()
	switch t := t.(type) {
	case *types.Basic:
		return types.Typ[t.Kind()].String() == kind.String()
	case *types.Pointer:
		return kind == reflect.Pointer && l.matches(t.Elem(), host.Elem())
	case *types.Slice:
		return kind == reflect.Slice && l.matches(t.Elem(), host.Elem())
	case *types.Array:
		return kind == reflect.Array && t.Len() == int64(host.Len()) && l.matches(t.Elem(), host.Elem())
	case *types.Chan:
		return kind == reflect.Chan && ChanDir(t) == host.ChanDir() && l.matches(t.Elem(), host.Elem())
	case *types.Map:
		return kind == reflect.Map && l.matches(t.Key(), host.Key()) && l.matches(t.Elem(), host.Elem())
	case *types.Signature:
		return kind == reflect.Func && l.sameSignature(t, host, 0)
	case *types.Struct:
		same := kind == reflect.Struct && t.NumFields() == host.NumField()
		for i := 0; same && i < t.NumFields(); i++ {
			same = t.Field(i).Name() == host.Field(i).Name && l.matches(t.Field(i).Type(), host.Field(i).Type)
		}
		return same
	case *types.Interface:
		same := kind == reflect.Interface
		for m := range t.Methods() {
			same = same && (!m.Exported() || l.hasMethod(host, m))
		}
		return same
	}
	return false
}

// sameSignature compares t with a func type whose first parameters, as many as
// receivers, are not in t.
func (l *Library) sameSignature(t *types.Signature, host reflect.Type, receivers int) bool {
	params, results := t.Params(), t.Results()
	same := params.Len()+receivers == host.NumIn() && results.Len() == host.NumOut() && t.Variadic() == host.IsVariadic()
	for i := 0; same && i < params.Len(); i++ {
		same = l.matches(params.At(i).Type(), host.In(receivers+i))
	}
	for i := 0; same && i < results.Len(); i++ {
		same = l.matches(results.At(i).Type(), host.Out(i))
	}
	return same
}

// ChanDir returns the direction of a channel as package reflect names it.
func ChanDir(t *types.Chan) reflect.ChanDir {
	return [...]reflect.ChanDir{types.SendRecv: reflect.BothDir, types.SendOnly: reflect.SendDir, types.RecvOnly: reflect.RecvDir}[t.Dir()]
}
