package vector

import (
	"math"
	"slices"

	"metrolab/kernel/eval/jit/lir"
)

// An accumulator is a phi of the header that each round changes by some terms, and that nothing
// else in the loop reads. The terms are computed in lanes, and are then applied one round after another.
type accumulator struct {
	phi *lir.Value
	// store, if set, stands for the stores that keep a variable in memory equal to it.
	store *lir.Value

	terms  []term
	stored *lir.Variable // the mask of the lanes that have stored
}

// A term is one operation on an accumulator, with its other operand.
type term struct {
	op *lir.Value
	// Either the form is set, or a variable that holds the neutral element in the lanes that skip op.
	// An Extend has no other operand. If lanes may skip it, its variable is the mask of those that do not.
	form     form
	variable *lir.Variable
}

// neutral returns the bits of the y for which x op y is always x.
func neutral(v *lir.Value) (bits int64, ok bool) {
	float := func(x float64) int64 { return int64(math.Float64bits(x)) }
	switch v.Type {
	case lir.Int:
		bits, ok = map[lir.Op]int64{lir.Add: 0, lir.Sub: 0, lir.Or: 0, lir.Xor: 0, lir.Mul: 1, lir.And: -1}[v.Op]
	case lir.F64:
		bits, ok = map[lir.Op]int64{lir.Add: math.MinInt64, lir.Sub: 0, lir.Xor: 0, lir.Mul: float(1), lir.Min: float(math.Inf(1))}[v.Op]
	}
	return bits, ok
}

// findAccumulators reports whether each phi of the header is a counter or an accumulator.
func (p *plan) findAccumulators() bool {
	for _, phi := range p.Header.Phis {
		if p.Steps[phi] == 0 {
			a := &accumulator{phi: phi}
			if p.sums, p.serial[phi] = append(p.sums, a), a; !p.follow(a) {
				return false
			}
		}
	}
	return true
}

// follow checks that, on every path, each use of an accumulator takes its latest value, and so does the next round.
func (p *plan) follow(a *accumulator) bool {
	atEnd, unstored := map[*lir.Block]*lir.Value{}, false
	isOwn := func(v *lir.Value) bool { return p.serial[v] == a }
	for _, b := range p.body {
		current := a.phi
		if b != p.Header {
			if current = p.entering(a, b, atEnd); current == nil {
				return false
			}
		}
		dirty := false // It has changed since it was last stored.
		for _, v := range b.Values {
			k := slices.IndexFunc(v.Args, isOwn)
			if k < 0 {
				continue
			}
			_, hasNeutral := neutral(v)
			switch {
			case v.Args[k] != current || slices.ContainsFunc(v.Args[k+1:], isOwn) || b.Loop != p.Loop.Loop || p.serial[v] != nil:
				return false
			case v.Op == lir.Store && k == 2 && (a.store == nil || lir.SameWord(a.store, v)) && !p.Contains(v.Args[0].Block) && !p.Contains(v.Args[1].Block):
				a.store, dirty = v, false
			case v.Op == lir.Extend || hasNeutral && (k == 0 || v.Op.Commutes()):
				current, dirty = v, true
			default:
				return false
			}
			p.serial[v] = a
		}
		atEnd[b], unstored = current, unstored || dirty
	}
	return atEnd[p.Latch()] == a.phi.Args[1] && (a.store == nil || !unstored && a.store.Args[2].Type != lir.Ptr)
}

// entering returns the latest value of an accumulator at the start of a block, or nil if there is no one such value.
func (p *plan) entering(a *accumulator, b *lir.Block, atEnd map[*lir.Block]*lir.Value) (current *lir.Value) {
	all := func(is func(k int, latest *lir.Value) bool) bool {
		for k, pred := range b.Preds {
			if atEnd[pred] != nil && !is(k, atEnd[pred]) {
				return false
			}
		}
		return true
	}
	for _, phi := range b.Phis {
		if slices.ContainsFunc(phi.Args, func(x *lir.Value) bool { return p.serial[x] == a }) {
			if current != nil || b.Loop != p.Loop.Loop || p.serial[phi] != nil || !all(func(k int, latest *lir.Value) bool { return phi.Args[k] == latest }) {
				return nil
			}
			current, p.serial[phi] = phi, a
		}
	}
	if current != nil || all(func(_ int, latest *lir.Value) bool {
		if current == nil {
			current = latest
		}
		return current == latest
	}) {
		return current
	}
	return nil
}

// storeMayAlias reports whether the loop could see that an accumulator is stored only once for all lanes.
func (p *plan) storeMayAlias(a *accumulator) bool {
	aliases := func(v *lir.Value) bool { return v != nil && v != a.store && lir.MayEverAlias(a.store, v) }
	return a.store != nil && (slices.ContainsFunc(p.loads, aliases) || slices.ContainsFunc(p.stores, aliases) ||
		slices.ContainsFunc(p.sums, func(other *accumulator) bool { return aliases(other.store) }))
}

// note records a value that depends on an accumulator.
func (w *widener) note(a *accumulator, v *lir.Value) {
	newVariable := func(t lir.Type, bits int64) *lir.Variable {
		x := w.NewVariable(t)
		x.Assign(w.header, w.Const(t, bits))
		return x
	}
	switch v.Op {
	case lir.Store:
		if a.stored == nil {
			a.stored = newVariable(lir.Ints, 0)
		}
		a.stored.Assign(w.Block, w.Op(lir.Or, a.stored.AtEnd(w.Block), w.mask))
	case lir.Extend:
		t := term{op: v}
		if !w.always(v.Block) {
			t.variable = newVariable(lir.Ints, 0)
			t.variable.Assign(w.Block, w.mask)
		}
		a.terms = append(a.terms, t)
	default:
		other := v.Args[0]
		if w.serial[other] == a {
			other = v.Args[1]
		}
		t := term{op: v, form: w.formOf(other)}
		if bits, _ := neutral(v); !w.always(v.Block) {
			x := w.packed(t.form)
			t.variable = newVariable(x.Type, bits)
			t.variable.Assign(w.Block, w.As(x.Type, lir.Blend, w.mask, x, w.Const(x.Type, bits)))
		}
		if a.terms = append(a.terms, t); t.variable != nil || t.form.lanes == nil && t.form.uniform == nil {
			w.gain -= lir.Lanes
		}
	}
}

// accumulate applies the terms to the value that the accumulator had before these rounds.
func (w *widener) accumulate(a *accumulator, x *lir.Value) *lir.Value {
	for i, t := range a.terms {
		if t.variable != nil {
			a.terms[i].form = form{packed: t.variable.AtEnd(w.Block)}
		}
	}
	for k := range lir.Lanes {
		for _, t := range a.terms {
			switch {
			case t.op.Op != lir.Extend:
				x = w.Op(t.op.Op, x, w.lane(t.form, k))
			case t.variable == nil:
				x = w.Extend(x, t.op.Mem)
			default:
				x = w.Select(w.NonZero(w.lane(t.form, k)), w.Extend(x, t.op.Mem), x)
			}
		}
	}
	if a.store != nil {
		skip := w.NewBlock()
		w.Require(w.NonZero(w.As(lir.Int, lir.Signs, a.stored.AtEnd(w.Block))), skip)
		w.Store(a.store.Addr(), x, a.store.Mem, a.store.Class)
		w.Merge(nil, skip, func() []*lir.Value { return nil })
	}
	return x
}
