package rewrite_test

import (
	_ "embed"
	"go/ast"
	"go/format"
	"go/types"
	"slices"
	"strings"
	"testing"

	"metrolab/kernel/eval/lower/lowertest"
	"metrolab/kernel/eval/rewrite"
)

//go:embed cases_test.go
var cases string

func noVariable(*types.Func) *types.Var { return nil }

func TestOrderIsThatOfGc(t *testing.T) {
	s := lowertest.Check(t, cases)
	rewrite.Files([]*ast.File{s.File}, s.Package, s.Info, noVariable)
	pkg := s.SSA()
	n := lowertest.New(pkg)
	for name, compiled := range map[string]any{
		"inLiteral": inLiteral, "inResults": inResults, "inMap": inMap, "inLoopCondition": inLoopCondition,
		"inLogic": inLogic, "inCase": inCase, "inDeclaration": inDeclaration, "overNilArray": overNilArray,
	} {
		t.Run(name, func(t *testing.T) { n.Compare(t, n.Function(pkg.Func(name)).Call, compiled) })
	}
}

func text(t *testing.T, s lowertest.Source, node any) string {
	var b strings.Builder
	if err := format.Node(&b, s.Fset, node); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestTheGivenDeclarationsAreNotChanged(t *testing.T) {
	s := lowertest.Check(t, cases)
	given := slices.Clone(s.File.Decls)
	before := text(t, s, given)
	rewrite.Files([]*ast.File{s.File}, s.Package, s.Info, noVariable)
	if after := text(t, s, given); after != before {
		t.Errorf("they have become:\n%s", after)
	}
}

func TestOnlyAFunctionValueIsReadFromItsVariable(t *testing.T) {
	s := lowertest.Check(t, "package main; func f(any) {}; func g() { (f)(f) }")
	rewrite.Files([]*ast.File{s.File}, s.Package, s.Info, func(f *types.Func) *types.Var {
		return types.NewVar(f.Pos(), s.Package, "held", f.Type())
	})
	if got := text(t, s, s.File.Decls[1].(*ast.FuncDecl).Body.List[0]); got != "f(held)" {
		t.Errorf("got %s", got)
	}
}
