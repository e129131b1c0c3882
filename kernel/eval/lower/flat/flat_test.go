package flat_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"testing"

	"metrolab/kernel/eval/lower/flat"
	"metrolab/kernel/eval/lower/lowertest"
)

// The results of flat Go are compared with gc's in package lower.
func TestYaegiSeesOnlyFlatGo(t *testing.T) {
	pkg := lowertest.Check(t, `package main
		type point struct{ x, y float64 }
		func f(points []point, names map[string]int) (sum float64, n int) {
			defer func() { n++ }()
			for i, p := range points {
				switch {
				case i%2 == 0 && p.x > 0.5:
					sum += p.x*p.y + 1
				default:
					names["odd"], points[i] = i<<n, point{p.y, p.x}
				}
			}
			return sum, len(names)
		}`).SSA()
	source := flat.Source(lowertest.New(pkg).Builder(pkg.Func("f")), pkg.Func("f"))
	file, err := parser.ParseFile(token.NewFileSet(), "", source, 0)
	if err != nil {
		t.Fatal(err)
	}
	for _, d := range file.Decls[1:] { // after the import
		for n := range ast.Preorder(d) {
			switch n := n.(type) {
			case *ast.BasicLit, *ast.CompositeLit, *ast.FuncLit, *ast.TypeSpec, *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.DeferStmt:
				t.Fatalf("there is a %T in\n%s", n, source)
			case *ast.AssignStmt:
				if n.Tok != token.ASSIGN || len(n.Rhs) != 1 {
					t.Fatalf("there is a compound assignment in\n%s", source)
				}
			}
		}
	}
}
