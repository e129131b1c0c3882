package opt

import (
	"slices"

	"metrolab/kernel/eval/jit/lir"
)

// threadBranches removes each block that only gathers a bool and branches on it, as a && b
// leaves one. Its predecessors branch themselves. It reports whether there were any.
func threadBranches(f *lir.Func) (found bool) {
	uses := f.Uses()
	for _, b := range slices.Backward(f.Blocks) {
		if len(b.Phis) != 1 || len(b.Values) != 1 || b.End().Op != lir.If || len(uses[b.Phis[0].ID]) != 1 {
			continue
		}
		phi, test := b.Phis[0], b.End().Test()
		jumpsForward := func(pred *lir.Block) bool { return pred.Rank < b.Rank && pred.End().Op == lir.Jump }
		isBool := func(x *lir.Value) bool { return x.Op == lir.Const || x.Op == lir.Set || x.Op == lir.Phi }
		if test.X != phi || test.Y.Op != lir.Const || !all(b.Preds, jumpsForward) || !all(phi.Args, isBool) || phi.Type != lir.Int {
			continue
		}
		yes, no := f.Funnel(b.Succs[0], b), f.Funnel(b.Succs[1], b)
		for _, funnel := range []*lir.Block{yes, no} {
			for _, passed := range funnel.Phis {
				passed.Replace(passed.Args[0])
			}
			funnel.Phis, funnel.Preds = nil, nil
		}
		for k, pred := range b.Preds {
			builder := f.At(pred)
			builder.Site, pred.Values, pred.Succs = b.End().Site, pred.Values[:len(pred.Values)-1], nil
			builder.If(lir.Test{Cond: test.Cond, X: phi.Args[k], Y: test.Y}, yes, no)
		}
		b.Succs, found = nil, true
	}
	return found
}

func all[T any](list []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(list, func(x T) bool { return !holds(x) })
}
