package vector

import (
	"math"
	"slices"

	"metrolab/kernel/eval/jit/lir"
)

// The Int of an If may mark it.
const (
	// Entry marks the one that heads a new body.
	Entry = 1 + iota
	// Only marks the exit of a loop that is to run in its new body or not at all.
	Only
)

// A widener emits the new body of one loop.
type widener struct {
	*lir.Builder
	*plan
	header, giveUp *lir.Block
	blocks         map[*lir.Block]*lir.Block // the copy of each that is in no region
	forms          map[*lir.Value]form
	mask           *lir.Value      // the lanes that run the present block
	unguarded      [][2]*lir.Value // loads, each with a store that it has not been tested against

	// gain estimates the instructions that are saved in one round of the new body, and
	// weight how often the present block runs in that.
	gain, weight int
	usesFloats   bool
}

// innerRounds is the guess at the rounds of an inner loop.
const innerRounds = 8

// Widen adds the new body if it can, and if that seems to pay. The function must then be analysed again.
func Widen(f *lir.Func, l Loop) bool {
	p := newPlan(l)
	if p == nil {
		return false
	}
	w := &widener{Builder: f.At(f.NewBlock()), plan: p, giveUp: f.NewBlock(), blocks: map[*lir.Block]*lir.Block{}, forms: map[*lir.Value]form{}}
	w.header, w.Site = w.Block, l.Exit.End().Site
	w.begin()
	for _, b := range p.body {
		if p.head[b] == nil && !w.block(b) {
			return false
		}
	}
	if w.gain <= 0 || !w.usesFloats {
		return false
	}
	preheader := l.Preheader()
	lir.Redirect(preheader, l.Header, w.header, l.Header.Incoming(preheader)...)
	f.At(w.giveUp).Jump(l.Header, w.header.Phis[:len(l.Header.Phis)]...)
	return true
}

// begin emits the test that all lanes have a round, and makes the blocks.
func (w *widener) begin() {
	for _, phi := range w.Header.Phis {
		first := w.NewPhi(w.header, phi.Type)
		if first.Range = phi.Range; w.Steps[phi] != 0 {
			w.forms[phi] = w.progression(first, w.Steps[phi])
		}
	}
	margin := (lir.Lanes-1)*w.Steps[w.Counter] + w.Ahead
	limit := w.Select(lir.Test{Cond: lir.Lt, X: w.Limit, Y: w.Int(math.MinInt64 + margin)}, w.Int(math.MinInt64), w.Op(lir.Sub, w.Limit, w.Int(margin)))
	w.Require(lir.Test{Cond: lir.Lt, X: w.forms[w.Counter].lanes[0], Y: limit}, w.giveUp)
	w.header.End().Int = Entry

	w.blocks[w.Header] = w.Block
	for _, b := range w.body[1:] {
		if w.head[b] != nil {
			continue
		}
		copied := w.NewBlock()
		w.blocks[b] = copied
		for _, phi := range w.ownPhis(b) {
			newPhi := func(int) *lir.Value { return w.NewPhi(copied, phi.Type) }
			switch {
			case !w.varying[phi]:
				w.forms[phi] = form{uniform: newPhi(0)}
			case phi.Type == lir.F64:
				w.forms[phi] = form{packed: w.NewPhi(copied, lir.Floats)}
			default:
				w.forms[phi] = w.eachLane(newPhi)
			}
		}
	}
}

// ownPhis returns the phis of a block that are not an accumulator's.
func (w *widener) ownPhis(b *lir.Block) []*lir.Value {
	return slices.DeleteFunc(slices.Clone(b.Phis), func(phi *lir.Value) bool { return w.serial[phi] != nil })
}

