package lir

import (
	"cmp"
	"math"
	"slices"
)

// analysis holds what [Func.Analyse] has found about a block.
type analysis struct {
	// Rank is its index in Blocks. Every cycle has an edge to a rank that is not higher.
	Rank int
	Idom *Block // its immediate dominator, or nil
	Loop *Loop  // the innermost that holds it, or nil
	// Seldom is set if it is reached only through cold blocks.
	Seldom bool

	first, last int // its number in a preorder of the dominator tree, and the last one beneath it
}

// Dominates reports whether every path to c passes through b.
func (b *Block) Dominates(c *Block) bool { return b.first <= c.first && c.first <= b.last }

// Weight estimates how often the block runs: eight times for each loop around it.
func (b *Block) Weight() float64 {
	const deepest, seldom = 8, 1.0 / 256
	w := math.Pow(8, float64(min(b.Loop.Depth(), deepest)))
	if b.Seldom {
		return w * seldom
	}
	return w
}

// A Loop is a natural loop: the blocks that can reach an edge back to a header that dominates them.
type Loop struct {
	Header *Block
	// Blocks begins with the header, and includes those of the inner loops.
	Blocks []*Block
	Parent *Loop
	Inner  []*Loop
}

// Depth counts the loops from l outwards. It is 0 for nil.
func (l *Loop) Depth() (n int) {
	for ; l != nil; l = l.Parent {
		n++
	}
	return n
}

// Contains reports whether a block, which may be nil, is in the loop.
func (l *Loop) Contains(b *Block) bool {
	if b == nil {
		return false
	}
	for inner := b.Loop; inner != nil; inner = inner.Parent {
		if inner == l {
			return true
		}
	}
	return false
}

// Analyse drops the blocks that cannot be reached, and sorts the others: each comes after its
// predecessors, but for edges that close a cycle, and those of a loop are together. It
// returns the loops, each after those inside it.
func (f *Func) Analyse() []*Loop {
	f.sortBlocks()
	f.findDominators()
	loops := f.findLoops()
	f.groupLoops()
	for _, b := range f.Blocks {
		isHot := func(pred *Block) bool { return pred.Rank < b.Rank && !pred.Seldom }
		b.Seldom = b.Cold || b.End().Op == Trap || b.Rank > 0 && !slices.ContainsFunc(b.Preds, isHot)
	}
	return loops
}

// sortBlocks puts the blocks in reverse postorder.
func (f *Func) sortBlocks() {
	seen := make([]bool, f.numBlocks)
	var order []*Block
	var visit func(*Block)
	visit = func(b *Block) {
		seen[b.ID] = true
		for _, succ := range slices.Backward(b.Succs) {
			if !seen[succ.ID] {
				visit(succ)
			}
		}
		order = append(order, b)
	}
	visit(f.Blocks[0])
	for _, b := range f.Blocks {
		for _, succ := range b.Succs {
			if !seen[b.ID] && seen[succ.ID] {
				succ.RemovePred(b)
			}
		}
	}
	slices.Reverse(order)
	for i, b := range order {
		b.analysis = analysis{Rank: i}
	}
	f.Blocks = order
}

// findDominators is the iteration of Cooper, Harvey and Kennedy, "A simple, fast dominance algorithm" (2001).
func (f *Func) findDominators() {
	for changed := true; changed; {
		changed = false
		for _, b := range f.Blocks[1:] {
			var idom *Block
			for _, pred := range slices.Backward(b.Preds) { // From the last case of a long switch, each step up is short.
				if pred.Idom != nil || pred.Rank == 0 {
					idom = commonDominator(cmp.Or(idom, pred), pred)
				}
			}
			changed, b.Idom = changed || b.Idom != idom, idom
		}
	}
	sizes := make([]int, len(f.Blocks))
	for _, b := range slices.Backward(f.Blocks) {
		if sizes[b.Rank]++; b.Idom != nil {
			sizes[b.Idom.Rank] += sizes[b.Rank]
		}
	}
	for _, b := range f.Blocks[1:] { // Each takes the next free span of its dominator's.
		b.first = b.Idom.last + 1
		b.last, b.Idom.last = b.first, b.Idom.last+sizes[b.Rank]
	}
}

