package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

const dynPath = "metrolab/kernel/eval/dyn"

// adapters writes a type for each set of methods that compiled code may ask of
// a value of a cell's type.
func adapters(all []*types.Package) ([]byte, error) {
	byName := map[string]types.Type{"error": types.Universe.Lookup("error").Type()}
	interfaces := []types.Type{byName["error"]}
	for _, pkg := range all {
		for _, name := range pkg.Scope().Names() {
			obj, ok := pkg.Scope().Lookup(name).(*types.TypeName)
			if ok && obj.Exported() && implementable(obj.Type()) {
				byName[pkg.Path()+"."+name], interfaces = obj.Type(), append(interfaces, obj.Type())
			}
		}
	}
	fset := token.NewFileSet()
	syntax, err := parser.ParseFile(fset, "", extraInterfaces, 0)
	if err != nil {
		return nil, err
	}
	extra, err := new(types.Config).Check("extra", fset, []*ast.File{syntax}, nil)
	if err != nil {
		return nil, err
	}
	for _, name := range extra.Scope().Names() {
		byName[name] = extra.Scope().Lookup(name).Type()
	}
	for _, union := range unions {
		var embedded []types.Type
		for _, name := range union {
			embedded = append(embedded, byName[name])
		}
		interfaces = append(interfaces, types.NewInterfaceType(nil, embedded).Complete())
	}

	f := new(file)
	f.printf("// Boxed names the field of an adapter, which may have a method called Box.\ntype Boxed = %s.Box\n\n", f.use(dynPath))
	var written []types.Type
	var list strings.Builder
	for i, t := range interfaces {
		if slices.ContainsFunc(written, func(w types.Type) bool { return types.Identical(w, t.Underlying()) }) {
			continue
		}
		name := fmt.Sprint("adapt_union", len(interfaces)-i)
		if named, ok := types.Unalias(t).(*types.Named); ok {
			name = "adapt_" + identifier(types.TypeString(named, nil))
		}
		f.adapter(name, t.Underlying().(*types.Interface))
		written = append(written, t.Underlying())
		list.WriteString(name + "{},\n")
	}
	f.printf("func adapters() []%s.Adapter {\nreturn []%[1]s.Adapter{\n%s}\n}\n", f.use(dynPath), &list)
	return f.source()
}

// implementable reports whether t is an interface with methods that a type of
// another package could have.
func implementable(t types.Type) bool {
	iface, ok := t.Underlying().(*types.Interface)
	if !ok || !iface.IsMethodSet() || iface.NumMethods() == 0 {
		return false
	}
	for m := range iface.Methods() {
		if !m.Exported() {
			return false
		}
	}
	return true
}

func (f *file) adapter(name string, iface *types.Interface) {
	f.printf("type %s struct{ Boxed }\n\n", name)
	for m := range iface.Methods() {
		var params, args, results []string
		signature := m.Signature()
		for i := range signature.Params().Len() {
			t, arg := f.typeText(signature.Params().At(i).Type()), fmt.Sprint("p", i)
			if signature.Variadic() && i == signature.Params().Len()-1 {
				params, args = append(params, arg+" ..."+t[len("[]"):]), append(args, arg+"...")
			} else {
				params, args = append(params, arg+" "+t), append(args, arg)
			}
		}
		for v := range signature.Results().Variables() {
			results = append(results, f.typeText(v.Type()))
		}
		text, keyword := fmt.Sprintf("(%s) (%s)", strings.Join(params, ", "), strings.Join(results, ", ")), "return "
		if len(results) == 0 {
			keyword = ""
		}
		f.printf("func (a %s) %s%s {\n%sdyn.Bound[func%[3]s](a.Boxed, %[2]q)(%[5]s)\n}\n\n", name, m.Name(), text, keyword, strings.Join(args, ", "))
	}
}
