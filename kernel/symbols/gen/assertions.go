package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"slices"

	"golang.org/x/tools/go/packages"

	"metrolab/kernel/eval/library"
)

// An assertion is a place where compiled code asks whether a value of one
// interface has the methods of another.
type assertion struct{ from, to methodSet }

func (a assertion) String() string {
	plain := func(t types.Type) string { return types.TypeString(t, nil) }
	return a.from.text(plain) + " to " + a.to.text(plain)
}

// findAssertions returns the type assertions and the cases of type switches in
// which a value of a cell's type could succeed. Those from an empty interface are
// left out: package bridge refuses or converts what would arrive in one.
func findAssertions(loaded packageSet) ([]assertion, error) {
	later, err := loaded.check(laterAssertions)
	if err != nil {
		return nil, err
	}
	found := map[string]assertion{}
	for _, pkg := range append(slices.Collect(maps.Values(loaded)), later) {
		for _, file := range pkg.Syntax {
			for node := range ast.Preorder(file) {
				operand, targets := assertedTypes(node)
				for _, target := range targets {
					if from, to := pkg.TypesInfo.TypeOf(operand), pkg.TypesInfo.TypeOf(target); implementable(from) && implementable(to) {
						a := assertion{methodsOf(from), methodsOf(to)}
						found[a.String()] = a
					}
				}
			}
		}
	}
	var all []assertion
	for _, key := range slices.Sorted(maps.Keys(found)) {
		all = append(all, found[key])
	}
	return all, nil
}

// A packageSet holds loaded packages by path.
type packageSet map[string]*packages.Package

// Import makes the set a types.Importer.
func (s packageSet) Import(path string) (*types.Package, error) {
	if s[path] == nil {
		return nil, fmt.Errorf("cells cannot import %s", path)
	}
	return s[path].Types, nil
}

// check returns the syntax and the types of a file that imports from the set.
func (s packageSet) check(source string) (*packages.Package, error) {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", source, 0)
	if err != nil {
		return nil, err
	}
	pkg := &packages.Package{Syntax: []*ast.File{file}, TypesInfo: library.NewInfo()}
	pkg.Types, err = (&types.Config{Importer: s}).Check(file.Name.Name, fset, pkg.Syntax, pkg.TypesInfo)
	return pkg, err
}

// assertedTypes returns the types for which a node tests an operand, if it does.
func assertedTypes(node ast.Node) (operand ast.Expr, targets []ast.Expr) {
	switch node := node.(type) {
	case *ast.TypeAssertExpr:
		if node.Type != nil {
			return node.X, []ast.Expr{node.Type}
		}
	case *ast.TypeSwitchStmt:
		for guard := range ast.Preorder(node.Assign) {
			if e, ok := guard.(*ast.TypeAssertExpr); ok && operand == nil {
				operand = e.X
			}
		}
		for _, clause := range node.Body.List {
			targets = append(targets, clause.(*ast.CaseClause).List...)
		}
	}
	return operand, targets
}
