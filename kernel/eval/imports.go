package eval

import (
	"go/ast"
	"go/token"
	"maps"
	"slices"
	"strconv"

	"metrolab/kernel/eval/syntax"
)

// An importList maps the names of packages to their paths. The paths of dot
// imports are keys too, and map to ".".
type importList map[string]string

// importsFor finds the packages that nodes of the cell select from. The names
// in taken are not packages, unless the cell itself imports them.
func (s *Session) importsFor(c *syntax.Cell, pending *scope, taken map[string]bool, nodes ...ast.Node) importList {
	imports := importList{}
	for _, spec := range c.Imports {
		if spec.Name != nil && spec.Name.Name == "." {
			path, _ := strconv.Unquote(spec.Path.Value)
			imports[path] = "."
		}
	}
	for _, name := range syntax.Identifiers(nodes...) {
		switch d := pending.lookup(name); {
		case d != nil && d.kind == importKind && (d.cell == c || !taken[name]):
			imports[name] = d.path
		case d == nil && !taken[name] && s.library.Preloaded[name] != "":
			imports[name] = s.library.Preloaded[name]
		}
	}
	return imports
}

func (list importList) decl() ast.Decl {
	d := &ast.GenDecl{Tok: token.IMPORT}
	for _, name := range slices.Sorted(maps.Keys(list)) {
		path := list[name]
		if path == "." {
			name, path = path, name
		}
		d.Specs = append(d.Specs, &ast.ImportSpec{Name: ast.NewIdent(name), Path: &ast.BasicLit{Kind: token.STRING, Value: strconv.Quote(path)}})
	}
	return d
}
