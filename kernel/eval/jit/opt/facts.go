package opt

import (
	"slices"

	"metrolab/kernel/eval/jit/lir"
)

// facts holds the comparisons of integers that branches have made, by their first operand
// without its constant term.
type facts map[*lir.Value][]fact

// A fact holds in the blocks that its own dominates.
type fact struct {
	lir.Test
	block *lir.Block
}

func (fs facts) add(t lir.Test, b *lir.Block) {
	const kept = 16 // so that a long switch takes linear time
	if t.X.Type.IsInteger() {
		t = t.Positive()
		x, _ := t.X.PlusConst()
		fs[x] = append(fs[x][max(0, len(fs[x])-kept):], fact{t, b})
	}
}

// enter notes what holds because b has been reached.
func (fs facts) enter(b *lir.Block) {
	if fs == nil {
		return
	}
	if len(b.Preds) == 1 && b.Preds[0].End().Op == lir.If {
		fs.add(b.Preds[0].Towards(b), b)
	}
	// A loop that tests the next value of its counter has tested the present one, if it tested the first.
	if c, ok := counterAt(b); ok && c.step > 0 && c.ahead == c.step && !c.inclusive {
		first := lir.Test{Cond: lir.Lt, X: c.start, Y: c.limit}
		holds, known := first.Decide()
		if !known {
			holds, known = fs.decide(first, b)
		}
		if holds && known {
			fs.add(lir.Test{Cond: lir.Lt, X: c.phi, Y: c.limit}, b)
		}
	}
}

// decide returns the outcome of a test in a block, if the facts give it.
func (fs facts) decide(t lir.Test, b *lir.Block) (holds, known bool) {
	if !t.X.Type.IsInteger() {
		return false, false
	}
	follows := func(t lir.Test) bool {
		t = t.Positive()
		x, _ := t.X.PlusConst()
		return slices.ContainsFunc(fs[x], func(f fact) bool { return f.block.Dominates(b) && implies(f.Test, t) })
	}
	holds = follows(t)
	return holds, holds || follows(t.Not())
}

// implies reports whether t follows from a fact whose first operand differs from that of t at most by a constant.
func implies(fact, t lir.Test) bool {
	if fact == t {
		return true
	}
	if fact.Cond != lir.Lt || t.Cond != lir.LtU || t.X.Range.Lo < 0 || fact.X.Range.Lo < 0 {
		return false
	}
	// With x = fact.X, the fact is 0 ≤ x < y + d, and the test is 0 ≤ x + c < t.Y.
	const small = 1 << 32
	_, cTest := t.X.PlusConst()
	_, cFact := fact.X.PlusConst()
	y, d := fact.Y.PlusConst()
	if max(cTest, -cTest, cFact, -cFact, d, -d) > small || min(cTest, cFact, d) < -small {
		return false
	}
	c := cTest - cFact
	hasMargin := y == t.Y && y.Range.Lo >= 0 && c+d <= 0 && d <= 0 // as i < n-1 gives i+1 < n
	sameLimit := fact.Y == t.Y && c <= 0                           // as i < n gives i-1 < n
	byRanges := fact.Y.Range.Hi < small && fact.Y.Range.Lo > -small && fact.Y.Range.Hi+c <= t.Y.Range.Lo
	return hasMargin || sameLimit || byRanges
}
