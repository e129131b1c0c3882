package ir

import (
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"
)

// CellPath is the package path of everything that cells declare.
const CellPath = "main"

// CellSpan is the room that each cell has among positions. A cell begins at a
// multiple of it, so a position modulo CellSpan is the same in every run.
const CellSpan = 1 << 24

// HiddenPrefix begins the names that the notebook makes up. No identifier can.
const HiddenPrefix = "·"

// CommitHook names the hidden function that the statements of a cell call between two of
// them. Only during that call can they change what a name means.
const CommitHook = HiddenPrefix + "commit"

// Hidden reports whether the notebook made the name up.
func Hidden(name string) bool { return strings.HasPrefix(name, HiddenPrefix) }

// IsCommit reports whether a call is one of the CommitHook.
func IsCommit(call *ssa.Call) bool {
	callee := call.Call.StaticCallee()
	return callee != nil && callee.Name() == CommitHook
}

// StatementsName begins the name of a hidden function that holds statements of a cell.
const StatementsName = HiddenPrefix + "cell"

// IsStatements reports whether fn holds the statements of a cell. It is called once, by no other function.
func IsStatements(fn *ssa.Function) bool {
	return fn.Parent() == nil && strings.HasPrefix(fn.Name(), StatementsName)
}

// HasSource reports whether fn is lowered from source, in this cell or another, and
// so is not compiled code.
func HasSource(fn *ssa.Function) bool {
	return fn.Blocks != nil || fn.Object().Pkg().Path() == CellPath
}

// IsWrapper reports whether go/ssa made the function up to forward to a method.
func IsWrapper(fn *ssa.Function) bool { return fn.Syntax() == nil && fn.Object() != nil }

// DisplayName names a function for a traceback. It returns "" for the statements of a cell.
func DisplayName(fn *ssa.Function) string {
	if parent := fn.Parent(); parent != nil {
		for parent.Parent() != nil {
			parent = parent.Parent()
		}
		if name := DisplayName(parent); name != "" {
			return "a function inside " + name
		}
		return "a function literal"
	}
	if fn.Object() == nil || Hidden(fn.Object().Name()) {
		return ""
	}
	if receiver := fn.Signature.Recv(); receiver != nil {
		return Receiver(fn.Signature).Obj().Name() + "." + fn.Object().Name()
	}
	return fn.Object().Name()
}

// Receiver returns the named type on which a concrete method is declared.
func Receiver(method *types.Signature) *types.Named {
	t := types.Unalias(method.Recv().Type())
	if pointer, ok := t.(*types.Pointer); ok {
		t = types.Unalias(pointer.Elem())
	}
	named, _ := t.(*types.Named)
	return named
}
