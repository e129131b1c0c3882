package rewrite

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ast/astutil"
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
		s.operandsOf(list)
	}
	return s.list
}

func (s *sequence) operandsOf(list []operand) {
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
			if m, ok := tv.Type.Underlying().(*types.Map); ok {
				*o.place = s.mapLiteral(e, m)
				continue
			}
		}
		s.inside(e)
		if _, isTuple := tv.Type.(*types.Tuple); !isTuple && (o.early || s.isEarly(e)) {
			*o.place = s.define(e)[0]
		}
	}
}

// inside computes the early operands of e, but not e itself.
func (s *sequence) inside(e ast.Expr) {
	s.operandsOf(s.operands(e))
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
	s.operandsOf([]operand{{place: &e.X}})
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

// thenInit returns an initial statement, which may be nil, followed by more.
func thenInit(init ast.Stmt, more []ast.Stmt) ast.Stmt {
	switch {
	case len(more) == 0:
		return init
	case init == nil:
		return block(more)
	}
	return block([]ast.Stmt{init}, more...)
}

// before returns the statements that must precede s.
func (r *rewriter) before(s ast.Stmt) []ast.Stmt {
	switch s := s.(type) {
	case *ast.ExprStmt:
		return r.beforeOperation(ast.Unparen(s.X))
	case *ast.GoStmt:
		return r.beforeOperation(s.Call)
	case *ast.DeferStmt:
		return r.beforeOperation(s.Call)
	case *ast.IncDecStmt:
		return r.ordered(operand{place: &s.X})
	case *ast.SendStmt:
		return r.ordered(operand{place: &s.Chan}, operand{place: &s.Value})
	case *ast.AssignStmt:
		return r.beforeValues(places(s.Lhs), &s.Rhs, len(s.Lhs), s.Tok == token.DEFINE)
	case *ast.ReturnStmt:
		return r.ordered(places(s.Results)...)
	case *ast.RangeStmt:
		return r.ordered(operand{place: &s.X})
	case *ast.ForStmt: // go/ssa looks in Init itself for the variables of each iteration.
		return r.before(s.Init)
	case *ast.SelectStmt:
		return r.beforeSelect(s)
	}
	return nil
}

// beforeOperation orders a call or a receive that must stay in its statement.
func (r *rewriter) beforeOperation(e ast.Expr) []ast.Stmt {
	s := sequence{rewriter: r}
	if r.orderMatters(r.operands(e)) {
		s.inside(e)
	}
	return s.list
}

// beforeValues orders an assignment of n values.
func (r *rewriter) beforeValues(left []operand, right *[]ast.Expr, n int, defines bool) []ast.Stmt {
	var list []operand
	for _, o := range left {
		if _, isName := (*o.place).(*ast.Ident); !isName && !defines {
			list = append(list, o)
		}
	}
	s := sequence{rewriter: r}
	if list = append(list, places(*right)...); r.orderMatters(list) {
		if s.operandsOf(list); len(*right) < n {
			*right = s.define((*right)[0])
		}
	}
	return s.list
}

// beforeSelect computes the channels and the values to send, each on its own.
func (r *rewriter) beforeSelect(selection *ast.SelectStmt) []ast.Stmt {
	var list []operand
	for _, clause := range selection.Body.List {
		switch s := clause.(*ast.CommClause).Comm.(type) {
		case *ast.SendStmt:
			list = append(list, operand{&s.Chan, true}, operand{&s.Value, true})
		case *ast.ExprStmt:
			list = append(list, operand{&ast.Unparen(s.X).(*ast.UnaryExpr).X, true})
		case *ast.AssignStmt:
			list = append(list, operand{&ast.Unparen(s.Rhs[0]).(*ast.UnaryExpr).X, true})
		}
	}
	return r.ordered(list...)
}

// orderStatement gives the operands of the cursor's statement gc's order.
func (r *rewriter) orderStatement(c *astutil.Cursor) bool {
	s, ok := c.Node().(ast.Stmt)
	if !ok {
		return true
	}
	r.orderHeader(c, s)
	switch parent := c.Parent().(type) { // Some statements cannot be replaced by a block.
	case *ast.ForStmt:
		ok = c.Name() != "Init"
	case *ast.TypeSwitchStmt:
		ok = c.Name() != "Assign"
	case *ast.CommClause:
		ok = c.Name() != "Comm"
	case *ast.LabeledStmt:
		// A break or a continue needs the label on its loop, and a goto needs it
		// before the temporaries. A loop whose label has a goto keeps go/ssa's order.
		ok = r.gotoTargets[r.info.Defs[parent.Label]] && !canBreak(s)
	}
	if !ok {
		return true
	}
	inner := s
	if labeled, ok := s.(*ast.LabeledStmt); ok && !r.gotoTargets[r.info.Defs[labeled.Label]] {
		inner = labeled.Stmt
	}
	if first := r.before(inner); len(first) > 0 {
		c.Replace(block(first, s))
	}
	return true
}

func canBreak(s ast.Stmt) bool {
	switch s.(type) {
	case *ast.ForStmt, *ast.RangeStmt, *ast.SelectStmt:
		return true
	}
	return false
}

// orderHeader orders the operands whose temporaries belong inside the statement.
func (r *rewriter) orderHeader(c *astutil.Cursor, s ast.Stmt) {
	switch s := s.(type) {
	case *ast.IfStmt:
		s.Init = thenInit(s.Init, r.ordered(operand{place: &s.Cond}))
	case *ast.ForStmt:
		if s.Cond == nil {
			return
		}
		if first := r.ordered(operand{place: &s.Cond}); len(first) > 0 {
			leave := &ast.IfStmt{If: s.For, Cond: r.not(s.Cond), Body: block(nil, &ast.BranchStmt{TokPos: s.For, Tok: token.BREAK})}
			s.Cond, s.Body = nil, block(first, leave, s.Body)
		}
	case *ast.SwitchStmt:
		if s.Tag != nil {
			s.Init = thenInit(s.Init, r.ordered(operand{place: &s.Tag}))
		}
		r.orderCases(s)
	case *ast.TypeSwitchStmt:
		guard, ok := s.Assign.(*ast.ExprStmt)
		if !ok {
			guard = &ast.ExprStmt{X: s.Assign.(*ast.AssignStmt).Rhs[0]}
		}
		s.Init = thenInit(s.Init, r.ordered(operand{place: &ast.Unparen(guard.X).(*ast.TypeAssertExpr).X}))
	case *ast.DeclStmt:
		r.orderDeclaration(c, s.Decl.(*ast.GenDecl))
	}
}

// orderDeclaration gives each line of a group of variables a statement of its own.
func (r *rewriter) orderDeclaration(c *astutil.Cursor, group *ast.GenDecl) {
	if group.Tok != token.VAR {
		return
	}
	var list []ast.Stmt
	for _, spec := range group.Specs {
		values := spec.(*ast.ValueSpec)
		list = append(list, r.beforeValues(nil, &values.Values, len(values.Names), true)...)
		list = append(list, &ast.DeclStmt{Decl: &ast.GenDecl{Tok: token.VAR, TokPos: spec.Pos(), Specs: []ast.Spec{spec}}})
	}
	if len(list) > len(group.Specs) {
		c.Replace(block(list))
	}
}

// orderCases has no place for statements between the cases of a switch. So if it
// needs any, it finds the number of the clause by a chain of ifs, and switches on that.
func (r *rewriter) orderCases(s *ast.SwitchStmt) {
	matters := false
	for _, clause := range s.Body.List {
		for _, o := range places(clause.(*ast.CaseClause).List) {
			matters = matters || r.orderMatters([]operand{o})
		}
	}
	if !matters {
		return
	}
	number := func(n int) ast.Expr {
		e := &ast.BasicLit{ValuePos: s.Switch, Kind: token.INT}
		r.info.Types[e] = types.TypeAndValue{Type: types.Typ[types.Int], Value: constant.MakeInt64(int64(n))}
		return e
	}
	first := sequence{rewriter: r}
	tag, chosen := s.Tag, first.define(number(-1))[0]
	if tag != nil {
		tag = first.define(tag)[0]
	}
	chain := new(ast.BlockStmt)
	s.Init, s.Tag = thenInit(s.Init, append(first.list, chain)), chosen
	for i, clause := range s.Body.List {
		clause := clause.(*ast.CaseClause)
		for _, condition := range clause.List {
			if tag != nil {
				condition = r.typed(&ast.BinaryExpr{X: tag, OpPos: condition.Pos(), Op: token.EQL, Y: condition}, types.Typ[types.Bool])
			}
			rest := new(ast.BlockStmt)
			test := &ast.IfStmt{If: clause.Case, Cond: condition, Body: r.assignment(chosen, number(i)), Else: rest}
			chain.List, chain = append(r.ordered(operand{place: &test.Cond}), test), rest
		}
		if clause.List != nil {
			clause.List = []ast.Expr{number(i)}
		}
	}
}
