package syntax

import (
	"go/ast"
)

// addEmptyDefers begins each function that defers inside a range statement with
// an empty deferred call. go/ssa moves the body of a range over a function into
// a function of its own, and then believes that the outer one defers nothing.
func addEmptyDefers(file *ast.File) {
	bodies := map[*ast.BlockStmt]bool{}
	ast.PreorderStack(file, nil, func(n ast.Node, stack []ast.Node) bool {
		if _, ok := n.(*ast.DeferStmt); !ok {
			return true
		}
		var body *ast.BlockStmt
		inRange := false
		for _, outer := range stack {
			switch outer := outer.(type) {
			case *ast.FuncDecl:
				body, inRange = outer.Body, false
			case *ast.FuncLit:
				body, inRange = outer.Body, false
			case *ast.RangeStmt:
				inRange = true
			}
		}
		if inRange {
			bodies[body] = true
		}
		return true
	})
	for body := range bodies {
		at := body.Lbrace
		empty := &ast.FuncLit{Type: &ast.FuncType{Func: at, Params: new(ast.FieldList)}, Body: &ast.BlockStmt{Lbrace: at, Rbrace: at}}
		body.List = append([]ast.Stmt{&ast.DeferStmt{Defer: at, Call: &ast.CallExpr{Fun: empty, Lparen: at, Rparen: at}}}, body.List...)
	}
}