func commonDominator(a, b *Block) *Block {
	for a != b {
		if a.Rank > b.Rank {
			a = a.Idom
		} else {
			b = b.Idom
		}
	}
	return a
}

func (f *Func) findLoops() (loops []*Loop) {
	for _, header := range slices.Backward(f.Blocks) {
		work := slices.DeleteFunc(slices.Clone(header.Preds), func(pred *Block) bool { return !header.Dominates(pred) })
		if len(work) == 0 {
			continue
		}
		l := &Loop{Header: header}
		loops, header.Loop = append(loops, l), l
		for len(work) > 0 {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			if b.Loop == nil {
				b.Loop, work = l, append(work, b.Preds...)
				continue
			}
			inner := b.Loop
			for inner.Parent != nil {
				inner = inner.Parent
			}
			if inner != l {
				inner.Parent, l.Inner, work = l, append(l.Inner, inner), append(work, inner.Header.Preds...)
			}
		}
	}
	return loops
}

// groupLoops moves the blocks of each loop up to its header, and lists them.
func (f *Func) groupLoops() {
	members := map[*Loop][]*Block{} // its own blocks, and the headers of the loops just inside it
	for _, b := range f.Blocks {
		l := b.Loop
		if l != nil && l.Header == b {
			l = l.Parent
		}
		members[l] = append(members[l], b)
	}
	order := make([]*Block, 0, len(f.Blocks))
	var place func(*Loop)
	place = func(l *Loop) {
		for _, b := range members[l] {
			b.Rank, order = len(order), append(order, b)
			if b.Loop != l {
				place(b.Loop)
				b.Loop.Blocks = slices.Clip(order[b.Rank:])
			}
		}
	}
	place(nil)
	f.Blocks = slices.Clip(order)
}

// Loops is [Func.Analyse], after which each header has two predecessors that only jump to it:
// its preheader, and then its latch.
func (f *Func) Loops() []*Loop {
	loops, changed := f.Analyse(), false
	for _, l := range loops {
		h := l.Header
		if len(h.Preds) == 2 && !l.Contains(h.Preds[0]) && l.Contains(h.Preds[1]) && len(h.Preds[0].Succs)+len(h.Preds[1].Succs) == 2 {
			continue
		}
		outside := slices.DeleteFunc(slices.Clone(h.Preds), l.Contains)
		inside := slices.DeleteFunc(slices.Clone(h.Preds), func(b *Block) bool { return !l.Contains(b) })
		for _, preds := range [][]*Block{outside, inside} {
			funnel := f.Funnel(h, preds...)
			if len(preds) == 1 {
				for i, phi := range funnel.Phis {
					h.Phis[i].Args[len(h.Preds)-1] = phi.Args[0]
				}
				funnel.Phis = nil
			}
		}
		changed = true
	}
	if changed {
		return f.Analyse()
	}
	return loops
}

// Preheader returns the block that enters a loop from [Func.Loops].
func (l *Loop) Preheader() *Block { return l.Header.Preds[0] }

// Latch returns the block that repeats a loop from [Func.Loops].
func (l *Loop) Latch() *Block { return l.Header.Preds[1] }

// SplitEdges gives each edge from an If to a phi a block of its own, and analyses the function.
func (f *Func) SplitEdges() {
	for _, b := range slices.Clone(f.Blocks) {
		for _, succ := range slices.Clone(b.Succs) {
			if len(b.Succs) > 1 && len(succ.Phis) > 0 {
				edge, args := f.NewBlock(), succ.Incoming(b)
				Redirect(b, succ, edge)
				f.At(edge).Jump(succ, args...)
			}
		}
	}
	f.Analyse()
}
