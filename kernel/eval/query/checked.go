package query

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"metrolab/kernel/eval/lower/ir"
)

// Checked is the result of a type check, which may have had errors.
type Checked struct {
	Package *types.Package
	Info    *types.Info
	Decls   []ast.Decl
}

// Enclosing returns the identifier that begins at pos and the nodes around it,
// innermost first. It returns nil if there is no such identifier.
func (c *Checked) Enclosing(pos token.Pos) (nodes []ast.Node) {
	for _, d := range c.Decls {
		ast.PreorderStack(d, nil, func(n ast.Node, stack []ast.Node) bool {
			if id, ok := n.(*ast.Ident); ok && id.Pos() == pos && !ir.Hidden(id.Name) && nodes == nil {
				nodes = append(slices.Clone(stack), n)
				slices.Reverse(nodes)
			}
			return nodes == nil
		})
	}
	return nodes
}

// Locals returns what the enclosing nodes have declared before pos.
func (c *Checked) Locals(enclosing []ast.Node, pos token.Pos) (objects []types.Object) {
	for _, n := range enclosing {
		switch f := n.(type) {
		case *ast.FuncDecl:
			n = f.Type
		case *ast.FuncLit:
			n = f.Type
		}
		if s := c.Info.Scopes[n]; s != nil {
			for _, name := range s.Names() {
				if in, obj := s.LookupParent(name, pos); in == s {
					objects = append(objects, obj)
				}
			}
		}
	}
	return objects
}

// Members returns what may follow x and a dot.
func (c *Checked) Members(x ast.Expr) []types.Object {
	if id, ok := x.(*ast.Ident); ok {
		if pkg, ok := c.Info.Uses[id].(*types.PkgName); ok {
			return Exported(pkg.Imported())
		}
	}
	if t := c.Info.TypeOf(x); t != nil {
		return MembersOf(t)
	}
	return nil
}
