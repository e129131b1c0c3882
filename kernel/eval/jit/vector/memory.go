package vector

import (
	"slices"

	"metrolab/kernel/eval/jit/lir"
)

// strideOfAccess returns the bytes from the word of each lane to that of the next, if that is a constant.
func (w *widener) strideOfAccess(v *lir.Value) (bytes int64, ok bool) {
	index := w.formOf(v.Args[1])
	return index.stride * v.Scale, w.formOf(v.Args[0]).uniform != nil && index.isLinear() && v.Scale < maxStride
}

// isContiguous reports whether the words of a load or a store are one vector.
func (w *widener) isContiguous(v *lir.Value, t lir.Type) bool {
	stride, ok := w.strideOfAccess(v)
	return ok && stride == 8 && v.Mem == lir.Full && vectorOf(t) != lir.Void
}

func (w *widener) load(v *lir.Value) form {
	f := w.scalars(v)
	if w.isContiguous(v, v.Type) {
		f.packed = w.again(v, vectorOf(v.Type), func(x *lir.Value) *lir.Value { return w.lane(w.formOf(x), 0) })
		w.saved(v)
	} else if v.Type == lir.F64 && f.uniform == nil { // Packed at once, they take one register.
		f.packed = w.packed(f)
	}
	return f
}

// guardLoad makes sure that a load, which comes before all stores, should not have seen one of them.
// It tests that now if it can foresee the stores' addresses, and otherwise when they are known.
func (w *widener) guardLoad(load *lir.Value) bool {
	for _, store := range w.stores {
		if !lir.MayEverAlias(load, store) {
			continue
		}
		if index, stride, ok := w.foresee(store.Args[1]); ok && !w.Contains(store.Args[0].Block) && store.Scale < maxStride {
			if !w.separate(load, store, store.Args[0], index, stride*store.Scale) {
				return false
			}
		} else if head := w.head[load.Block]; w.always(load.Block) || head != nil && w.always(head) {
			w.unguarded = append(w.unguarded, [2]*lir.Value{load, store})
		} else {
			return false
		}
	}
	return true
}

// foresee computes the first lane of an integer that is linear in the counters, with its stride.
func (w *widener) foresee(v *lir.Value) (first *lir.Value, stride int64, ok bool) {
	switch {
	case !w.Contains(v.Block):
		return v, 0, true
	case w.Steps[v] != 0:
		return w.forms[v].lanes[0], w.Steps[v], true
	case v.Op != lir.Add && v.Op != lir.Sub && v.Op != lir.Mul:
		return nil, 0, false
	}
	x, xStride, xOK := w.foresee(v.Args[0])
	y, yStride, yOK := w.foresee(v.Args[1])
	if stride, ok = strideOf(v, xStride, yStride); !xOK || !yOK || !ok {
		return nil, 0, false
	}
	return w.Op(v.Op, x, y), stride, true
}

// separate gives up if a store, whose first lane has this base and index, may write what a load reads in
// a later round, or later in the same. It reports false if that is certain, or cannot be tested.
func (w *widener) separate(load, store, base, index *lir.Value, stride int64) bool {
	if stride <= 0 {
		return false
	}
	// distance returns the bytes from the store's first word to the load's word in a lane.
	distance := func(k int) *lir.Value {
		d, loadIndex := w.Int(load.Int-store.Int), w.lane(w.formOf(load.Args[1]), k)
		if loadBase := w.lane(w.formOf(load.Args[0]), k); loadBase != base {
			d = w.Op(lir.Add, w.Op(lir.Sub, w.As(lir.Int, lir.Bits, loadBase), w.As(lir.Int, lir.Bits, base)), d)
		}
		if k > 0 || load.Args[1] != store.Args[1] || load.Scale != store.Scale {
			d = w.Op(lir.Add, w.Op(lir.Sub, w.Op(lir.Mul, loadIndex, w.Int(load.Scale)), w.Op(lir.Mul, index, w.Int(store.Scale))), d)
			w.gain -= 3 * w.weight
		}
		return d
	}
	span := (lir.Lanes - 1) * stride
	outside := func(d *lir.Value, from, to int64) { // of the closed interval
		w.Require(lir.Test{Cond: lir.LtU, X: w.Int(to - from), Y: w.Op(lir.Sub, d, w.Int(from))}, w.giveUp)
		w.gain -= w.weight
	}
	loadStride, isLinear := w.strideOfAccess(load)
	if !isLinear || loadStride != stride {
		for k := range lir.Lanes {
			if outside(distance(k), 0, span); isLinear && loadStride == 0 {
				break
			}
		}
		return true
	}
	// Lane k reads what lane j stores if d = (j - k) stride. That is wrong for j < k, and for j = k if the store comes first.
	d, nearest := distance(0), int64(-1)
	if store.Block.Rank < load.Block.Rank || store.Block == load.Block && slices.Index(load.Block.Values, store) < slices.Index(load.Block.Values, load) {
		nearest = 0
	}
	if d.Op == lir.Const {
		return d.Int%stride != 0 || d.Int < -span || d.Int > nearest
	}
	outside(d, -span, nearest)
	return true
}

// commitStores makes the stores. Those that might meet are made round by round.
func (w *widener) commitStores() bool {
	for _, pair := range w.unguarded {
		load, store := pair[0], pair[1]
		stride, ok := w.strideOfAccess(store)
		if !ok || !w.separate(load, store, w.lane(w.formOf(store.Args[0]), 0), w.lane(w.formOf(store.Args[1]), 0), stride) {
			return false
		}
	}
	var inOrder []*lir.Value
	for _, v := range w.stores {
		if !w.isContiguous(v, v.Args[2].Type) || slices.ContainsFunc(w.stores, func(other *lir.Value) bool { return other != v && lir.MayEverAlias(v, other) }) {
			inOrder = append(inOrder, v)
			continue
		}
		a := v.Addr()
		a.Base, a.Index = w.lane(w.formOf(a.Base), 0), w.lane(w.formOf(a.Index), 0)
		w.Store(a, w.packed(w.formOf(v.Args[2])), lir.Full, v.Class)
		w.saved(v)
		w.usesFloats = true
	}
	for k := range lir.Lanes {
		for _, v := range inOrder {
			w.inLane(v, k)
		}
	}
	return true
}
