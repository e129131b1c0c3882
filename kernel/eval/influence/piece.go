package influence

import (
	"go/ast"
	"go/token"
	"maps"
	"regexp"
	"slices"

	"metrolab/kernel/eval/syntax"
)

// fileAccess matches a selector, as package.Name or as .Name, that may read or write a file.
var fileAccess = regexp.MustCompile(`^(os|ioutil|exec)\.|\.(Save|Open|Create|(Read|Write)(File|Dir))`)

// effects are what some code does. The names are those that it does not declare itself.
type effects struct {
	uses, assigns map[string]bool
	points        map[string]bool // takes the address of
	adjusts       map[string]bool // may change the figure in
	writes        bool            // into some value
	files         bool
}

func newEffects() effects {
	return effects{uses: map[string]bool{}, assigns: map[string]bool{}, points: map[string]bool{}, adjusts: map[string]bool{}}
}

func (e *effects) add(other effects) {
	maps.Copy(e.uses, other.uses)
	maps.Copy(e.assigns, other.assigns)
	maps.Copy(e.points, other.points)
	maps.Copy(e.adjusts, other.adjusts)
	e.writes, e.files = e.writes || other.writes, e.files || other.files
}

// A piece is one declaration or statement at the top level of a cell.
type piece struct {
	now    effects       // outside its functions
	called effects       // inside them
	handed []*definition // what now.uses meant when it ran
}

func (n *notebook) read(node ast.Node) *piece {
	p := &piece{now: newEffects(), called: newEffects()}
	ast.PreorderStack(node, nil, func(node ast.Node, around []ast.Node) bool {
		at := place{n, around, &p.now}
		if slices.ContainsFunc(around, isFunction) {
			at.effects = &p.called
		}
		at.visit(node)
		return true
	})
	for name := range p.now.points { // A pointer sees later assignments, as a function does.
		p.called.uses[name] = true
	}
	p.handed = n.lookUp(p.now.uses)
	return p
}

func isFunction(node ast.Node) bool {
	switch node.(type) {
	case *ast.FuncLit, *ast.FuncDecl:
		return true
	}
	return false
}

// A place is where a node stands.
type place struct {
	notebook *notebook
	around   []ast.Node // outermost first
	*effects
}

func (at place) visit(node ast.Node) {
	switch node := node.(type) {
	case *ast.Ident:
		if at.isUse(node) && at.scopeOf(node) < 0 {
			at.uses[node.Name] = true
		}
	case *ast.SelectorExpr:
		pkg := ""
		if x, ok := node.X.(*ast.Ident); ok && node.Sel.Name != "Stdout" && node.Sel.Name != "Stderr" {
			pkg = x.Name
		}
		at.files = at.files || fileAccess.MatchString(pkg+"."+node.Sel.Name)
	case *ast.AssignStmt:
		if node.Tok != token.DEFINE {
			at.assign(node.Lhs...)
		}
	case *ast.RangeStmt:
		if node.Tok == token.ASSIGN {
			at.assign(node.Key, node.Value)
		}
	case *ast.IncDecStmt:
		at.assign(node.X)
	case *ast.SendStmt:
		at.writes = true
	case *ast.UnaryExpr:
		if _, fresh := node.X.(*ast.CompositeLit); node.Op == token.ARROW || node.Op == token.AND && !fresh {
			at.writes = true
			for _, name := range syntax.Identifiers(node.X) {
				at.points[name] = true
			}
		}
	case *ast.CallExpr:
		at.writes = at.mayWrite(node) || at.writes
	}
}

// isUse reports whether an identifier refers to something by itself, and is not being declared.
func (at place) isUse(id *ast.Ident) bool {
	switch parent := at.around[len(at.around)-1].(type) {
	case *ast.SelectorExpr:
		return id != parent.Sel
	case *ast.Field:
		return id == parent.Type
	case *ast.FuncDecl:
		return false
	case *ast.AssignStmt:
		return !slices.Contains(syntax.DefinedBy(parent), id)
	case *ast.RangeStmt:
		return parent.Tok != token.DEFINE || id == parent.X
	}
	return true
}

func (at place) assign(targets ...ast.Expr) {
	for _, target := range targets {
		switch target := ast.Unparen(target).(type) {
		case nil:
		case *ast.Ident:
			if scope := at.scopeOf(target); scope >= 0 {
				// A variable that a function literal has captured is part of that value.
				at.writes = at.writes || slices.ContainsFunc(at.around[scope+1:], isFunction)
			} else if target.Name != "_" {
				at.assigns[target.Name] = true
			}
		default:
			at.writes = true
		}
	}
}

// defines reports whether a statement, which may be nil, comes before id and defines its name.
func defines(s ast.Stmt, id *ast.Ident) bool {
	return s != nil && s.End() <= id.Pos() && slices.ContainsFunc(syntax.DefinedBy(s), func(name *ast.Ident) bool { return name.Name == id.Name })
}

// scopeOf returns the index in at.around of the node that declares id, or -1. A rare form of
// declaration gives -1 too, which errs on the safe side.
func (at place) scopeOf(id *ast.Ident) int {
	definesEarlier := func(s ast.Stmt) bool { return defines(s, id) }
	for i, node := range slices.Backward(at.around) {
		found := false
		switch node := node.(type) {
		case *ast.FuncLit:
			found = declares(node.Type.Params, id.Name) || declares(node.Type.Results, id.Name)
		case *ast.FuncDecl:
			found = declares(node.Type.Params, id.Name) || declares(node.Type.Results, id.Name) || declares(node.Recv, id.Name)
		case *ast.BlockStmt:
			found = slices.ContainsFunc(node.List, definesEarlier)
		case *ast.CaseClause:
			found = slices.ContainsFunc(node.Body, definesEarlier)
		case *ast.ForStmt:
			found = definesEarlier(node.Init)
		case *ast.IfStmt:
			found = definesEarlier(node.Init)
		case *ast.RangeStmt:
			found = node.Tok == token.DEFINE && syntax.Contains(node.Body, id.Pos()) && slices.ContainsFunc([]ast.Expr{node.Key, node.Value}, func(e ast.Expr) bool {
				name, ok := e.(*ast.Ident)
				return ok && name.Name == id.Name
			})
		}
		if found {
			return i
		}
	}
	return -1
}

func declares(fields *ast.FieldList, name string) bool {
	return fields != nil && slices.ContainsFunc(fields.List, func(f *ast.Field) bool {
		return slices.ContainsFunc(f.Names, func(id *ast.Ident) bool { return id.Name == name })
	})
}
