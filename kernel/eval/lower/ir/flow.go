package ir

import (
	"slices"

	"golang.org/x/tools/go/ssa"
)

// Parameters returns the parameters of a function, followed by its captured variables.
func Parameters(fn *ssa.Function) (all []ssa.Value) {
	for _, v := range fn.Params {
		all = append(all, v)
	}
	for _, v := range fn.FreeVars {
		all = append(all, v)
	}
	return all
}

// RecoveredResults finds the variables that a function returns after a recovery, and
// maps the address of each to the number of its result.
func RecoveredResults(fn *ssa.Function) map[ssa.Value]int {
	if fn.Recover == nil {
		return nil
	}
	variables := map[ssa.Value]int{}
	for i, result := range fn.Recover.Instrs[len(fn.Recover.Instrs)-1].(*ssa.Return).Results {
		if load, ok := result.(*ssa.UnOp); ok {
			variables[load.X] = i
		}
	}
	return variables
}

// Edge returns the phi nodes of a block's k-th successor with their new values.
func Edge(from *ssa.BasicBlock, k int) (phis []*ssa.Phi, sources []ssa.Value) {
	to := from.Succs[k]
	pred := slices.Index(to.Preds, from)
	for _, instr := range to.Instrs {
		if phi, ok := instr.(*ssa.Phi); ok && phi.Edges[pred] != phi {
			phis, sources = append(phis, phi), append(sources, phi.Edges[pred])
		}
	}
	return phis, sources
}

// Overwritten reports whether a source must be saved before the earlier phi
// nodes of its edge are assigned. Their assignments are simultaneous.
func Overwritten(source ssa.Value, earlier []*ssa.Phi) bool {
	phi, ok := source.(*ssa.Phi)
	return ok && slices.Contains(earlier, phi)
}

// HasLoop reports whether a function has a cycle.
func HasLoop(fn *ssa.Function) bool { return LoopFollows(fn.Blocks[0].Instrs[0], nil) }

// LoopFollows reports whether a cycle can be reached after an instruction, other than through a call for
// which ends holds. That may be nil.
func LoopFollows(instr ssa.Instruction, ends func(*ssa.Call) bool) bool {
	isEnd := func(instr ssa.Instruction) bool {
		call, ok := instr.(*ssa.Call)
		return ok && ends != nil && ends(call)
	}
	open := map[*ssa.BasicBlock]bool{} // A depth-first search meets an open block only on a cycle.
	var leadsToCycle func(*ssa.BasicBlock) bool
	leadsToCycle = func(b *ssa.BasicBlock) bool {
		if isOpen, seen := open[b]; seen {
			return isOpen
		}
		open[b] = true
		defer func() { open[b] = false }()
		return !slices.ContainsFunc(b.Instrs, isEnd) && slices.ContainsFunc(b.Succs, leadsToCycle)
	}
	b := instr.Block()
	return !slices.ContainsFunc(b.Instrs[slices.Index(b.Instrs, instr)+1:], isEnd) && slices.ContainsFunc(b.Succs, leadsToCycle)
}

// Backward reports whether an edge must poll for an interrupt. The indices of blocks
// cannot rise all the way round a cycle, so every loop has such an edge.
func Backward(from, to *ssa.BasicBlock) bool { return to.Index <= from.Index }