// block emits a block that all lanes run, with its region if it has one.
func (w *widener) block(b *lir.Block) bool {
	w.Block, w.mask = w.blocks[b], w.Const(lir.Ints, -1)
	w.weight = int(math.Pow(innerRounds, float64(b.Loop.Depth()-w.Depth())))
	if !w.values(b) {
		return false
	}
	succs := w.succs(b)
	incoming := func(to *lir.Block) func(*lir.Value) form {
		return func(phi *lir.Value) form { return w.formOf(phi.Args[slices.Index(to.Preds, b)]) }
	}
	switch {
	case b == w.Latch():
		return w.commit()
	case len(succs) == 0:
		w.Jump(w.giveUp)
	case len(succs) == 1:
		w.jump(succs[0], incoming(succs[0]))
	case w.regions[b] != nil:
		return w.region(b)
	default:
		// The first lane chooses, and the others must agree.
		test, edges := b.End().Test(), []*lir.Block{w.NewBlock(), w.NewBlock()}
		w.If(w.test(test, 0), edges[0], edges[1])
		for k, succ := range succs {
			if w.Block = edges[k]; w.varying[b.End()] {
				w.requireAll(b.Towards(succ), w.giveUp)
			}
			w.jump(succ, incoming(succ))
		}
		w.gain += (lir.Lanes - 1) * w.weight
	}
	return true
}

// values emits those of a block, and the test of a branch that leaves the body.
func (w *widener) values(b *lir.Block) bool {
	for _, v := range b.Values[:len(b.Values)-1] {
		if !w.value(v) {
			return false
		}
	}
	if succs := w.succs(b); len(succs) == 1 && len(b.Succs) == 2 && b != w.Exit {
		w.requireAll(b.Towards(succs[0]), w.giveUp)
	}
	return true
}

func (w *widener) jump(to *lir.Block, incoming func(phi *lir.Value) form) {
	var args []*lir.Value
	for _, phi := range w.ownPhis(to) {
		switch own, f := w.forms[phi], incoming(phi); {
		case own.uniform != nil:
			args = append(args, f.uniform)
		case own.packed != nil:
			args = append(args, w.packed(f))
		default:
			args = append(args, w.eachLane(func(k int) *lir.Value { return w.lane(f, k) }).lanes...)
		}
	}
	w.Jump(w.blocks[to], args...)
}

// region emits both arms of a branch, one block after another.
func (w *widener) region(branch *lir.Block) bool {
	type edge struct {
		from *lir.Block
		mask *lir.Value
	}
	edges := map[*lir.Block][]edge{}
	leave := func(b *lir.Block) {
		for _, succ := range w.succs(b) {
			mask := w.mask
			if len(w.succs(b)) == 2 {
				mask = w.Op(lir.And, mask, w.maskOf(b.Towards(succ)))
				w.gain += w.weight // A branch that varies is often mispredicted.
			}
			edges[succ] = append(edges[succ], edge{b, mask})
		}
	}
	merged := func(phi *lir.Value) (f form) {
		for i, e := range edges[phi.Block] {
			if arg := w.formOf(phi.Args[slices.Index(phi.Block.Preds, e.from)]); i == 0 {
				f = arg
			} else {
				f = w.choose(phi.Type, e.mask, arg, f)
			}
		}
		return f
	}
	leave(branch)
	region := w.regions[branch]
	for _, b := range region[:len(region)-1] {
		w.mask = w.Const(lir.Ints, 0)
		for _, e := range edges[b] {
			w.mask = w.Op(lir.Or, w.mask, e.mask)
		}
		for _, phi := range w.ownPhis(b) {
			w.forms[phi] = merged(phi)
		}
		if len(w.succs(b)) == 0 || !w.values(b) {
			return false
		}
		leave(b)
	}
	w.jump(region[len(region)-1], merged)
	return true
}

// commit gives the rounds their effects, and goes on to the next ones.
func (w *widener) commit() bool {
	if !w.commitStores() {
		return false
	}
	var next []*lir.Value
	for i, phi := range w.Header.Phis {
		if first := w.header.Phis[i]; w.Steps[phi] != 0 {
			next = append(next, w.Op(lir.Add, first, w.Int(lir.Lanes*w.Steps[phi])))
		} else {
			next = append(next, w.accumulate(w.serial[phi], first))
		}
	}
	w.Jump(w.header, next...)
	return true
}
