package hint

import (
	"fmt"
	"go/ast"
	"go/types"
	"strings"

	"metrolab/kernel/eval/library"
	"metrolab/kernel/eval/mistake"
	"metrolab/kernel/eval/query"
	"metrolab/kernel/eval/syntax"
)

// WithRelease rewords the message for an error that a later release of Go would not
// have, or might not, so that it is the same whichever release built the type checker.
func (c *Context) WithRelease(e types.Error, message string) string {
	path := c.Enclosing(e.Pos)
	if len(path) < 2 {
		return message
	}
	name := path[0].(*ast.Ident).Name
	if embedded := c.promotingField(path); embedded != "" {
		message = syntax.NeedsLaterGo("the promoted field "+name+" as a key", "set it in a literal for the field "+embedded)
	} else if strings.Contains(e.Msg, "generic function") && strings.HasSuffix(e.Msg, "without instantiation") {
		message += fmt.Sprintf("; cells are Go %s, which infers type arguments only in calls, assignments and returns, so write them in brackets", library.GoRelease)
	} else if message == e.Msg && undefinedName.MatchString(e.Msg) && c.selectsFromStandard(path) { // and no near name was found
		message += "; cells have the standard library of Go " + library.GoRelease
	}
	return message
}

// promotingField returns the embedded field through which the key of a struct
// literal is promoted, or "". The path leads outwards from the key.
func (c *Context) promotingField(path []ast.Node) string {
	if pair, ok := path[1].(*ast.KeyValueExpr); !ok || pair.Key != path[0] {
		return ""
	}
	t := c.Info.TypeOf(path[2].(*ast.CompositeLit))
	if t == nil {
		return ""
	}
	if pointer, ok := t.Underlying().(*types.Pointer); ok { // an element of []*T{{...}}
		t = pointer.Elem()
	}
	obj, index, _ := types.LookupFieldOrMethod(t, false, c.Package, path[0].(*ast.Ident).Name)
	if _, isField := obj.(*types.Var); !isField || len(index) < 2 {
		return ""
	}
	return t.Underlying().(*types.Struct).Field(index[0]).Name()
}

// selectsFromStandard reports whether the identifier at the start of a path follows
// a standard package, or a value of one of its types, and a dot.
func (c *Context) selectsFromStandard(path []ast.Node) bool {
	selector, ok := path[1].(*ast.SelectorExpr)
	if !ok || selector.Sel != path[0] {
		return false
	}
	var pkg *types.Package
	t := c.Info.TypeOf(selector.X)
	if pointer, ok := t.(*types.Pointer); ok {
		t = pointer.Elem()
	}
	id, _ := selector.X.(*ast.Ident)
	if imported, ok := c.Info.Uses[id].(*types.PkgName); ok {
		pkg = imported.Imported()
	} else if named, ok := types.Unalias(t).(*types.Named); ok && !query.InCell(named.Obj()) {
		pkg = named.Obj().Pkg()
	}
	if pkg == nil {
		return false
	}
	root, _, _ := strings.Cut(pkg.Path(), "/")
	return !strings.Contains(root, ".") && !mistake.IsOwn(pkg.Path())
}
