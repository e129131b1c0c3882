package main

import (
	"go/constant"
	"go/types"
)

const libraryPath = "metrolab/kernel/eval/library"

func loaderName(pkg *types.Package) string { return "bind_" + identifier(pkg.Path()) }

func index(all []*types.Package) ([]byte, error) {
	f := new(file)
	f.printf("var packages = map[string]func() %s.Symbols{\n", f.use(libraryPath))
	for _, pkg := range all {
		f.printf("%q: %s,\n", pkg.Path(), loaderName(pkg))
	}
	f.printf("}\n")
	return f.source()
}

func bindings(packages []*types.Package) ([]byte, error) {
	f := new(file)
	for _, pkg := range packages {
		f.printf("func %s() %s.Symbols {\nreturn %[2]s.Symbols{\n", loaderName(pkg), f.use(libraryPath))
		for _, name := range pkg.Scope().Names() {
			if obj := pkg.Scope().Lookup(name); obj.Exported() {
				f.bind(obj)
			}
		}
		f.printf("}\n}\n\n")
	}
	return f.source()
}

func (f *file) bind(obj types.Object) {
	entry := func(format string) {
		f.printf("%q: "+format+",\n", obj.Name(), f.use(obj.Pkg().Path())+"."+obj.Name())
	}
	switch obj := obj.(type) {
	case *types.Const:
		if format := constantFormat(obj); format != "" {
			entry(format)
		}
	case *types.Var:
		entry("&%s")
	case *types.TypeName:
		generic, ok := obj.Type().(interface{ TypeParams() *types.TypeParamList }) // a named type or an alias
		if ok && generic.TypeParams().Len() == 0 && !isConstraint(obj.Type()) {
			entry("(*%s)(nil)")
		}
	case *types.Func:
		switch parameters := obj.Signature().TypeParams(); parameters.Len() {
		case 0:
			entry("%s")
		case 1:
			f.bindInstances(obj, terms(parameters.At(0).Constraint()))
		}
	}
}

// constantFormat returns the binding of a constant, which gives it the value of the
// release and the platform that build the kernel. It returns "" for an untyped
// floating-point constant, which is exact only in the type data.
func constantFormat(c *types.Const) string {
	switch c.Type() {
	case types.Typ[types.UntypedFloat], types.Typ[types.UntypedComplex]:
		return ""
	case types.Typ[types.UntypedInt]:
		if _, fits := constant.Int64Val(c.Val()); !fits {
			return "uint64(%s)"
		}
		return "int64(%s)"
	}
	return "%s"
}

func isConstraint(t types.Type) bool {
	iface, ok := t.Underlying().(*types.Interface)
	return ok && !iface.IsMethodSet()
}

// terms returns the types that a constraint lists.
func terms(constraint types.Type) (all []types.Type) {
	switch t := constraint.Underlying().(type) {
	case *types.Interface:
		for embedded := range t.EmbeddedTypes() {
			all = append(all, terms(embedded)...)
		}
	case *types.Union:
		for term := range t.Terms() {
			all = append(all, terms(term.Type())...)
		}
	default:
		all = append(all, constraint)
	}
	return all
}

func (f *file) bindInstances(obj *types.Func, arguments []types.Type) {
	if len(arguments) == 0 || obj.Pkg().Path() == "cmp" { // which is lowered from source
		return
	}
	f.printf("%q: %s.Instances{\n", obj.Name(), f.use(libraryPath))
	for _, t := range arguments {
		f.printf("%s.TypeFor[%s](): %s.%s[%[2]s],\n", f.use("reflect"), f.typeText(t), f.use(obj.Pkg().Path()), obj.Name())
	}
	f.printf("},\n")
}
