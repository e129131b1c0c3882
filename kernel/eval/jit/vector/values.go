package vector

import (
	"slices"

	"metrolab/kernel/eval/jit/lir"
)

// The instructions that an operation counts for, if it is not one.
const (
	divisionCost = 5
	formulaCost  = 40
)

// value emits a value that does not end its block. It reports false if it cannot.
func (w *widener) value(v *lir.Value) bool {
	switch {
	case w.serial[v] != nil:
		w.note(w.serial[v], v)
	case v.Op == lir.Check:
		w.requireAll(v.Test(), w.giveUp)
	case v.Op == lir.Store:
	case v.Op == lir.Load:
		w.forms[v] = w.load(v)
		return w.guardLoad(v)
	case v.Op == lir.Math && !w.areUniform(v.Args):
		return w.formula(v)
	default:
		w.forms[v] = w.pure(v)
	}
	return true
}

func (w *widener) areUniform(values []*lir.Value) bool {
	return !slices.ContainsFunc(values, func(x *lir.Value) bool { return w.formOf(x).uniform == nil })
}

// again emits v with other arguments.
func (w *widener) again(v *lir.Value, t lir.Type, arg func(x *lir.Value) *lir.Value) *lir.Value {
	copied := *v
	copied.Type, copied.Args = t, make([]*lir.Value, len(v.Args))
	if t != v.Type {
		copied.Range = lir.Any
	}
	for i, x := range v.Args {
		copied.Args[i] = arg(x)
	}
	return w.Emit(copied)
}

func (w *widener) inLane(v *lir.Value, k int) *lir.Value {
	return w.again(v, v.Type, func(x *lir.Value) *lir.Value { return w.lane(w.formOf(x), k) })
}

// scalars computes v once if it is uniform, and otherwise in each lane.
func (w *widener) scalars(v *lir.Value) form {
	if w.areUniform(v.Args) {
		w.saved(v)
		return form{uniform: w.inLane(v, 0)}
	}
	return w.eachLane(func(k int) *lir.Value { return w.inLane(v, k) })
}

// saved counts an operation that is done once for all lanes.
func (w *widener) saved(v *lir.Value) {
	cost := 1
	switch v.Op {
	case lir.Math:
		cost = formulaCost
	case lir.Div, lir.Sqrt:
		cost = divisionCost
	}
	if !w.mask.IsConst(-1) { // Some rounds would have skipped it.
		w.gain -= cost * w.weight * lir.Lanes / 2
	}
	w.gain += cost * w.weight * (lir.Lanes - 1)
}

func (w *widener) pure(v *lir.Value) form {
	x := w.formOf(v.Args[0])
	if w.areUniform(v.Args) {
		return w.scalars(v)
	}
	if y := w.formOf(v.Args[len(v.Args)-1]); x.isLinear() && y.isLinear() {
		if stride, ok := strideOf(v, x.stride, y.stride); ok {
			w.saved(v)
			return w.progression(w.inLane(v, 0), stride)
		}
	}
	vector, from := vectorOf(v.Type), v.Args[0].Type
	packed := func(x *lir.Value) *lir.Value { return w.packed(w.formOf(x)) }
	var result *lir.Value
	switch {
	case vector == lir.Void:
	case v.Op == lir.Select && (v.Type == lir.F64 || from == lir.F64):
		result = w.As(vector, lir.Blend, w.maskOf(v.Test()), packed(v.Args[2]), packed(v.Args[3]))
	case v.Op == lir.Set && from == lir.F64:
		result = w.Op(lir.ShrU, w.maskOf(v.Test()), w.Int(63))
	case v.Op == lir.Convert && v.Type == lir.F64 && x.stride != 0:
		result = w.convertProgression(x)
	case v.Op == lir.Bits && vectorOf(from) != lir.Void:
		result = w.As(vector, lir.Bits, packed(v.Args[0]))
	case v.Type == lir.F64 && v.Op != lir.Convert:
		result = w.again(v, vector, packed)
	case v.Type == lir.Int:
		return w.integer(v)
	}
	if result == nil {
		return w.scalars(v)
	}
	w.saved(v)
	w.usesFloats = true
	return form{packed: result}
}

// integer computes in a vector what has its operands in vectors, and in lanes what has them in lanes.
func (w *widener) integer(v *lir.Value) (f form) {
	all := func(has func(form) bool) bool {
		return !slices.ContainsFunc(v.Args, func(x *lir.Value) bool { return w.formOf(x).uniform == nil && !has(w.formOf(x)) })
	}
	isShift := (v.Op == lir.Shl || v.Op == lir.ShrU) && v.Args[1].Op == lir.Const && uint64(v.Args[1].Int) < 64
	packs := isShift || slices.Contains([]lir.Op{lir.Add, lir.Sub, lir.And, lir.Or, lir.Xor}, v.Op)
	if packs = packs && all(func(f form) bool { return f.packed != nil }); !packs || all(func(f form) bool { return f.lanes != nil }) {
		f = w.scalars(v)
	}
	if packs && isShift {
		f.packed = w.Op(v.Op, w.packed(w.formOf(v.Args[0])), v.Args[1])
	} else if packs {
		f.packed = w.again(v, lir.Ints, func(x *lir.Value) *lir.Value { return w.packed(w.formOf(x)) })
	}
	return f
}

// convertProgression converts the first lane, and adds the strides as floats. That is exact below 2^53.
func (w *widener) convertProgression(x form) *lir.Value {
	const exact = 1 << 52
	w.Require(lir.Test{Cond: lir.LtU, X: w.Op(lir.Add, x.lanes[0], w.Int(exact)), Y: w.Int(2 * exact)}, w.giveUp)
	offsets := w.eachLane(func(k int) *lir.Value { return w.Float(lir.F64, float64(int64(k)*x.stride)) })
	return w.Op(lir.Add, w.As(lir.Floats, lir.Splat, w.As(lir.F64, lir.Convert, x.lanes[0])), w.As(lir.Floats, lir.Pack, offsets.lanes...))
}

// formula emits a function of package math. It is called for each lane if it has no inline form, or if that does not apply.
func (w *widener) formula(v *lir.Value) bool {
	calls := func() form {
		return w.eachLane(func(k int) *lir.Value {
			var args []*lir.Value
			for _, x := range v.Args {
				args = append(args, w.lane(w.formOf(x), k))
			}
			return v.Formula.Call(w.Builder, args)
		})
	}
	var inline *lir.Value
	var tests []lir.Test
	if v.Formula.Inline != nil {
		var args []*lir.Value
		for _, x := range v.Args {
			args = append(args, w.packed(w.formOf(x)))
		}
		inline, tests = v.Formula.Inline(w.Builder, args)
	}
	if inline == nil {
		w.forms[v], w.gain = calls(), w.gain-formulaCost*w.weight // for the vectors that are saved around them
		return w.mask.IsConst(-1)
	}
	applies := w.Const(lir.Ints, -1)
	for _, t := range tests {
		applies = w.Op(lir.And, applies, w.Set(t))
	}
	applies = w.Op(lir.Or, applies, w.Op(lir.Xor, w.mask, w.Const(lir.Ints, -1)))
	gain := w.gain
	w.forms[v] = form{packed: w.Unless([]lir.Test{w.isFull(applies)}, []*lir.Value{inline}, func() []*lir.Value { return []*lir.Value{w.packed(calls())} })[0]}
	w.gain, w.usesFloats = gain, true
	w.saved(v)
	return true
}
