package lower

import (
	"slices"

	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/machine"
)

// parameters returns what the body of a function is given.
func parameters(fn *ssa.Function) (all []ssa.Value) {
	for _, v := range fn.Params {
		all = append(all, v)
	}
	for _, v := range fn.FreeVars {
		all = append(all, v)
	}
	return all
}

// recoveredResults finds the variables that a function returns after a recovery.
func recoveredResults(fn *ssa.Function) map[ssa.Value]int {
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

// saveResult tells the frame which variable holds result k.
func saveResult(k int, variable ssa.Value) step {
	return effect(func(fr *machine.Frame, args values) { fr.SetResult(k, args[0]) }, variable)
}

// edge returns the phi nodes of a block's k-th successor with their new values.
func edge(from *ssa.BasicBlock, k int) (phis []*ssa.Phi, sources []ssa.Value) {
	to := from.Succs[k]
	pred := slices.Index(to.Preds, from)
	for _, instr := range to.Instrs {
		if phi, ok := instr.(*ssa.Phi); ok && phi.Edges[pred] != phi {
			phis, sources = append(phis, phi), append(sources, phi.Edges[pred])
		}
	}
	return phis, sources
}

// overwritten reports whether a source must be saved before the earlier phi
// nodes of its edge are assigned. Their assignments are simultaneous.
func overwritten(source ssa.Value, earlier []*ssa.Phi) bool {
	phi, ok := source.(*ssa.Phi)
	return ok && slices.Contains(earlier, phi)
}

// backward picks an edge of every cycle, on which to poll.
func backward(from, to *ssa.BasicBlock) bool { return to.Index <= from.Index }
