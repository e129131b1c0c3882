package opt

import (
	"slices"

	"metrolab/kernel/eval/jit/lir"
)

// On a lattice, exp(-ΔE/kT) has only a few values, since ΔE is a function of small integers. So a formula in
// a loop whose argument comes from integers is remembered in a table in the frame. The integers
// only choose the entry, which is used if it holds the very bits of the argument.

const (
	memoEntries = 32
	// maxMemos bounds the tables of one function, which are cleared at each call.
	maxMemos = 2
	// noArgument is a signalling NaN, which no arithmetic gives.
	noArgument = 0x7FF0000000000001
)

// memoise gives such formulas their tables.
func memoise(f *lir.Func) {
	f.Loops()
	indices := map[*lir.Value][]*lir.Value{}
	for v := range lir.Values(f.Blocks) {
		if v.Op == lir.Math && len(v.Args) == 1 && v.Block.Loop != nil && !v.Block.Seldom && len(indices) < maxMemos {
			if integers, ok := integersBehind(v.Block.Loop, v.Args[0], 0); ok && len(integers) > 0 && len(integers) <= 2 {
				indices[v] = integers
			}
		}
	}
	if len(indices) == 0 {
		return
	}
	var tables []*lir.Value
	f.Rewrite(f.Blocks, func(b *lir.Builder, v *lir.Value) bool {
		if indices[v] == nil {
			return false
		}
		table, index := b.Local(&lir.Area{Words: 2 * memoEntries}), b.Int(0)
		for _, x := range indices[v] {
			index = b.Op(lir.Add, b.Op(lir.Mul, index, b.Int(9)), x.Resolved())
		}
		key := b.Element(lir.Addr{Base: table}, b.Op(lir.And, index, b.Int(memoEntries-1)), 8)
		result, bits, missing := key.Plus(8*memoEntries), b.As(lir.Int, lir.Bits, v.Args[0]), b.NewBlock()
		b.Require(lir.Test{Cond: lir.Eq, X: b.Load(lir.Int, key, lir.Full, lir.Volatile), Y: bits}, missing)
		v.Replace(b.Merge([]*lir.Value{b.Load(lir.F64, result, lir.Full, lir.Volatile)}, missing, func() []*lir.Value {
			y := b.Emit(*v)
			b.Store(key, bits, lir.Full, lir.Volatile)
			b.Store(result, y, lir.Full, lir.Volatile)
			return []*lir.Value{y}
		})[0])
		tables = append(tables, table)
		return true
	})
	f.Before(f.Blocks[0], func(b *lir.Builder) {
		for _, table := range tables {
			for k := range int64(memoEntries) {
				b.Store(lir.Addr{Base: table, Offset: 8 * k}, b.Int(noArgument), lir.Full, lir.Volatile)
			}
		}
	})
}

// integersBehind returns the integers from which arithmetic makes a float, if all else in it seems
// not to change in the loop. A counter is no such integer, since it never repeats.
func integersBehind(l *lir.Loop, v *lir.Value, depth int) (integers []*lir.Value, ok bool) {
	const deepest = 6
	switch {
	case !l.Contains(v.Block), v.Op == lir.Load && v.Region != lir.Element:
		return nil, depth > 0
	case v.Op == lir.Convert && v.Args[0].Type == lir.Int:
		x, _ := v.Args[0].PlusConst()
		return v.Args[:1], stepOf(l, x) == 0 && x.Range.Hi != 1<<53-1 // which is a uniform random number
	case depth == deepest || v.Op > lir.Div && (v.Op != lir.Xor || !v.Args[1].IsConst(-1<<63)) || v.Op < lir.Add:
		return nil, false
	}
	for _, x := range v.Args {
		more, ok := integersBehind(l, x, depth+1)
		if !ok {
			return nil, false
		}
		integers = slices.Concat(integers, more)
	}
	return slices.Compact(integers), true
}
