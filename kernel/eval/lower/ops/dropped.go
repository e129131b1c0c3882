package ops

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/lower/ir"
	"metrolab/kernel/eval/machine"
	"metrolab/kernel/eval/mistake"
)

// A statement that drops an error of metrolab's fails the cell, or a figure that
// could not be saved would be lost in silence. Which function a value or an
// interface stands for is known only at run time, so the error itself is tested.

// mayReturnOwnError reports whether the last result of a call could be an error
// that a function of metrolab's has returned.
func (b *Builder) mayReturnOwnError(c *ssa.CallCommon) bool {
	results := c.Signature().Results()
	if results.Len() == 0 || !types.Identical(results.At(results.Len()-1).Type(), types.Universe.Lookup("error").Type()) {
		return false
	}
	callee := c.StaticCallee()
	return callee == nil || ir.HasSource(callee) || mistake.IsOwn(callee.Object().Pkg().Path())
}

// DropsError reports whether an instruction is a call that may return an error of
// metrolab's, and is a statement of its own. go/ssa gives _ = f() the same instruction
// as f(), so the syntax decides. The step from [Builder.Plan] includes the check.
func (b *Builder) DropsError(instr ssa.Instruction) bool {
	call, ok := instr.(*ssa.Call)
	if !ok || len(*call.Referrers()) > 0 || b.current.Syntax() == nil || !b.mayReturnOwnError(call.Common()) {
		return false
	}
	if b.callStatements == nil {
		b.callStatements = map[token.Pos]bool{}
		for n := range ast.Preorder(b.current.Syntax()) {
			if statement, ok := n.(*ast.ExprStmt); ok {
				if call, ok := ast.Unparen(statement.X).(*ast.CallExpr); ok {
					b.callStatements[call.Lparen] = true
				}
			}
		}
	}
	return b.callStatements[call.Pos()]
}

// dropping returns the step of a call whose results are dropped.
func (b *Builder) dropping(c *ssa.CallCommon) Step {
	call := b.call(c)
	if !b.mayReturnOwnError(c) {
		return call
	}
	op, check := call.Op, b.DroppedCheck()
	return newStep(func(fr *machine.Frame, args values) values {
		mark := mistake.Now()
		out := op(fr, args)
		check(fr, mark, out[len(out)-1])
		return out
	}, call.Operands...)
}

// DroppedCheck returns the function that fails the cell if the result of the present
// call is an error that metrolab has returned since the mark, which is the value of
// [mistake.Now] before the call.
func (b *Builder) DroppedCheck() func(fr *machine.Frame, mark uint64, result reflect.Value) {
	name, site := ir.DisplayName(b.current), b.Site()
	return func(fr *machine.Frame, mark uint64, result reflect.Value) {
		if err, _ := result.Interface().(error); err != nil && mistake.ReturnedSince(mark, err) {
			fr.Thread.FatalAt(name, site, fmt.Errorf("%w (to go on after this error, assign it to a variable or to _)", err))
		}
	}
}
