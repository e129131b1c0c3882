package eval

import (
	"go/ast"

	"metrolab/kernel/eval/machine"
	"metrolab/kernel/eval/syntax"
)

// mainToRun returns the cell's own func main, as code from the Go playground has. It
// returns nil if there is none, or if the cell's statements use it, by themselves or
// through other functions.
func mainToRun(c *syntax.Cell, in *scope) *decl {
	main := in.lookup("main")
	if main == nil || main.cell != c || main.kind != funcKind {
		return nil
	}
	if c.HasPackage && c.OnlyDeclares() {
		return main
	}
	used := map[*decl]bool{}
	var visit func(d *decl) bool
	visit = func(d *decl) bool {
		if used[d] {
			return false
		}
		used[d] = true
		in.visitReachable(d.bodyUses, visit)
		return true
	}
	if in.visitReachable(syntax.Identifiers(c.Statements...), visit); used[main] && !c.OnlyDeclares() {
		return nil
	}
	return main
}

// callOfMain returns the call of main, which the unit has compiled, if it is not nil.
func (u *unit) callOfMain(main *decl) []machine.Callable {
	if main == nil {
		return nil
	}
	return []machine.Callable{u.Function(u.declared(main.node.(*ast.FuncDecl))).Call}
}
