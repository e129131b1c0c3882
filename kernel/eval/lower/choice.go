package lower

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/lower/ir"
)

// A Policy says when a function moves from yaegi to machine code. Results are the same under each.
type Policy int

// The policies. The last two are for tests.
const (
	// WhenHot moves a function that loops or is very long at once, and any other after machine.HotCalls calls.
	WhenHot Policy = iota
	Never
	AtOnce
)

// longBlock is the number of instructions, as of a table of pasted data, from
// which yaegi would take far more time and memory to compile a function. The
// figure is an empirical choice.
const longBlock = 2000

// isEager reports whether one call of a function may take long in yaegi.
func isEager(fn *ssa.Function) bool {
	return ir.HasLoop(fn) || slices.ContainsFunc(fn.Blocks, func(b *ssa.BasicBlock) bool { return len(b.Instrs) > longBlock })
}
