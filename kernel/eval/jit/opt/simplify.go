package opt

import (
	"slices"

	"metrolab/kernel/eval/jit/lir"
)

// Simplify folds constants and branches, computes each value once, and drops what is not needed.
func Simplify(f *lir.Func) { simplify(f, false) }

// simplify also drops the checks that a branch has made needless, if withFacts is set. The
// vectoriser runs both sides of a branch, so that must come after it.
func simplify(f *lir.Func, withFacts bool) {
	for again := true; again; {
		f.Loops()
		s := &simplifier{Func: f, known: map[valueKey][]*lir.Value{}, memory: make([]memory, f.NumBlocks())}
		for v := range lir.Values(f.Blocks) {
			s.loaded[v.Class] = s.loaded[v.Class] || v.Op == lir.Load
		}
		if withFacts {
			s.facts = facts{}
		}
		for _, b := range f.Blocks {
			if !s.block(b) {
				s.again = true
				break
			}
		}
		f.Analyse()
		again = removeTrivialPhis(f) || s.again
		mergeBlocks(f)
	}
	removeDead(f)
	f.Analyse()
}

type simplifier struct {
	*lir.Func
	known  map[valueKey][]*lir.Value
	memory []memory  // at the end of each block
	loaded [256]bool // the classes of which anything is loaded. A table of data has only stores.
	facts  facts     // nil if they are not wanted
	again  bool      // An edge has gone, so more blocks may dominate.
}

// A valueKey is equal for two pure values, or two checks, that do the same.
type valueKey struct {
	op      lir.Op
	t       lir.Type
	cond    lir.Cond
	access  lir.Access
	n       int64
	args    [lir.Lanes]*lir.Value
	formula *lir.Formula
}

// block simplifies b. It reports false if it cannot tell whether b is still reached.
func (s *simplifier) block(b *lir.Block) bool {
	if b.Rank > 0 && !slices.ContainsFunc(b.Preds, func(pred *lir.Block) bool { return pred.Rank < b.Rank }) {
		if slices.ContainsFunc(b.Preds, func(pred *lir.Block) bool { return !b.Dominates(pred) }) {
			return false
		}
		s.cutOff(b)
		return true
	}
	b.Phis = slices.DeleteFunc(b.Phis, replaceIfTrivial)
	boundPhis(b)
	m := memoryAtStart(b, s.memory)
	s.facts.enter(b)
	builder, values := s.At(b), b.Values
	builder.Known = func(v *lir.Value) *lir.Value { return s.find(v, &m) }
	b.Values = make([]*lir.Value, 0, len(values))
	b.Phis = slices.DeleteFunc(b.Phis, func(phi *lir.Value) bool { return s.sinkSum(builder, phi) })
	for _, v := range values {
		resolveArgs(v)
		if v.Op >= lir.Jump {
			builder.Append(v)
			s.branch(b)
		} else if folded := builder.Fold(v); folded != nil {
			v.Replace(folded)
			if folded == v && v.Op == lir.Check && alwaysFails(v) {
				builder.End(lir.Trap)
				s.cutOff(b)
				break
			}
		}
	}
	s.memory[b.ID] = m
	return true
}

// sinkSum replaces a phi whose arguments all add one constant to one value, as those of a counter
// do in a loop with a continue.
func (s *simplifier) sinkSum(b *lir.Builder, phi *lir.Value) bool {
	x, c := phi.Args[0].PlusConst()
	differs := func(arg *lir.Value) bool { y, d := arg.PlusConst(); return y != x || d != c }
	if x.Block == phi.Block || slices.ContainsFunc(phi.Args, differs) {
		return false
	}
	phi.Replace(b.Op(lir.Add, x, b.Int(c)))
	s.again = true
	return true
}

func alwaysFails(check *lir.Value) bool {
	holds, known := check.Test().Decide()
	return known && !holds
}

func (s *simplifier) cutOff(b *lir.Block) {
	for _, succ := range b.Succs {
		succ.RemovePred(b)
		s.again = true
	}
	b.Succs = nil
}

