package lir

import (
	"math"
	"math/bits"
)

// A Range holds every value that an integer can have. Both ends are included.
//
// It belongs to the value, and stays with it when that moves out of a loop or a branch. So
// that of a pure value must follow from those of its operands, never from a test before it.
type Range struct{ Lo, Hi int64 }

// Any says nothing, and Natural that a value is not negative.
var (
	Any     = Range{math.MinInt64, math.MaxInt64}
	Natural = Range{0, math.MaxInt64}
)

// Range returns the values of a narrow integer.
func (m Mem) Range() Range {
	switch {
	case m == Full:
		return Any
	case m.Signed():
		return Range{-1 << (m.Bits() - 1), 1<<(m.Bits()-1) - 1}
	}
	return Range{0, 1<<m.Bits() - 1}
}

// Union returns the least range that holds both.
func (r Range) Union(s Range) Range { return Range{min(r.Lo, s.Lo), max(r.Hi, s.Hi)} }

// Within narrows r to s. The two are disjoint only in code that cannot be reached.
func (r Range) Within(s Range) Range {
	if both := (Range{max(r.Lo, s.Lo), min(r.Hi, s.Hi)}); both.Lo <= both.Hi {
		return both
	}
	return s
}

// Plus returns the range of a sum, which is Any if that can overflow.
func (r Range) Plus(s Range) Range {
	lo, hi := r.Lo+s.Lo, r.Hi+s.Hi
	if (lo < r.Lo) != (s.Lo < 0) || (hi < r.Hi) != (s.Hi < 0) {
		return Any
	}
	return Range{lo, hi}
}

// rangeOf follows from the ranges of the arguments alone, so it holds wherever v is computed.
func rangeOf(v *Value) Range {
	if v.Type != Int || len(v.Args) == 0 {
		return Any
	}
	x, y := v.Args[0].Range, v.Args[len(v.Args)-1].Range
	natural := x.Lo >= 0 && y.Lo >= 0
	switch v.Op {
	case Load, Extend:
		return v.Mem.Range()
	case Set:
		return Range{0, 1}
	case Signs:
		return Range{0, 1<<Lanes - 1}
	case Select:
		return v.Args[2].Range.Union(y)
	case Add:
		return x.Plus(y)
	case Sub:
		if y.Lo > math.MinInt64 {
			return x.Plus(Range{-y.Hi, -y.Lo})
		}
	case Mul:
		if natural && bits.Len64(uint64(x.Hi))+bits.Len64(uint64(y.Hi)) < 64 {
			return Range{x.Lo * y.Lo, x.Hi * y.Hi}
		}
	case And:
		if x.Lo >= 0 || y.Lo >= 0 {
			return Range{0, int64(min(x.unsignedMax(), y.unsignedMax()))}
		}
	case Or, Xor:
		if natural {
			return Range{0, 1<<bits.Len64(uint64(x.Hi|y.Hi)) - 1}
		}
	case Shr:
		if y.Lo == y.Hi {
			return Range{x.Lo >> (y.Lo & 63), x.Hi >> (y.Lo & 63)}
		}
	case ShrU:
		if y.Lo == y.Hi && y.Lo&63 > 0 {
			return Range{0, int64(x.unsignedMax() >> (y.Lo & 63))}
		}
	case Div, DivU:
		if natural {
			return Range{0, x.Hi}
		}
	case Rem, RemU:
		return remainderRange(v.Op, x, y)
	}
	return Any
}

func (r Range) unsignedMax() uint64 {
	if r.Lo < 0 {
		return math.MaxUint64
	}
	return uint64(r.Hi)
}

func remainderRange(op Op, x, y Range) Range {
	switch {
	case y.Lo < 0 || y.Hi == 0:
		return Any
	case op == RemU || x.Lo >= 0:
		return Range{0, y.Hi - 1}
	}
	return Range{1 - y.Hi, y.Hi - 1}
}

// Decide returns the outcome of a test, if that follows from its operands.
func (t Test) Decide() (holds, known bool) {
	if t.Cond.IsNegation() {
		holds, known = t.Not().Decide()
		return !holds, known
	}
	x, y := t.X.Range, t.Y.Range
	switch {
	case t.X.Type == F64 && t.X.Op == Const && t.Y.Op == Const:
		a, b := t.X.Float(), t.Y.Float()
		return t.Cond != Eq && a < b || t.Cond != Lt && a == b, true
	case !t.X.Type.IsInteger():
		return false, false
	case t.X == t.Y:
		return t.Cond != Lt && t.Cond != LtU, true
	case t.Cond == Eq:
		isNil := t.Y.IsConst(0) && t.X.NeverNil()
		return x.Lo == x.Hi && x == y, isNil || x.Hi < y.Lo || y.Hi < x.Lo || x.Lo == x.Hi && x == y
	case t.Cond >= LtU:
		return decideUnsigned(t.Cond == LtU, x, y)
	case t.Cond == Lt:
		return x.Hi < y.Lo, x.Hi < y.Lo || x.Lo >= y.Hi
	}
	return x.Hi <= y.Lo, x.Hi <= y.Lo || x.Lo > y.Hi
}

func decideUnsigned(strict bool, x, y Range) (holds, known bool) {
	ends := func(r Range) (lo, hi uint64) {
		if r.Lo < 0 && r.Hi >= 0 {
			return 0, math.MaxUint64
		}
		return uint64(r.Lo), uint64(r.Hi)
	}
	xLo, xHi := ends(x)
	yLo, yHi := ends(y)
	if strict {
		return xHi < yLo, xHi < yLo || xLo >= yHi
	}
	return xHi <= yLo, xHi <= yLo || xLo > yHi
}

// NeverNil reports whether a pointer is known not to be nil.
func (v *Value) NeverNil() bool {
	if v.Op == Address { // A part of a nil slice is nil.
		return v.Region == Element || v.Int > 0 && v.Args[1].IsConst(0)
	}
	return v.Op == New || v.Op == Local || v.Op == Arg || v.Op == Const && v.Int != 0
}
