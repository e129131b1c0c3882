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

// Hidden reports whether the notebook made the name up.
func Hidden(name string) bool { return strings.HasPrefix(name, HiddenPrefix) }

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
