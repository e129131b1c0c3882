package opt

import (
	"slices"

	"metrolab/kernel/eval/jit/lir"
)

// A branch becomes a Select if its arms have at most maxSpeculated values together, and at most
// maxSelected values differ after it. A branch that is mispredicted costs about twenty instructions.
const (
	maxSpeculated = 3
	maxSelected   = 2
)

// convertBranches computes both arms of short branches, and selects. It reports whether there were any.
func convertBranches(f *lir.Func) (found bool) {
	for _, b := range slices.Backward(f.Blocks) {
		found = b.End().Op == lir.If && convertBranch(f, b) || found
	}
	return found
}

func convertBranch(f *lir.Func, b *lir.Block) bool {
	var joins, lasts [2]*lir.Block // of each arm: where it leads, and from which block
	var work []*lir.Value
	for k, arm := range b.Succs {
		if joins[k], lasts[k] = arm, b; len(arm.Preds) == 1 && len(arm.Succs) == 1 && !arm.Cold {
			joins[k], lasts[k], work = arm.Succs[0], arm, append(work, arm.Values[:len(arm.Values)-1]...)
		}
	}
	isDear := func(v *lir.Value) bool {
		return !canSpeculate(v) || v.Op == lir.Div || v.Op == lir.Sqrt || v.Type.IsVector()
	}
	join, test := joins[0], b.End().Test()
	if join != joins[1] || join.Rank <= b.Rank || len(work) > maxSpeculated || slices.ContainsFunc(work, isDear) {
		return false
	}
	yes, no, differing := join.Incoming(lasts[0]), join.Incoming(lasts[1]), 0
	for i, x := range yes {
		if x == no[i] {
			continue
		}
		// The flags that choose between integers cannot choose between floats.
		if differing++; differing > maxSelected || !x.Type.IsInteger() && x.Type != test.X.Type {
			return false
		}
	}

	b.Values, b.Succs = b.Values[:len(b.Values)-1], nil
	builder := f.At(b)
	for _, v := range work {
		builder.Append(v)
	}
	for i := range yes {
		if yes[i] != no[i] {
			yes[i] = builder.Select(test, yes[i], no[i])
		}
	}
	for _, last := range lasts {
		if join.RemovePred(last); last != b {
			last.Succs = nil
		}
	}
	builder.Jump(join, yes...)
	return true
}
