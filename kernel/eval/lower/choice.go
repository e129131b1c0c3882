package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/machine"
)

// longBlock is the number of instructions, as of a table of pasted data, from
// which yaegi would take far more time and memory to compile a function.
const longBlock = 2000

// leftToYaegi says why a function is not compiled to closures, or returns "".
// It is compiled if it loops, is very long, computes with floating-point numbers,
// or uses only numbers, slices, arrays, structs and calls.
func leftToYaegi(fn *ssa.Function) (reason string) {
	for _, b := range fn.Blocks {
		if len(b.Instrs) > longBlock || slices.ContainsFunc(b.Succs, func(to *ssa.BasicBlock) bool { return to.Dominates(b) }) {
			return ""
		}
		for _, instr := range b.Instrs {
			if op, ok := instr.(*ssa.BinOp); ok && isKind(op.Type(), types.IsFloat|types.IsComplex) {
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
	if displayName(fn) == "" {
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

func isKind(t types.Type, info types.BasicInfo) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&info != 0
}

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
		if _, guard := soleUse(i).(*ssa.Panic); !guard {
			return "puts a value in an interface"
		}
	case *ssa.ChangeInterface, *ssa.TypeAssert:
		return "converts an interface"
	case *ssa.Call:
		if i.Call.IsInvoke() {
			return "calls a method of an interface"
		} else if builtinName(i) == "recover" {
			return "recovers"
		}
	}
	return ""
}

// purePackages hold only functions with no side effects.
var purePackages = []string{"math", "math/bits", "math/cmplx", "gonum.org/v1/gonum/mathext"}

var pureBuiltins = []string{"len", "cap", "min", "max", "real", "imag", "complex", "ssa:wrapnilchk"}

// purity returns nil if fn may change something outside itself.
func (p *Program) purity(fn *ssa.Function) *machine.Purity {
	purity := new(machine.Purity)
	for _, b := range fn.Blocks {
		for _, instr := range b.Instrs {
			switch i := instr.(type) {
			case *ssa.Store:
				if !ownMemory(i.Addr) {
					return nil
				}
			case *ssa.Call:
				if !p.pureCall(i, purity) {
					return nil
				}
			case *ssa.Lookup, *ssa.MakeInterface:
			default:
				if notNumeric(instr) != "" {
					return nil
				}
			}
		}
	}
	return purity
}

// ownMemory reports whether an address lies in something that the call has made.
func ownMemory(v ssa.Value) bool {
	switch v := v.(type) {
	case *ssa.Alloc, *ssa.MakeSlice:
		return true
	case *ssa.FieldAddr:
		return ownMemory(v.X)
	case *ssa.IndexAddr:
		return ownMemory(v.X)
	case *ssa.Slice:
		return ownMemory(v.X)
	}
	return false
}

func (p *Program) pureCall(i *ssa.Call, purity *machine.Purity) bool {
	switch callee := i.Call.Value.(type) {
	case *ssa.Builtin:
		return slices.Contains(pureBuiltins, callee.Name()) || callee.Name() == "copy" && ownMemory(i.Call.Args[0])
	case *ssa.Function:
		if !hasSource(callee) {
			return slices.Contains(purePackages, callee.Object().Pkg().Path())
		}
		purity.Callees = append(purity.Callees, p.function(callee).cell)
		return true
	case *ssa.UnOp:
		if i.Call.IsInvoke() || callee.Op != token.MUL {
			return false
		}
		switch variable := callee.X.(type) {
		case *ssa.Global:
			address, _ := p.constant(variable)
			purity.Variables = append(purity.Variables, address)
			return true
		case *ssa.FreeVar:
			purity.Captured = append(purity.Captured, slices.Index(i.Parent().FreeVars, variable))
			return true
		}
	}
	return false
}
