package eval

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"metrolab/kernel/eval/library"
	"metrolab/kernel/eval/machine"
)

// GoVersion is the release of Go whose language and standard library cells have,
// such as "1.26". A later one may have built the kernel.
var GoVersion = strings.TrimPrefix(library.GoVersion, "go")

// laterSyntax is the message for a construct that is new in Go 1.27.
func laterSyntax(construct, remedy string) string {
	return machine.Unsupported(fmt.Sprintf("%s, which is new in Go 1.27; cells are Go %s, so %s", construct, GoVersion, remedy)).Error()
}

// withRelease rewords a problem that a later release of Go would not have, or
// might not, so that it is the same whichever release built the type checker.
func (c *check) withRelease(e types.Error, p problem) problem {
	path := c.enclosing(e.Pos)
	if len(path) < 2 {
		return p
	}
	name := path[0].(*ast.Ident).Name
	if embedded := c.promotingField(path); embedded != "" {
		p.message = laterSyntax("the promoted field "+name+" as a key", "set it in a literal for the field "+embedded)
	} else if strings.Contains(e.Msg, "generic function") && strings.HasSuffix(e.Msg, "without instantiation") {
		p.message += fmt.Sprintf("; cells are Go %s, which infers type arguments only in calls, assignments and returns, so write them in brackets", GoVersion)
	} else if p.message == e.Msg && undefinedName.MatchString(e.Msg) && c.selectsFromStandard(path) { // and no near name was found
		p.message += "; cells have the standard library of Go " + GoVersion
	}
	return p
}

// promotingField returns the embedded field through which the key of a struct
// literal is promoted, or "". The path leads outwards from the key.
func (c *check) promotingField(path []ast.Node) string {
	if pair, ok := path[1].(*ast.KeyValueExpr); !ok || pair.Key != path[0] {
		return ""
	}
	t := c.info.TypeOf(path[2].(*ast.CompositeLit))
	if t == nil {
		return ""
	}
	if pointer, ok := t.Underlying().(*types.Pointer); ok { // an element of []*T{{...}}
		t = pointer.Elem()
	}
	obj, index, _ := types.LookupFieldOrMethod(t, false, c.pkg, path[0].(*ast.Ident).Name)
	if _, isField := obj.(*types.Var); !isField || len(index) < 2 {
		return ""
	}
	return t.Underlying().(*types.Struct).Field(index[0]).Name()
}

// selectsFromStandard reports whether the identifier at the start of a path follows
// a standard package, or a value of one of its types, and a dot.
func (c *check) selectsFromStandard(path []ast.Node) bool {
	selector, ok := path[1].(*ast.SelectorExpr)
	if !ok || selector.Sel != path[0] {
		return false
	}
	var pkg *types.Package
	t := c.info.TypeOf(selector.X)
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	id, _ := selector.X.(*ast.Ident)
	if imported, ok := c.info.Uses[id].(*types.PkgName); ok {
		pkg = imported.Imported()
	} else if named, ok := types.Unalias(t).(*types.Named); ok && !ofCell(named.Obj()) {
		pkg = named.Obj().Pkg()
	}
	if pkg == nil {
		return false
	}
	root, _, _ := strings.Cut(pkg.Path(), "/")
	return !strings.Contains(root, ".") && root != "metrolab"
}
