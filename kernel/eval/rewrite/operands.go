package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/types/typeutil"

	"metrolab/kernel/eval/lower/ir"
)

// Go fixes the order of the calls in a statement, but not when its variables are
// read. go/ssa reads them from left to right. The gc compiler first computes some
// kinds of operand into temporaries, innermost first and from left to right, and
// reads whatever else an operation needs only when it does that operation. So in
// []int{n, next()} it reads n after the call. This file says which operands gc
// computes early.

// An operand is the place of an expression in its parent.
type operand struct {
	place *ast.Expr
	// early is set if the parent has it computed early, whatever its kind.
	early bool
}

func operandsIn(list []ast.Expr) (all []operand) {
	for i := range list {
		all = append(all, operand{place: &list[i]})
	}
	return all
}

// operands returns the expressions that e evaluates, in the order of the text.
func (r *rewriter) operands(e ast.Expr) []operand {
	if tv := r.info.Types[e]; tv.Value != nil || tv.IsType() {
		return nil
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return []operand{{place: &e.X}}
	case *ast.SelectorExpr:
		return []operand{{place: &e.X}}
	case *ast.StarExpr:
		return []operand{{place: &e.X}}
	case *ast.UnaryExpr:
		return []operand{{place: &e.X}}
	case *ast.TypeAssertExpr:
		return []operand{{place: &e.X}}
	case *ast.BinaryExpr:
		return []operand{{place: &e.X}, {place: &e.Y}}
	case *ast.IndexExpr:
		m, isMap := coreType(r.info.TypeOf(e.X)).(*types.Map)
		return []operand{{place: &e.X}, r.addressed(&e.Index, isMap && !isWordKey(m.Key()))}
	case *ast.SliceExpr:
		all := []operand{{place: &e.X}}
		for _, bound := range []*ast.Expr{&e.Low, &e.High, &e.Max} {
			if _, isName := ast.Unparen(*bound).(*ast.Ident); *bound != nil {
				all = append(all, operand{bound, !isName})
			}
		}
		return all
	case *ast.CallExpr:
		all := []operand{{place: &e.Fun}}
		for i := range e.Args {
			all = append(all, r.assigned(&e.Args[i], r.parameter(e, i)))
		}
		return all
	case *ast.CompositeLit:
		return r.elements(e)
	}
	return nil
}

// parameter returns the type to which argument i is converted, or nil.
func (r *rewriter) parameter(call *ast.CallExpr, i int) types.Type {
	callee := r.info.Types[call.Fun]
	if callee.IsType() {
		return callee.Type
	}
	if callee.Type == nil { // A built-in function on constants has no signature.
		return nil
	}
	signature, ok := coreType(callee.Type).(*types.Signature)
	if !ok || signature.Params().Len() == 0 {
		return nil
	}
	last := signature.Params().Len() - 1
	t := signature.Params().At(min(i, last)).Type()
	if rest, ok := t.(*types.Slice); ok && i >= last && signature.Variadic() && !call.Ellipsis.IsValid() {
		return rest.Elem()
	}
	return t
}

func (r *rewriter) literalType(e *ast.CompositeLit) types.Type {
	t := coreType(r.info.TypeOf(e))
	if pointer, ok := t.(*types.Pointer); ok { // An element of a literal may leave out its &T.
		return coreType(pointer.Elem())
	}
	return t
}

// elements returns the operands of a composite literal.
func (r *rewriter) elements(e *ast.CompositeLit) (all []operand) {
	t := r.literalType(e)
	for i := range e.Elts {
		place := &e.Elts[i]
		pair, keyed := e.Elts[i].(*ast.KeyValueExpr)
		if keyed {
			place = &pair.Value
		}
		var to types.Type
		switch t := t.(type) {
		case *types.Struct:
			if to = t.Field(i).Type(); keyed {
				to = r.info.TypeOf(pair.Key)
			}
		case *types.Map:
			all, to = append(all, operand{place: &pair.Key}), t.Elem()
		case interface{ Elem() types.Type }:
			to = t.Elem()
		}
		all = append(all, r.assigned(place, to))
	}
	return all
}

// assigned returns an operand that is converted to a type, which may be nil.
func (r *rewriter) assigned(place *ast.Expr, to types.Type) operand {
	_, isParameter := to.(*types.TypeParam)
	from := r.info.TypeOf(*place)
	return r.addressed(place, to != nil && !isParameter && types.IsInterface(to) && !types.IsInterface(from) && !boxedByValue(from))
}

// addressed returns an operand that gc may pass to its run time by address. If
// it has none, it is computed into a temporary.
func (r *rewriter) addressed(place *ast.Expr, byAddress bool) operand {
	return operand{place, byAddress && !r.info.Types[*place].Addressable()}
}

// isEarly reports whether gc computes e into a temporary wherever it stands.
func (r *rewriter) isEarly(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.CallExpr:
		if !r.info.Types[e.Fun].IsType() {
			return true
		}
		_, toSlice := r.info.TypeOf(e).Underlying().(*types.Slice)
		return toSlice && ir.IsKind(r.info.TypeOf(e.Args[0]), types.IsString)
	case *ast.UnaryExpr:
		return e.Op == token.ARROW
	case *ast.BinaryExpr:
		return isLogical(e)
	case *ast.SliceExpr:
		return true
	case *ast.TypeAssertExpr:
		switch r.info.TypeOf(e).Underlying().(type) {
		case *types.Pointer, *types.Map, *types.Chan, *types.Signature:
			return false
		}
		return true
	case *ast.CompositeLit:
		_, isMap := r.literalType(e).(*types.Map)
		return isMap
	}
	return false
}

func isLogical(e *ast.BinaryExpr) bool { return e.Op == token.LAND || e.Op == token.LOR }

// mayWrite reports whether a variable may change during the operation e itself.
// The functions of package math are common in formulas, and change none.
func (r *rewriter) mayWrite(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.UnaryExpr:
		return e.Op == token.ARROW
	case *ast.CallExpr:
		switch callee := typeutil.Callee(r.info, e).(type) {
		case *types.Builtin:
			return slices.Contains([]string{"append", "copy"}, callee.Name())
		case *types.Func:
			return callee.Pkg() == nil || callee.Pkg().Path() != "math"
		}
		return !r.info.Types[e.Fun].IsType()
	}
	return false
}

// orderMatters reports whether go/ssa would read a variable before a call that gc
// makes first. If not, the operands are left as they are.
func (r *rewriter) orderMatters(list []operand) bool {
	matters := false
	// unread says that gc has yet to read a variable to the left of the list. The
	// result says the same of the list's own variables.
	var visit func(list []operand, unread bool) bool
	visit = func(list []operand, unread bool) (own bool) {
		for _, o := range list {
			e := *o.place
			matters = matters || (unread || own) && r.mayWrite(e)
			id, _ := e.(*ast.Ident)
			_, reads := r.info.Uses[id].(*types.Var)
			switch e := e.(type) {
			case *ast.SelectorExpr: // such as a variable of a package
				_, reads = r.info.Uses[e.Sel].(*types.Var)
			case *ast.StarExpr, *ast.IndexExpr: // perhaps of the result of a call
				reads = true
			}
			reads = visit(r.operands(e), unread || own) || reads
			own = own || reads && !o.early && !r.isEarly(e)
		}
		return own
	}
	visit(list, false)
	return matters
}
