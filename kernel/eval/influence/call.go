package influence

import (
	"go/ast"
	"go/types"
	"regexp"
	"slices"
)

var (
	// readers are the packages whose functions leave their arguments alone, unless handed a pointer.
	readers = []string{"lab", "metro", "fig", "math", "fmt", "strconv", "strings"}
	// exceptions matches their functions that do not.
	exceptions = regexp.MustCompile(`^(fmt|strconv)\.(Fprint|[FS]?[sS]can|Append)`)
	// writers are the built-in functions that write into an argument.
	writers = []string{"copy", "clear", "delete", "close"}
)

// mayWrite reports whether a call may write into a value, other than by the notebook's own code.
func (at place) mayWrite(call *ast.CallExpr) bool {
	f := ast.Unparen(call.Fun)
	if name, ok := f.(*ast.Ident); ok {
		if name.Name == "append" && len(call.Args) > 0 {
			_, overwrites := call.Args[0].(*ast.SliceExpr)
			return overwrites
		}
		value, _ := at.valueOf(name)
		if compiled, ok := value.(*ast.SelectorExpr); ok { // as after set := m.Set
			return !isReader(compiled)
		}
		return slices.Contains(writers, name.Name)
	}
	switch root := rootOf(f).(type) {
	case *ast.FuncLit, *ast.ArrayType:
		return false
	case *ast.Ident:
		value, declared := at.valueOf(root)
		if !declared {
			return at.packageMayWrite(call)
		}
		// The methods of controls and of a verb's result only read, and those of a figure change only that.
		maker := makerOf(value)
		if maker == "fig" && at.scopeOf(root) < 0 {
			at.adjusts[root.Name] = true
		}
		return maker != "lab" && maker != "fig" && !at.isControls(root)
	}
	return true
}

// packageMayWrite is mayWrite for a call that starts with the name of a package.
func (at place) packageMayWrite(call *ast.CallExpr) bool {
	if types.ExprString(call.Fun) == "fig.Panels" { // Its methods change the figures that it was given.
		for _, arg := range call.Args {
			if root, ok := rootOf(arg).(*ast.Ident); ok && at.scopeOf(root) < 0 {
				at.adjusts[root.Name] = true
			}
		}
	}
	if len(call.Args) > 0 && slices.Contains([]string{"os.Stdout", "os.Stderr"}, types.ExprString(call.Args[0])) && makerOf(call) == "fmt" {
		return false
	}
	return !isReader(call.Fun)
}

// isReader reports whether a function of a package is known to leave its arguments alone.
func isReader(f ast.Expr) bool {
	root, ok := rootOf(f).(*ast.Ident)
	return ok && slices.Contains(readers, root.Name) && !exceptions.MatchString(types.ExprString(f))
}

// valueOf returns what a name was defined as, or nil, and whether the notebook declares it.
func (at place) valueOf(id *ast.Ident) (value ast.Expr, declared bool) {
	if scope := at.scopeOf(id); scope >= 0 {
		if block, ok := at.around[scope].(*ast.BlockStmt); ok {
			value = onlyValue(block.List[slices.IndexFunc(block.List, func(s ast.Stmt) bool { return defines(s, id) })])
		}
		return value, true
	}
	if d := at.notebook.names[id.Name]; d != nil {
		return d.value, true
	}
	return nil, false
}

// isControls reports whether a name is the parameter of a panel's function.
func (at place) isControls(id *ast.Ident) bool {
	scope := at.scopeOf(id)
	if scope < 0 {
		return false
	}
	f, ok := at.around[scope].(*ast.FuncLit)
	return ok && f.Type.Params.NumFields() == 1 && declares(f.Type.Params, id.Name) && types.ExprString(f.Type.Params.List[0].Type) == "*lab.Controls"
}

// makerOf returns the name with which a call starts, such as the fig of fig.Line(x, y).Title(t), or "".
func makerOf(value ast.Expr) string {
	call, ok := value.(*ast.CallExpr)
	if !ok {
		return ""
	}
	if types.ExprString(call.Fun) == "lab.TransitionMatrix" { // the one verb whose result is not of our own types
		return "mat"
	}
	if root, ok := rootOf(call).(*ast.Ident); ok {
		return root.Name
	}
	return ""
}

// rootOf returns what a chain of selectors, indices and calls starts with.
func rootOf(chain ast.Expr) ast.Expr {
	switch e := ast.Unparen(chain).(type) {
	case *ast.SelectorExpr:
		return rootOf(e.X)
	case *ast.IndexExpr:
		return rootOf(e.X)
	case *ast.CallExpr:
		return rootOf(e.Fun)
	default:
		return e
	}
}
