// Package effects finds the functions that change nothing outside their own call, which
// samplers may therefore call from several goroutines at once.
//
// The analysis is conservative, and looks at one function. It may read any memory, panic
// or loop for ever, but may write only to what the call itself has allocated. What it
// calls in cells can be redefined or reassigned later, so those callees are only listed,
// and [machine.Thread.IsPure] follows them when the answer is needed.
package effects

import (
	"go/token"
	"reflect"
	"slices"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/lower/ir"
	"metrolab/kernel/eval/machine"
)

// A Resolver finds what a function's names stand for at run time.
type Resolver interface {
	// Func returns a function that has source.
	Func(*ssa.Function) *machine.Func
	// Address returns the address of a variable of a package.
	Address(*ssa.Global) reflect.Value
}

// purePackages hold only functions with no side effects.
var purePackages = []string{"math", "math/bits", "math/cmplx", "gonum.org/v1/gonum/mathext"}

var pureBuiltins = []string{"len", "cap", "min", "max", "real", "imag", "complex", "ssa:wrapnilchk"}

// Purity returns the conditions on which fn has no side effects, or nil if it may have some.
func Purity(fn *ssa.Function, r Resolver) *machine.Purity {
	purity := new(machine.Purity)
	for _, b := range fn.Blocks {
		for _, instr := range b.Instrs {
			if !isPure(instr, r, purity) {
				return nil
			}
		}
	}
	return purity
}

// isPure judges one instruction, and adds to purity what the verdict depends on. One
// that is not listed counts as impure, even one such as MakeMap that writes nothing.
func isPure(instr ssa.Instruction, r Resolver, purity *machine.Purity) bool {
	switch i := instr.(type) {
	case *ssa.Store:
		return ownMemory(i.Addr)
	case *ssa.Call:
		return isPureCall(i, r, purity)
	case *ssa.UnOp:
		return i.Op != token.ARROW
	case *ssa.BinOp, *ssa.Convert, *ssa.ChangeType, *ssa.MakeInterface, *ssa.SliceToArrayPointer,
		*ssa.Alloc, *ssa.MakeSlice, *ssa.Slice, *ssa.Field, *ssa.FieldAddr, *ssa.Index, *ssa.IndexAddr,
		*ssa.Lookup, *ssa.Range, *ssa.Next,
		*ssa.Phi, *ssa.Extract, *ssa.Jump, *ssa.If, *ssa.Return, *ssa.Panic, *ssa.DebugRef:
		return true
	}
	return false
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

func isPureCall(i *ssa.Call, r Resolver, purity *machine.Purity) bool {
	switch callee := i.Call.Value.(type) {
	case *ssa.Builtin:
		return slices.Contains(pureBuiltins, callee.Name()) || callee.Name() == "copy" && ownMemory(i.Call.Args[0])
	case *ssa.Function:
		if !ir.HasSource(callee) {
			return slices.Contains(purePackages, callee.Object().Pkg().Path())
		}
		purity.Callees = append(purity.Callees, r.Func(callee))
		return true
	case *ssa.UnOp: // a func value that is loaded from a variable
		if i.Call.IsInvoke() || callee.Op != token.MUL {
			return false
		}
		switch variable := callee.X.(type) {
		case *ssa.Global:
			purity.Variables = append(purity.Variables, r.Address(variable))
			return true
		case *ssa.FreeVar:
			purity.Captured = append(purity.Captured, slices.Index(i.Parent().FreeVars, variable))
			return true
		}
	}
	return false
}
