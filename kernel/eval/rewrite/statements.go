package rewrite

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/astutil"
)

// extendInit returns an initial statement, which may be nil, followed by more.
func extendInit(init ast.Stmt, more []ast.Stmt) ast.Stmt {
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
		return r.beforeAssignment(s.Lhs, &s.Rhs)
	case *ast.ReturnStmt:
		var list []operand
		for i := range s.Results {
			list = append(list, r.assigned(&s.Results[i], r.results[len(r.results)-1].At(i).Type()))
		}
		return r.ordered(list...)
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
		s.computeInside(e)
	}
	return s.list
}

func (r *rewriter) beforeAssignment(left []ast.Expr, right *[]ast.Expr) []ast.Stmt {
	list := slices.DeleteFunc(operandsIn(left), func(o operand) bool { _, isName := (*o.place).(*ast.Ident); return isName })
	for i := range *right {
		list = append(list, r.assigned(&(*right)[i], r.info.TypeOf(left[i])))
	}
	s := sequence{rewriter: r}
	if r.orderMatters(list) {
		if s.computeEarly(list); len(*right) < len(left) {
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
	switch c.Node().(type) {
	case *ast.FuncDecl, *ast.FuncLit:
		r.results = r.results[:len(r.results)-1]
	}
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
		ok = r.gotoTargets[r.info.Defs[parent.Label]] && !isLoopOrSelect(s)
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

func isLoopOrSelect(s ast.Stmt) bool {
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
		s.Init = extendInit(s.Init, r.ordered(operand{place: &s.Cond}))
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
			s.Init = extendInit(s.Init, r.ordered(operand{place: &s.Tag}))
		}
		r.orderCases(s)
	case *ast.TypeSwitchStmt:
		guard, ok := s.Assign.(*ast.ExprStmt)
		if !ok {
			guard = &ast.ExprStmt{X: s.Assign.(*ast.AssignStmt).Rhs[0]}
		}
		s.Init = extendInit(s.Init, r.ordered(operand{place: &ast.Unparen(guard.X).(*ast.TypeAssertExpr).X}))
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
		var names []ast.Expr
		for _, name := range values.Names {
			names = append(names, name)
		}
		list = append(list, r.beforeAssignment(names, &values.Values)...)
		list = append(list, &ast.DeclStmt{Decl: &ast.GenDecl{Tok: token.VAR, TokPos: spec.Pos(), Specs: []ast.Spec{spec}}})
	}
	if len(list) > len(group.Specs) {
		c.Replace(block(list))
	}
}

// orderCases orders the operands of the cases of a switch. No statement can stand between
// two cases. So if any is needed, a chain of ifs finds the number of the clause, and the
// switch is on that.
func (r *rewriter) orderCases(s *ast.SwitchStmt) {
	matters := false
	for _, clause := range s.Body.List {
		for _, o := range operandsIn(clause.(*ast.CaseClause).List) {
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
	s.Init, s.Tag = extendInit(s.Init, append(first.list, chain)), chosen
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

// orderInitialValue orders the value of a variable of a package, by computing it
// in a function literal. At package level gc fills a composite literal one element at a
// time, so each element is ordered on its own.
func (r *rewriter) orderInitialValue(place *ast.Expr) {
	e := ast.Unparen(*place)
	if address, ok := e.(*ast.UnaryExpr); ok && address.Op == token.AND {
		e = ast.Unparen(address.X)
	}
	if literal, ok := e.(*ast.CompositeLit); ok && !r.isEarly(literal) {
		for _, o := range r.elements(literal) {
			r.orderInitialValue(o.place)
		}
		return
	}
	if !r.orderMatters([]operand{{place: place}}) {
		return
	}
	t, pos := types.Default(r.info.TypeOf(*place)), e.Pos()
	s := sequence{rewriter: r}
	s.computeEarly([]operand{{place: place}})
	values := s.define(*place)
	var results []*types.Var
	syntax := &ast.FuncType{Func: pos, Params: new(ast.FieldList), Results: new(ast.FieldList)}
	for _, v := range values {
		results = append(results, types.NewParam(pos, r.pkg, "", r.info.TypeOf(v)))
		syntax.Results.List = append(syntax.Results.List, &ast.Field{Type: v})
	}
	signature := types.NewSignatureType(nil, nil, nil, nil, types.NewTuple(results...), false)
	r.typed(syntax, signature)
	f := r.typed(&ast.FuncLit{Type: syntax, Body: block(s.list, &ast.ReturnStmt{Return: pos, Results: values})}, signature)
	*place = r.typed(&ast.CallExpr{Fun: f, Lparen: pos, Rparen: pos}, t)
}
