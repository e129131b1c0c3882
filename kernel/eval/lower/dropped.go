package lower

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"reflect"
	"unsafe"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/lower/node"
	"metrolab/kernel/eval/machine"
	"metrolab/kernel/eval/mistake"
)

// A statement that drops an error of metrolab's fails the cell, or a figure that
// could not be saved would be lost in silence. Which function a value or an
// interface stands for is known only at run time, so the error itself is tested.

// mayReturnOwnError reports whether the last result of a call could be an error
// that a function of metrolab's has returned.
func (p *Program) mayReturnOwnError(c *ssa.CallCommon) bool {
	results := c.Signature().Results()
	if results.Len() == 0 || !types.Identical(results.At(results.Len()-1).Type(), types.Universe.Lookup("error").Type()) {
		return false
	}
	callee := c.StaticCallee()
	return callee == nil || hasSource(callee) || mistake.IsOwn(callee.Object().Pkg().Path())
}

// dropsError reports whether an instruction is such a call, and is a statement
// of its own. go/ssa gives _ = f() the same instruction as f().
func (p *Program) dropsError(instr ssa.Instruction) bool {
	call, ok := instr.(*ssa.Call)
	if !ok || len(*call.Referrers()) > 0 || p.current.Syntax() == nil || !p.mayReturnOwnError(call.Common()) {
		return false
	}
	if p.callStatements == nil {
		p.callStatements = map[token.Pos]bool{}
		for n := range ast.Preorder(p.current.Syntax()) {
			if statement, ok := n.(*ast.ExprStmt); ok {
				if call, ok := ast.Unparen(statement.X).(*ast.CallExpr); ok {
					p.callStatements[call.Lparen] = true
				}
			}
		}
	}
	return p.callStatements[call.Pos()]
}

// dropping returns the step of a call whose results are dropped.
func (p *Program) dropping(c *ssa.CallCommon) step {
	call := p.call(c)
	if !p.mayReturnOwnError(c) {
		return call
	}
	op, check := call.op, p.droppedCheck()
	return newStep(func(fr *machine.Frame, args values) values {
		mark := mistake.Now()
		out := op(fr, args)
		check(fr, mark, out[len(out)-1])
		return out
	}, call.operands...)
}

// droppingStatement is dropping for a routine, in which the call keeps its fast form.
func (w *weaver) droppingStatement(i *ssa.Call) {
	results := w.parts(i)
	mark, last, check := w.add(reflect.TypeFor[uint64]()).offset, results[len(results)-1].field, w.droppedCheck()
	w.routine.Leaf = false
	w.emit(func(p node.P) { *(*uint64)(unsafe.Add(p, mark)) = mistake.Now() })
	w.emitStatement(i)
	w.emit(func(p node.P) {
		if before := *(*uint64)(unsafe.Add(p, mark)); before != mistake.Now() {
			h := (*machine.Header)(p)
			check(h.Frame, before, h.Fields.Field(last))
		}
	})
}

// droppedCheck returns the function that fails the cell if the result of the present
// call is an error that metrolab has returned since the mark.
func (p *Program) droppedCheck() func(fr *machine.Frame, mark uint64, result reflect.Value) {
	name, site := displayName(p.current), p.site()
	return func(fr *machine.Frame, mark uint64, result reflect.Value) {
		if err, _ := result.Interface().(error); err != nil && mistake.ReturnedSince(mark, err) {
			fr.Thread.FatalAt(name, site, fmt.Errorf("%w (to go on after this error, assign it to a variable or to _)", err))
		}
	}
}
