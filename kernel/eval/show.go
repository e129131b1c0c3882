package eval

import (
	"go/ast"
	"go/types"
	"strings"

	"golang.org/x/tools/go/types/typeutil"

	"metrolab/kernel/eval/dyn"
)

// A Tuple holds the values of a last expression that has several.
type Tuple []any

// A returnedError is the error of a last expression. It has its text ready, since
// the Error method may be a cell's.
type returnedError struct {
	text string
	err  error
}

func (e returnedError) Error() string { return e.text }
func (e returnedError) Unwrap() error { return e.err }

// showing returns the hook that receives the values of the last expression.
func (b *body) showing(show func(any)) func(values []any) {
	var results []types.Type
	if b.shown != nil {
		results = []types.Type{b.info.TypeOf(b.shown)}
		if tuple, ok := results[0].(*types.Tuple); ok {
			results = nil
			for v := range tuple.Variables() {
				results = append(results, v.Type())
			}
		}
	}
	call, isCall := ast.Unparen(b.shown).(*ast.CallExpr)
	endsInError := len(results) > 0 && types.Identical(results[len(results)-1], types.Universe.Lookup("error").Type())
	silent := isCall && b.returnsOnlyCount(call)
	return func(values []any) {
		if last := len(values) - 1; endsInError && values[last] == nil {
			values = values[:last]
		} else if endsInError && isCall {
			err, _ := dyn.As[error](values[last])
			Fail(returnedError{err.Error(), err})
		}
		switch {
		case silent, len(values) == 0:
		case len(values) == 1:
			show(values[0])
		default:
			show(Tuple(values))
		}
	}
}

// returnsOnlyCount reports whether a call returns only how much it has read or written.
func (b *body) returnsOnlyCount(call *ast.CallExpr) bool {
	callee := typeutil.Callee(b.info, call)
	if builtin, ok := callee.(*types.Builtin); ok {
		return builtin.Name() == "copy"
	}
	results, ok := b.info.TypeOf(call).(*types.Tuple)
	if callee == nil || !ok || results.Len() != 2 || !types.Identical(results.At(0).Type(), types.Typ[types.Int]) {
		return false
	}
	return callee.Pkg() != nil && callee.Pkg().Path() == "fmt" || strings.HasPrefix(callee.Name(), "Write")
}
