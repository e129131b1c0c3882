package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
)

// A sequence collects the statements that compute the early operands of another.
// Their temporaries become SSA values, which cost nothing at run time.
type sequence struct {
	*rewriter
	list []ast.Stmt
}

// ordered returns the statements that must precede the use of the operands.
func (r *rewriter) ordered(list ...operand) []ast.Stmt {
	s := sequence{rewriter: r}
	if r.orderMatters(list) {
		s.computeEarly(list)
	}
	return s.list
}

// computeEarly appends the statements that compute the early operands in and below the
// list, and puts their temporaries in their places.
func (s *sequence) computeEarly(list []operand) {
	for _, o := range list {
		e := *o.place
		tv := s.info.Types[e]
		if tv.Value != nil || tv.IsType() || tv.IsNil() {
			continue
		}
		switch e := e.(type) {
		case *ast.BinaryExpr:
			if isLogical(e) {
				*o.place = s.logical(e)
				continue
			}
		case *ast.CompositeLit:
			if m, ok := coreType(tv.Type).(*types.Map); ok {
				*o.place = s.mapLiteral(e, m)
				continue
			}
		}
		s.computeInside(e)
		if _, isTuple := tv.Type.(*types.Tuple); !isTuple && (o.early || s.isEarly(e)) {
			*o.place = s.define(e)[0]
		}
	}
}

// computeInside computes the early operands of e, but not e itself.
func (s *sequence) computeInside(e ast.Expr) {
	s.computeEarly(s.operands(e))
	if call, ok := e.(*ast.CallExpr); ok && len(call.Args) == 1 {
		if _, isTuple := s.info.TypeOf(call.Args[0]).(*types.Tuple); isTuple { // as in f(g())
			call.Args = s.define(call.Args[0])
		}
	}
}

// define computes e into new temporaries, one for each of its values.
func (s *sequence) define(e ast.Expr) (uses []ast.Expr) {
	values, ok := s.info.TypeOf(e).(*types.Tuple)
	if !ok {
		values = types.NewTuple(types.NewVar(e.Pos(), s.pkg, "", types.Default(s.info.TypeOf(e))))
	}
	statement := &ast.AssignStmt{Tok: token.DEFINE, TokPos: e.Pos(), Rhs: []ast.Expr{e}}
	for value := range values.Variables() {
		v := types.NewVar(e.Pos(), s.pkg, "operand", value.Type())
		name := &ast.Ident{Name: v.Name(), NamePos: v.Pos()}
		s.info.Defs[name], statement.Lhs = v, append(statement.Lhs, name)
		uses = append(uses, s.use(v, v.Type(), v.Pos()))
	}
	s.list = append(s.list, statement)
	return uses
}

// assignment returns left = right, with its own early operands.
func (r *rewriter) assignment(left, right ast.Expr) *ast.BlockStmt {
	s := &ast.AssignStmt{Lhs: []ast.Expr{left}, Tok: token.ASSIGN, TokPos: right.Pos(), Rhs: []ast.Expr{right}}
	return block(r.before(s), s)
}

// logical computes x && y as t := x; if t { t = y }, and x || y likewise.
func (s *sequence) logical(e *ast.BinaryExpr) ast.Expr {
	s.computeEarly([]operand{{place: &e.X}})
	result := s.define(e.X)[0]
	undecided := result
	if e.Op == token.LOR {
		undecided = s.not(result)
	}
	s.list = append(s.list, &ast.IfStmt{If: e.OpPos, Cond: undecided, Body: s.assignment(result, e.Y)})
	return result
}

// mapLiteral makes an empty map, and assigns its entries one by one.
func (s *sequence) mapLiteral(e *ast.CompositeLit, t *types.Map) ast.Expr {
	entries := e.Elts
	e.Elts = nil
	m := s.define(e)[0]
	for _, entry := range entries {
		pair := entry.(*ast.KeyValueExpr)
		element := s.typed(&ast.IndexExpr{X: m, Lbrack: pair.Colon, Index: pair.Key, Rbrack: pair.Colon}, t.Elem())
		s.list = append(s.list, s.assignment(element, pair.Value))
	}
	return m
}

func (r *rewriter) not(e ast.Expr) ast.Expr {
	return r.typed(&ast.UnaryExpr{Op: token.NOT, OpPos: e.Pos(), X: e}, r.info.TypeOf(e))
}

func block(first []ast.Stmt, rest ...ast.Stmt) *ast.BlockStmt {
	return &ast.BlockStmt{List: append(first, rest...)}
}