// find returns a value that makes v needless, or nil.
func (s *simplifier) find(v *lir.Value, m *memory) *lir.Value {
	if v.Op == lir.Store && !s.loaded[v.Class] {
		return nil
	}
	if !v.Op.IsPure() && v.Op != lir.Check {
		return m.apply(v)
	}
	key := valueKey{op: v.Op, t: v.Type, cond: v.Cond, access: v.Access, n: v.Int, formula: v.Formula}
	if v.Op == lir.Check {
		if holds, known := s.facts.decide(v.Test(), v.Block); holds && known {
			return v.Args[0]
		}
		copy(key.args[:], v.Args[:2])
	} else if copy(key.args[:], v.Args); v.Op.Commutes() && v.Args[0].ID > v.Args[1].ID {
		key.args[0], key.args[1] = v.Args[1], v.Args[0]
	}
	const searched = 8 // so that a long function takes linear time
	earlier := s.known[key]
	for _, w := range earlier[max(0, len(earlier)-searched):] {
		if w.Block.Dominates(v.Block) {
			return w
		}
	}
	s.known[key] = append(earlier, v)
	return nil
}

// branch turns an If whose outcome is known into a Jump.
func (s *simplifier) branch(b *lir.Block) {
	end := b.End()
	if end.Op != lir.If {
		return
	}
	end.SetTest(end.Test().Simplified())
	holds, known := end.Test().Decide()
	if !known {
		holds, known = s.facts.decide(end.Test(), b)
	}
	if known {
		keepOnly(b, holds)
		s.again = true
	}
}

// keepOnly turns the If of a block into a Jump to its first successor, or to its second.
func keepOnly(b *lir.Block, first bool) {
	kept, dropped := b.Succs[0], b.Succs[1]
	if !first {
		kept, dropped = dropped, kept
	}
	dropped.RemovePred(b)
	b.End().Op, b.End().Args, b.Succs, kept.Cold = lir.Jump, nil, []*lir.Block{kept}, false
}

func resolveArgs(v *lir.Value) {
	for i, x := range v.Args {
		v.Args[i] = x.Resolved()
	}
}

// replaceIfTrivial replaces a phi that can take only one value.
func replaceIfTrivial(phi *lir.Value) bool {
	resolveArgs(phi)
	var only *lir.Value
	for _, x := range phi.Args {
		if x != phi && x != only {
			if only != nil {
				return phi.Resolved() != phi
			}
			only = x
		}
	}
	phi.Replace(only)
	return true
}

// removeTrivialPhis reports whether there were any. It leaves all arguments resolved.
func removeTrivialPhis(f *lir.Func) (found bool) {
	for again := true; again; {
		again = false
		for _, b := range slices.Backward(f.Blocks) {
			before := len(b.Phis)
			b.Phis = slices.DeleteFunc(b.Phis, replaceIfTrivial)
			again = again || len(b.Phis) < before
		}
		found = found || again
	}
	for v := range lir.Values(f.Blocks) {
		resolveArgs(v)
	}
	return found
}

// mergeBlocks joins each block to its successor, where neither has another edge between them.
func mergeBlocks(f *lir.Func) {
	for _, b := range f.Blocks {
		for len(b.Succs) == 1 && len(b.Succs[0].Preds) == 1 {
			next := b.Succs[0]
			b.Values, b.Succs, b.Cold = b.Values[:len(b.Values)-1], nil, b.Cold || next.Cold
			for _, v := range next.Values {
				f.At(b).Append(v)
			}
			next.HandOver(b)
			next.Values = nil
		}
	}
}

// removeDead drops the values on which no effect depends.
func removeDead(f *lir.Func) {
	live := make([]bool, f.NumValues())
	var work []*lir.Value
	mark := func(v *lir.Value) {
		if !live[v.ID] {
			live[v.ID], work = true, append(work, v)
		}
	}
	for v := range lir.Values(f.Blocks) {
		if v.Op == lir.Store || v.Op == lir.Check || v.Op >= lir.Jump || v.Op == lir.Call && v.Callee.Effect != lir.Nothing {
			mark(v)
		}
	}
	for i := 0; i < len(work); i++ {
		for _, x := range work[i].Args {
			mark(x)
		}
	}
	isDead := func(v *lir.Value) bool { return !live[v.ID] }
	for _, b := range f.Blocks {
		b.Phis, b.Values = slices.DeleteFunc(b.Phis, isDead), slices.DeleteFunc(b.Values, isDead)
	}
}
