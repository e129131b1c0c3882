package vector

import "metrolab/kernel/eval/jit/lir"

// A form is a value of the loop in all lanes. It is uniform, or has lanes, a packed vector, or both.
// Where both are emitted, the one that is not used is dropped later.
type form struct {
	uniform *lir.Value
	lanes   []*lir.Value
	packed  *lir.Value
	// stride, if not 0, is what an integer grows by from each lane to the next.
	stride int64
}

// vectorOf returns the vector of a type, or Void.
func vectorOf(t lir.Type) lir.Type {
	return map[lir.Type]lir.Type{lir.Int: lir.Ints, lir.F64: lir.Floats}[t]
}

func (w *widener) formOf(v *lir.Value) form {
	if f, ok := w.forms[v]; ok {
		return f
	}
	if w.Contains(v.Block) {
		panic("vector: " + v.String() + " has no form")
	}
	return form{uniform: v}
}

func (w *widener) lane(f form, k int) *lir.Value {
	switch {
	case f.uniform != nil:
		return f.uniform
	case f.lanes != nil:
		return f.lanes[k]
	}
	t := map[lir.Type]lir.Type{lir.Ints: lir.Int, lir.Floats: lir.F64}[f.packed.Type]
	w.gain -= w.weight
	return w.Emit(lir.Value{Op: lir.Lane, Type: t, Args: []*lir.Value{f.packed}, Int: int64(k)})
}

// packed takes an Int or an F64.
func (w *widener) packed(f form) *lir.Value {
	switch {
	case f.uniform != nil:
		return w.As(vectorOf(f.uniform.Type), lir.Splat, f.uniform)
	case f.packed != nil:
		return f.packed
	}
	w.gain -= 3 * w.weight
	return w.As(vectorOf(f.lanes[0].Type), lir.Pack, f.lanes...)
}

func (w *widener) eachLane(emit func(k int) *lir.Value) form {
	f := form{lanes: make([]*lir.Value, lir.Lanes)}
	for k := range f.lanes {
		f.lanes[k] = emit(k)
	}
	return f
}

// progression returns the integers that begin at first.
func (w *widener) progression(first *lir.Value, stride int64) form {
	if stride == 0 {
		return form{uniform: first}
	}
	f := w.eachLane(func(k int) *lir.Value { return w.Op(lir.Add, first, w.Int(int64(k)*stride)) })
	offsets := w.eachLane(func(k int) *lir.Value { return w.Int(int64(k) * stride) })
	f.stride, f.packed = stride, w.Op(lir.Add, w.As(lir.Ints, lir.Splat, first), w.As(lir.Ints, lir.Pack, offsets.lanes...))
	return f
}

// isLinear reports whether an integer is uniform or a progression.
func (f form) isLinear() bool { return f.uniform != nil || f.stride != 0 }

// maxStride keeps small multiples of a stride, also times the size of an element, from overflowing.
const maxStride = 1 << 24

// strideOf returns the stride of an operation on two linear integers, if it has one.
func strideOf(v *lir.Value, x, y int64) (stride int64, ok bool) {
	switch {
	case v.Type != lir.Int:
	case v.Op == lir.Add:
		stride, ok = x+y, true
	case v.Op == lir.Sub:
		stride, ok = x-y, true
	case v.Op == lir.Mul && v.Args[1].Op == lir.Const && -maxStride < v.Args[1].Int && v.Args[1].Int < maxStride:
		stride, ok = x*v.Args[1].Int, true
	}
	return stride, ok && -maxStride < stride && stride < maxStride
}

// test returns a test in one lane.
func (w *widener) test(t lir.Test, k int) lir.Test {
	return lir.Test{Cond: t.Cond, X: w.lane(w.formOf(t.X), k), Y: w.lane(w.formOf(t.Y), k)}
}

// maskOf returns the lanes in which a test holds.
func (w *widener) maskOf(t lir.Test) *lir.Value {
	x, y := w.formOf(t.X), w.formOf(t.Y)
	inLane := func(k int) *lir.Value { return w.Negate(w.Set(w.test(t, k))) }
	switch {
	case x.uniform != nil && y.uniform != nil:
		return w.packed(form{uniform: inLane(0)})
	case vectorOf(t.X.Type) == lir.Void:
		return w.packed(w.eachLane(inLane))
	}
	t.X, t.Y = w.packed(x), w.packed(y)
	if t.Cond >= lir.LtU { // With the signs flipped, a signed comparison serves.
		t = lir.Test{Cond: t.Cond - lir.LtU + lir.Lt, X: w.Op(lir.Xor, t.X, w.SignBit(lir.Ints)), Y: w.Op(lir.Xor, t.Y, w.SignBit(lir.Ints))}
	}
	return w.Set(t)
}

// isFull is the test that a mask is set in every lane.
func (w *widener) isFull(mask *lir.Value) lir.Test {
	return lir.Test{Cond: lir.Eq, X: w.As(lir.Int, lir.Signs, mask), Y: w.Int(1<<lir.Lanes - 1)}
}

// requireAll leaves for a block unless a test holds in every lane, whatever the mask.
func (w *widener) requireAll(t lir.Test, otherwise *lir.Block) {
	x, y := w.formOf(t.X), w.formOf(t.Y)
	lanes := []int{0, 1, 2, 3}
	switch onlyPacked := func(f form) bool { return f.uniform == nil && f.lanes == nil }; {
	case x.uniform != nil && y.uniform != nil:
		lanes = lanes[:1]
	case t.X.Type == lir.F64 || onlyPacked(x) || onlyPacked(y):
		w.Require(w.isFull(w.maskOf(t)), otherwise)
		return
	case t.Cond == lir.LtU && x.stride != 0 && y.uniform != nil && t.Y.Range.Lo >= 0: // An index between two valid ones is valid.
		lanes = []int{0, lir.Lanes - 1}
	}
	w.gain += (lir.Lanes - len(lanes)) * w.weight
	for _, k := range lanes {
		w.Require(w.test(t, k), otherwise)
	}
}

// choose returns yes in the lanes of a mask, and otherwise no.
func (w *widener) choose(t lir.Type, mask *lir.Value, yes, no form) form {
	if vectorOf(t) != lir.Void {
		return form{packed: w.As(vectorOf(t), lir.Blend, mask, w.packed(yes), w.packed(no))}
	}
	return w.eachLane(func(k int) *lir.Value {
		return w.Select(w.NonZero(w.lane(form{packed: mask}, k)), w.lane(yes, k), w.lane(no, k))
	})
}
