package opt

import (
	"metrolab/kernel/eval/jit/lir"
)

// A counter is the variable that ends a loop. It begins at start and changes by step. Each
// round, the loop goes on only if phi+ahead has not reached the limit, or not passed it if inclusive.
type counter struct {
	phi, start, limit *lir.Value
	step, ahead       int64
	inclusive         bool
	exit              *lir.Block // ends with that test
}

// maxStep bounds the step of a counter, so that small multiples of it do not overflow.
const maxStep = 1 << 20

// counterAt returns the counter of the loop whose header is b, if it is one and has one.
func counterAt(b *lir.Block) (counter, bool) {
	l := b.Loop
	if l == nil || l.Header != b || len(b.Preds) != 2 || l.Contains(l.Preheader()) || !l.Contains(l.Latch()) {
		return counter{}, false
	}
	for exit := l.Latch(); l.Contains(exit); exit = exit.Idom {
		if exit.Loop != l || len(exit.Succs) != 2 || l.Contains(exit.Succs[0]) == l.Contains(exit.Succs[1]) {
			continue
		}
		stay := exit.Towards(staying(l, exit))
		if stay.X.Type != lir.Int {
			continue
		}
		stay = stay.Positive()
		for _, upwards := range []bool{true, false} {
			x, limit := stay.X.Resolved(), stay.Y.Resolved()
			if !upwards {
				x, limit = limit, x
			}
			phi, ahead := x.PlusConst()
			step := stepOf(l, phi)
			if (stay.Cond == lir.Lt || stay.Cond == lir.Le) && step != 0 && (step > 0) == upwards && !l.Contains(limit.Block) && (ahead == 0 || ahead == step) {
				return counter{phi, phi.Args[0].Resolved(), limit, step, ahead, stay.Cond == lir.Le, exit}, true
			}
		}
	}
	return counter{}, false
}

// staying returns the successor of a block that is in the loop.
func staying(l *lir.Loop, b *lir.Block) *lir.Block {
	if l.Contains(b.Succs[0]) {
		return b.Succs[0]
	}
	return b.Succs[1]
}

// stepOf returns the constant that each round of a loop adds to one of its phis, or 0.
func stepOf(l *lir.Loop, phi *lir.Value) int64 {
	if phi.Op != lir.Phi || phi.Block != l.Header || phi.Resolved() != phi {
		return 0
	}
	if x, step := phi.Args[1].Resolved().PlusConst(); x == phi && -maxStep <= step && step <= maxStep {
		return step
	}
	return 0
}

// visits returns how often the header runs, if that is a constant and at most the given number.
func (c counter) visits(most int) (n int, ok bool) {
	if c.start.Op != lir.Const || c.limit.Op != lir.Const {
		return 0, false
	}
	for x := c.start.Int + c.ahead; n < most; x += c.step {
		if n++; x == c.limit.Int && !c.inclusive || x != c.limit.Int && (x > c.limit.Int) == (c.step > 0) {
			return n, true
		}
	}
	return 0, false
}

// values returns the range of the counter.
func (c counter) values() lir.Range {
	start, limit, step := c.start.Range, c.limit.Range, lir.Range{Lo: c.step, Hi: c.step}
	// No loop runs 2^60 rounds: at one a nanosecond, that would take 36 years.
	reach := lir.Any
	if c.step == 1 || c.step == -1 {
		reach = start.Plus(lir.Range{Lo: min(0, c.step<<60), Hi: max(0, c.step<<60)})
	}
	// The last value is one step past the limit at most, unless a step can overflow.
	passed := lir.Range{Lo: start.Lo, Hi: max(start.Hi, limit.Hi)}
	if c.step < 0 {
		passed = lir.Range{Lo: min(start.Lo, limit.Lo), Hi: start.Hi}
	}
	if next := passed.Plus(step); next != lir.Any {
		all := passed.Union(next)
		return lir.Range{Lo: max(all.Lo, reach.Lo), Hi: min(all.Hi, reach.Hi)}
	}
	return reach
}

// boundPhis gives ranges to the phis of a block whose dominators have theirs.
func boundPhis(b *lir.Block) {
	for _, phi := range b.Phis {
		all := phi.Args[0].Range
		for _, x := range phi.Args[1:] {
			all = all.Union(x.Range)
		}
		phi.Range = phi.Range.Within(all)
	}
	if c, ok := counterAt(b); ok {
		c.phi.Range = c.phi.Range.Within(c.values())
	}
}
