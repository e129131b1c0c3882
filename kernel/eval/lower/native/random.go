package native

import (
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"metrolab/kernel/eval/generator"
	"metrolab/kernel/eval/jit/lir"
	"metrolab/kernel/eval/machine"
)

// A draw is the Data of a call of a method of *rand.Rand that takes one number from its source, as a
// rule. It returns the result for that number, and the tests under which it takes no other.
type draw func(b *lir.Builder, number *lir.Value, args words) (*lir.Value, []lir.Test)

// drawOf returns the draw of a compiled function, by its full name, or nil.
func drawOf(name string) draw {
	method, _ := strings.CutPrefix(name, "(*math/rand/v2.Rand).")
	switch method {
	case "Uint64":
		return func(_ *lir.Builder, number *lir.Value, _ words) (*lir.Value, []lir.Test) { return number, nil }
	case "Float64":
		return func(b *lir.Builder, number *lir.Value, _ words) (*lir.Value, []lir.Test) {
			return b.Op(lir.Mul, b.As(lir.F64, lir.Convert, b.Op(lir.And, number, b.Int(1<<53-1))), b.Float(lir.F64, 0x1p-53)), nil
		}
	case "IntN", "Int64N", "Int32N", "UintN", "Uint64N", "Uint32N":
		return below
	}
	return nil
}

// below takes the low bits for a power of two. Otherwise it is Lemire's method, "Fast random integer
// generation in an interval" (2019), which draws again only if the low half of the product is below n.
func below(b *lir.Builder, number *lir.Value, args words) (*lir.Value, []lir.Test) {
	n := args[0]
	mask := b.Op(lir.Sub, n, b.Int(1))
	isPower := b.NonZero(b.Op(lir.And, n, mask)).Not()
	result := b.Select(isPower, b.Op(lir.And, number, mask), b.Op(lir.MulHighU, number, n))
	return result, []lir.Test{{Cond: lir.Lt, X: b.Int(0), Y: n}, {Cond: lir.LeU, X: n, Y: b.Select(isPower, n, b.Op(lir.Mul, number, n))}}
}

// stateClass is that of the words of a generator's state, which no cell can reach.
const stateClass = lir.FirstClass + lir.Class(reflect.Invalid)

// inlineDraws computes draws in line, unless their rand.Rand seems not to be one of package generator.
// The call remains, for one that is not.
func (in *inliner) inlineDraws() {
	results := map[*lir.Value]*lir.Value{}
	in.Rewrite(in.Blocks, func(b *lir.Builder, v *lir.Value) bool {
		if v.Op == lir.Result && results[v.Args[0]] != nil {
			results[v.Args[0]].Range = v.Range
			v.Replace(results[v.Args[0]])
			return true
		}
		if v.Op != lir.Call || v.Block.Seldom || in.root.statements && v.Block.Loop == nil {
			return false
		}
		d, ok := v.Callee.Data.(draw)
		if !ok || d == nil {
			return false
		}
		if guessed := in.guess(v.Args[1], 0); guessed != nil && !generator.Is(guessed) {
			return false
		}
		otherwise := b.NewColdBlock()
		drawn := drawInLine(b, d, v.Args[1], v.Args[2:], otherwise)
		results[v] = b.Merge(words{drawn}, otherwise, func() words { return b.Call(v.Callee, v.Args[0], slices.Clone(v.Args[1:])...) })[0]
		return true
	})
}

// drawInLine leaves for another block, with the state unchanged, if it cannot draw.
func drawInLine(b *lir.Builder, d draw, r *lir.Value, args words, otherwise *lir.Block) *lir.Value {
	var g generator.Generator
	// The fields are there only after the tests before them.
	field := func(offset uintptr) lir.Addr { return lir.Addr{Base: r, Offset: int64(offset), Region: lir.Element} }
	index := b.Op(lir.And, b.Op(lir.ShrU, b.As(lir.Int, lir.Bits, r), b.Int(generator.Shift)), b.Int(int64(len(generator.Known)-1)))
	known := b.Load(lir.Ptr, b.Element(lir.Addr{Base: b.Pointer(unsafe.Pointer(&generator.Known))}, index, 8), lir.Full, lir.Volatile)
	b.Require(b.NonZero(r), otherwise)
	b.Require(lir.Test{Cond: lir.Eq, X: known, Y: r}, otherwise)
	shape := machine.ShapeOf(reflect.TypeOf(g.Rand))
	original := load(b, field(unsafe.Offsetof(g.Original)), shape, frozen)
	for i, word := range load(b, field(0), shape, classOf) {
		b.Require(lir.Test{Cond: lir.Eq, X: word, Y: original[i]}, otherwise)
	}

	highAt, lowAt := field(generator.High), field(generator.Low)
	high, low := b.Load(lir.Int, highAt, lir.Full, stateClass), b.Load(lir.Int, lowAt, lir.Full, stateClass)
	by := func(op lir.Op, x *lir.Value, c uint64) *lir.Value { return b.Op(op, x, b.Int(int64(c))) }
	nextLow := by(lir.Add, by(lir.Mul, low, generator.MultiplierLow), generator.IncrementLow)
	carry := b.Set(lir.Test{Cond: lir.LtU, X: nextLow, Y: b.Int(generator.IncrementLow)})
	fromLow := b.Op(lir.Add, by(lir.Add, by(lir.Mul, low, generator.MultiplierHigh), generator.IncrementHigh), by(lir.MulHighU, low, generator.MultiplierLow))
	nextHigh := b.Op(lir.Add, by(lir.Mul, high, generator.MultiplierLow), b.Op(lir.Add, fromLow, carry))
	x := by(lir.Mul, b.Op(lir.Xor, nextHigh, by(lir.ShrU, nextHigh, 32)), generator.Mixer)
	result, tests := d(b, b.Op(lir.Mul, b.Op(lir.Xor, x, by(lir.ShrU, x, 48)), by(lir.Or, nextLow, 1)), args)
	for _, t := range tests {
		b.Require(t, otherwise)
	}
	b.Store(highAt, nextHigh, lir.Full, stateClass)
	b.Store(lowAt, nextLow, lir.Full, stateClass)
	return result
}
