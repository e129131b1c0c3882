package vector

import (
	"slices"

	"metrolab/kernel/eval/jit/lir"
)

// A Loop is a loop from [lir.Func.Loops] with a counter that goes up.
type Loop struct {
	*lir.Loop
	// Steps holds the phis of the header to which each round adds a constant.
	Steps map[*lir.Value]int64
	// Exit ends with the test that Counter+Ahead is below the Limit, or at most that.
	Exit           *lir.Block
	Counter, Limit *lir.Value
	Ahead          int64
}

// A plan says how each part of a loop's body is treated.
type plan struct {
	Loop
	// body holds the blocks on its usual paths. An edge to any other gives up.
	body   []*lir.Block
	inBody map[*lir.Block]bool

	varying map[*lir.Value]bool
	// regions holds, for a branch whose arms are both computed, their blocks and then the one where they join.
	regions map[*lir.Block][]*lir.Block
	// head gives, for a block in such an arm, the outermost branch.
	head map[*lir.Block]*lir.Block

	sums   []*accumulator
	serial map[*lir.Value]*accumulator // the values that depend on one
	loads  []*lir.Value
	stores []*lir.Value // but for those of accumulators
}

// newPlan returns nil for a loop that cannot be vectorised.
func newPlan(l Loop) *plan {
	p := &plan{Loop: l, inBody: map[*lir.Block]bool{l.Header: true}, varying: map[*lir.Value]bool{}, serial: map[*lir.Value]*accumulator{}}
	for _, b := range l.Blocks {
		if !p.inBody[b] {
			continue
		}
		p.body = append(p.body, b)
		for _, succ := range b.Succs {
			if l.Contains(succ) && !succ.Seldom {
				if p.inBody[succ] = true; succ.Rank <= b.Rank && !succ.Dominates(b) {
					return nil // a cycle with several entries
				}
			}
		}
	}
	if !p.inBody[l.Latch()] || !p.findAccumulators() {
		return nil
	}
	for p.findVarying() {
	}
	for v := range lir.Values(p.body) {
		if !p.admit(v) {
			return nil
		}
	}
	if slices.ContainsFunc(p.sums, p.storeMayAlias) {
		return nil
	}
	return p
}

// succs returns the successors of a block that are in the body.
func (p *plan) succs(b *lir.Block) []*lir.Block {
	return slices.DeleteFunc(slices.Clone(b.Succs), func(succ *lir.Block) bool { return !p.inBody[succ] })
}

func (p *plan) anyVaries(values []*lir.Value) bool {
	return slices.ContainsFunc(values, func(v *lir.Value) bool { return p.varying[v] })
}

// findVarying makes one pass, and reports whether it has found more.
func (p *plan) findVarying() bool {
	before := len(p.varying)
	p.regions, p.head = map[*lir.Block][]*lir.Block{}, map[*lir.Block]*lir.Block{}
	for _, phi := range p.Header.Phis {
		p.varying[phi] = true
	}
	for _, b := range p.body {
		for v := range lir.Values([]*lir.Block{b}) {
			if p.anyVaries(v.Args) {
				p.varying[v] = true
			}
		}
		if len(p.succs(b)) < 2 || !p.varying[b.End()] || p.head[b] != nil {
			continue
		}
		if region := p.regionOf(b); region != nil {
			p.regions[b] = region
			for i, member := range region {
				if i < len(region)-1 {
					p.head[member] = b
				}
				for _, phi := range member.Phis {
					p.varying[phi] = true
				}
			}
		}
	}
	return len(p.varying) > before
}

// regionOf returns the arms of a branch and their join, or nil if they hold a loop or can be entered otherwise.
func (p *plan) regionOf(branch *lir.Block) (region []*lir.Block) {
	for frontier := p.succs(branch); len(frontier) > 0; {
		slices.SortFunc(frontier, func(b, c *lir.Block) int { return b.Rank - c.Rank })
		frontier = slices.Compact(frontier)
		b := frontier[0]
		if region = append(region, b); b.Loop != branch.Loop || b == b.Loop.Header {
			return nil
		} else if len(frontier) == 1 {
			return region
		} else if !branch.Dominates(b) {
			return nil
		}
		frontier = append(frontier[1:], p.succs(b)...)
	}
	return nil
}

// always reports whether a block runs once in each round, and under no mask.
func (p *plan) always(b *lir.Block) bool {
	return b.Loop == p.Loop.Loop && b.Dominates(p.Latch()) && p.head[b] == nil
}

// admit reports whether a value can be part of the new body, and lists the loads and the stores.
func (p *plan) admit(v *lir.Value) bool {
	switch b := v.Block; v.Op {
	case lir.Call, lir.New:
		return false
	case lir.Load:
		p.loads = append(p.loads, v)
		return v.Class != lir.Volatile && (v.Class != lir.Flag || p.varying[v])
	case lir.Store:
		if p.serial[v] != nil {
			return !p.anyVaries(v.Args[:2])
		}
		p.stores = append(p.stores, v)
		return p.always(b) && v.Args[2].Type != lir.Ptr && v.Class != lir.Volatile
	case lir.If:
		// A varying branch around or out of an inner loop needs all lanes to agree. They
		// are likely to on the lengths of the rows of a table, and on little else.
		isLength := func(x *lir.Value) bool { return !p.varying[x] || x.Op == lir.Load && x.Range.Lo == 0 }
		return len(p.succs(b)) < 2 || !p.varying[v] || p.regions[b] != nil || p.head[b] != nil || isLength(v.Args[0]) && isLength(v.Args[1])
	}
	return !v.Type.IsVector()
}
