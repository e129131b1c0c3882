package syntax

import (
	"go/ast"
	"go/token"
	"maps"
	"slices"
)

// GenDecl returns the declaration that s is, or nil.
func GenDecl(s ast.Stmt) *ast.GenDecl {
	if d, ok := s.(*ast.DeclStmt); ok {
		return d.Decl.(*ast.GenDecl)
	}
	return nil
}

// IsInit reports whether f is a func init.
func IsInit(f *ast.FuncDecl) bool { return f.Recv == nil && f.Name.Name == "init" }

// DefinedBy returns the identifiers that a top-level statement may define.
func DefinedBy(s ast.Stmt) (names []*ast.Ident) {
	switch s := s.(type) {
	case *ast.LabeledStmt:
		return DefinedBy(s.Stmt)
	case *ast.AssignStmt:
		for _, left := range s.Lhs {
			if name, ok := left.(*ast.Ident); ok && s.Tok == token.DEFINE {
				names = append(names, name)
			}
		}
	case *ast.DeclStmt:
		for _, spec := range GenDecl(s).Specs {
			if spec, ok := spec.(*ast.ValueSpec); ok && GenDecl(s).Tok == token.VAR {
				names = append(names, spec.Names...)
			}
		}
	}
	return slices.DeleteFunc(names, func(name *ast.Ident) bool { return name.Name == "_" })
}

// Identifiers returns the identifiers under the nodes that could name something of
// the notebook's, sorted.
func Identifiers[N ast.Node](nodes ...N) []string {
	found := map[string]bool{}
	var visit func(ast.Node) bool
	visit = func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			found[n.Name] = true
		case *ast.SelectorExpr:
			ast.Inspect(n.X, visit)
			return false
		case *ast.Field:
			ast.Inspect(n.Type, visit)
			return false
		}
		return true
	}
	for _, n := range nodes {
		ast.Inspect(n, visit)
	}
	return slices.Sorted(maps.Keys(found))
}
