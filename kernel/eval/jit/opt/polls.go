package opt

import (
	"slices"

	"metrolab/kernel/eval/jit/lir"
)

// pollBudget is the number of instructions between two polls: some tens of microseconds. Go
// cannot preempt machine code, so a garbage collection waits that long for it.
const pollBudget = 1 << 18

// maxUnpolled is the number of rounds up to which an innermost loop needs no poll of its own.
const maxUnpolled = 64

// CallPoll emits a call of an [Options.Poll].
func CallPoll(b *lir.Builder, poll *lir.Value) {
	c := lir.InRegisters(lir.Reads, []lir.Type{lir.Ptr}, nil)
	c.Traced = true
	b.Call(c, poll, b.Arg(lir.ArgFrame))
}

// addPolls makes every cycle count down a budget, and call poll when that is spent.
func addPolls(f *lir.Func, poll *lir.Value) {
	f.Loops()
	budget := f.NewVariable(lir.Int)
	budget.Assign(f.Blocks[0], f.Int(pollBudget))
	var charges []*lir.Value
	for _, to := range slices.Clone(f.Blocks) {
		for _, from := range slices.Clone(to.Preds) {
			if from.Rank < to.Rank || isShort(to) {
				continue
			}
			edge := f.Funnel(to, from)
			rest := f.Split(edge, 0)
			b := f.At(edge)
			b.Site = to.End().Site
			// The budget is not known until all charges are in place, so a stand-in is charged.
			before := b.Emit(lir.Value{Op: lir.Param, Type: lir.Int})
			left := b.Op(lir.Sub, before, b.Int(int64(roundCost(from, to))))
			left = b.Unless([]lir.Test{{Cond: lir.Le, X: b.Int(0), Y: left}}, []*lir.Value{left}, func() []*lir.Value {
				CallPoll(b, poll)
				return []*lir.Value{b.Int(pollBudget)}
			})[0]
			b.Jump(rest)
			budget.Assign(rest, left)
			charges = append(charges, before)
		}
	}
	for _, before := range charges {
		before.Replace(budget.AtStart(before.Block))
	}
}

// isShort reports whether b heads an innermost loop with few rounds.
func isShort(b *lir.Block) bool {
	c, ok := counterAt(b)
	if ok && len(b.Loop.Inner) == 0 {
		_, ok = c.visits(maxUnpolled)
		return ok
	}
	return false
}

// roundCost estimates the instructions of a round that ends with an edge, but for inner loops that poll.
func roundCost(from, to *lir.Block) int {
	const unknown = 100 // for a cycle with several entries
	l := to.Loop
	if l == nil || l.Header != to || !l.Contains(from) {
		return unknown
	}
	n := cost(l.Blocks)
	for _, inner := range l.Inner {
		if isShort(inner.Header) {
			n += maxUnpolled * cost(inner.Blocks)
		}
	}
	return min(n, pollBudget/4)
}
