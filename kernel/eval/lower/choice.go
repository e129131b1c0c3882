package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/lower/ir"
)

// longBlock is the number of instructions, as of a table of pasted data, from
// which yaegi would take far more time and memory to compile a function. The
// figure is an empirical choice.
const longBlock = 2000

// leftToYaegi says why a function does not take the fast path, or returns "".
// It takes it if it loops, is very long, computes with floating-point numbers,
// or uses only numbers, slices, arrays, structs and calls.
func leftToYaegi(fn *ssa.Function) (reason string) {
	for _, b := range fn.Blocks {
		if len(b.Instrs) > longBlock || slices.ContainsFunc(b.Succs, func(to *ssa.BasicBlock) bool { return to.Dominates(b) }) {
			return ""
		}
		for _, instr := range b.Instrs {
			if op, ok := instr.(*ssa.BinOp); ok && ir.IsKind(op.Type(), types.IsFloat|types.IsComplex) {
				return ""
			}
			if reason == "" {
				reason = notNumeric(instr)
			}
		}
	}
	if _, isLoopBody := fn.Syntax().(*ast.RangeStmt); reason == "" || isLoopBody {
		return ""
	}
	return "it " + reason + ", and has neither a loop nor floating-point arithmetic"
}

// mayRecur reports whether fn makes a call that could lead back to it. Nothing
// calls the statements of a cell.
func mayRecur(fn *ssa.Function) bool {
	if ir.DisplayName(fn) == "" {
		return false
	}
	for _, b := range fn.Blocks {
		for _, instr := range b.Instrs {
			if call, ok := instr.(ssa.CallInstruction); ok {
				if _, builtin := call.Common().Value.(*ssa.Builtin); !builtin {
					return true
				}
			}
		}
	}
	return false
}

// notNumeric says, as the predicate of a sentence, what an instruction does beyond
// using numbers, slices, arrays, structs and calls. If nothing, it returns "".
func notNumeric(instr ssa.Instruction) string {
	switch i := instr.(type) {
	case *ssa.Defer:
		return "defers a call"
	case *ssa.Go:
		return "starts a goroutine"
	case *ssa.MakeClosure:
		return "makes a closure"
	case *ssa.MakeChan, *ssa.Send, *ssa.Select:
		return "uses a channel"
	case *ssa.UnOp:
		if i.Op == token.ARROW {
			return "uses a channel"
		}
	case *ssa.MakeMap, *ssa.MapUpdate, *ssa.Lookup:
		return "uses a map"
	case *ssa.MakeInterface:
		if _, guard := ir.SoleUse(i).(*ssa.Panic); !guard {
			return "puts a value in an interface"
		}
	case *ssa.ChangeInterface, *ssa.TypeAssert:
		return "converts an interface"
	case *ssa.Call:
		if i.Call.IsInvoke() {
			return "calls a method of an interface"
		} else if ir.BuiltinName(i) == "recover" {
			return "recovers"
		}
	}
	return ""
}
