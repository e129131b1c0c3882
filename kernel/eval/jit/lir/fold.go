package lir

import (
	"math"
	"math/bits"
	"unsafe"
)

// fold returns a simpler value that equals v, or v itself, which it may have changed.
func (b *Builder) fold(v *Value) *Value {
	switch v.Op {
	case Load, Store, Address:
		if !b.Legal {
			*v = b.At(*v, b.foldAddress(v.Addr()))
		}
		if base := v.Args[0]; v.Op == Load && v.Type == Ptr && v.Class == Frozen && v.Region == Field && base.Pointer != nil && v.Args[1].IsConst(0) {
			return b.Pointer(*(*unsafe.Pointer)(unsafe.Add(base.Pointer, v.Int)))
		}
		if v.Op == Address && v.Int == 0 && v.Args[1].IsConst(0) && v.Region != Element {
			return v.Args[0]
		}
	case Set, Select, Check:
		return b.foldTest(v)
	case Extend:
		if x, fits := v.Args[0], v.Mem.Range(); x.Op == Const {
			return b.Int(v.Mem.Extend(x.Int))
		} else if fits.Union(x.Range) == fits {
			return x
		}
	case Convert:
		if x := v.Args[0]; x.Op == Const && x.Type == Int && v.Type == F64 {
			return b.Float(F64, float64(x.Int))
		}
	case Bits, Splat, Lane:
		return b.foldMove(v)
	case Pack:
		isLane := func(k int) bool {
			x := v.Args[k]
			return x.Op == Lane && x.Int == int64(k) && x.Args[0] == v.Args[0].Args[0]
		}
		if isLane(0) && isLane(1) && isLane(2) && isLane(3) {
			return v.Args[0].Args[0]
		}
	case Blend:
		if mask := v.Args[0]; mask.IsConst(-1) || v.Args[1] == v.Args[2] {
			return v.Args[1]
		} else if mask.IsConst(0) {
			return v.Args[2]
		}
	default:
		if Add <= v.Op && v.Op <= Shr {
			return b.foldBinary(v)
		}
	}
	return v
}

func (b *Builder) foldMove(v *Value) *Value {
	switch x := v.Args[0]; {
	case x.Op == Const && x.Type != Ptr && v.Type != F32:
		return b.Const(v.Type, x.Int)
	case v.Op == Bits && x.Type == v.Type:
		return x
	case v.Op == Lane && x.Op == Splat:
		return x.Args[0]
	case v.Op == Lane && x.Op == Pack:
		return x.Args[v.Int]
	}
	return v
}

// Simplified returns an equal test that looks through the bools that it compares with 0.
func (t Test) Simplified() Test {
	if t.Cond <= Ne && t.X.Op == Const {
		t.X, t.Y = t.Y, t.X
	}
	for t.Cond <= Ne && t.X.Op == Set && t.X.Type == Int && t.Y.IsConst(0) {
		if t.Cond == Ne {
			t = t.X.Test()
		} else {
			t = t.X.Test().Not()
		}
	}
	if t.X.Type.IsInteger() {
		return t.Positive()
	}
	return t
}

// SetTest gives a Set, a Select, a Check or an If another comparison.
func (v *Value) SetTest(t Test) { v.Cond, v.Args[0], v.Args[1] = t.Cond, t.X, t.Y }

func (b *Builder) foldTest(v *Value) *Value {
	v.SetTest(v.Test().Simplified())
	holds, known := v.Test().Decide()
	switch {
	case v.Op == Check && known && holds:
		return nil
	case v.Op == Select && (known && holds || v.Args[2] == v.Args[3]):
		return v.Args[2]
	case v.Op == Select && known:
		return v.Args[3]
	case v.Op == Select && v.Type == Int:
		return b.foldIncrement(v)
	case v.Op == Set && known && holds:
		return b.Int(1)
	case v.Op == Set && known:
		return b.Int(0)
	}
	return v
}

// foldIncrement turns a choice between x and x±1 into a sum with a bool.
func (b *Builder) foldIncrement(v *Value) *Value {
	split := func(x *Value) (*Value, int64) {
		if x.Op == Const {
			return nil, x.Int
		}
		return x.PlusConst()
	}
	x, yes := split(v.Args[2])
	y, no := split(v.Args[3])
	switch {
	case x == y && yes-no == 1:
		return b.Op(Add, v.Args[3], b.Set(v.Test()))
	case x == y && yes-no == -1:
		return b.Op(Sub, v.Args[3], b.Set(v.Test()))
	}
	return v
}

// Commutes reports whether the first two arguments of an operation can change places.
func (op Op) Commutes() bool {
	return op == Add || op == Mul || op == MulHigh || op == MulHighU || op == And || op == Or || op == Xor
}

func (b *Builder) foldBinary(v *Value) *Value {
	if v.Op.Commutes() && v.Args[0].Op == Const {
		v.Args[0], v.Args[1] = v.Args[1], v.Args[0]
	}
	x, y := v.Args[0], v.Args[1]
	switch {
	case y.Op != Const:
		return v
	case x.Op == Const && (v.Type == Int || v.Op >= And):
		if c, ok := computeInt(v.Op, x.Int, y.Int); ok {
			return b.Const(v.Type, c)
		}
	case v.Op == And && y.Int == -1, (v.Op == Or || v.Op == Xor || v.Op >= Shl) && y.Int == 0:
		return x
	case v.Op == And && y.Int == 0, v.Op == Or && y.Int == -1:
		return y
	case v.Type == Int:
		return b.foldByConstant(v, x, y.Int)
	case (v.Type == F64 || v.Type == Floats) && v.Op <= Div:
		return b.foldFloat(v, x, y.Float())
	}
	return v
}

func computeInt(op Op, x, y int64) (c int64, ok bool) {
	if y == 0 && Div <= op && op <= RemU { // A check has failed before.
		return 0, false
	}
	ux, uy := uint64(x), uint64(y)
	switch op {
	case Add:
		c = x + y
	case Sub:
		c = x - y
	case Mul:
		c = x * y
	case Div:
		c = x / y
	case DivU:
		c = int64(ux / uy)
	case Rem:
		c = x % y
	case RemU:
		c = int64(ux % uy)
	case And:
		c = x & y
	case Or:
		c = x | y
	case Xor:
		c = x ^ y
	case Shl:
		c = x << (y & 63)
	case Shr:
		c = x >> (y & 63)
	case ShrU:
		c = int64(ux >> (y & 63))
	default:
		return 0, false
	}
	return c, true
}

func (b *Builder) foldByConstant(v, x *Value, c int64) *Value {
	switch v.Op {
	case Sub:
		return b.Op(Add, x, b.Int(-c))
	case Add:
		if inner, d := x.PlusConst(); d != 0 {
			return b.Emit(Value{Op: Add, Type: Int, Args: []*Value{inner, b.Int(c + d)}, Range: x.Range.Plus(Range{c, c})})
		} else if c == 0 {
			return x
		}
	case Mul:
		switch c {
		case 1:
			return x
		case 0:
			return b.Int(0)
		case -1:
			return b.Negate(x)
		}
	case And:
		if c&(c+1) == 0 && x.Range.Lo >= 0 && x.Range.Hi <= c {
			return x
		}
	case Div, DivU, Rem, RemU:
		if c > 0 {
			return b.divide(v.Op, x, c)
		}
	}
	return v
}

func (b *Builder) foldFloat(v, x *Value, c float64) *Value {
	if x.Op == Const {
		a := x.Float()
		// The sign of a NaN is left to the processor.
		if r := [...]float64{a + c, a - c, a * c, a / c}[v.Op-Add]; !math.IsNaN(r) {
			return b.Float(v.Type, r)
		}
	}
	const fraction = 1<<52 - 1
	if v.Op == Div && math.Float64bits(c)&fraction == 0 && 0x1p-1000 < math.Abs(c) && math.Abs(c) < 0x1p1000 {
		return b.Op(Mul, x, b.Float(v.Type, 1/c)) // The reciprocal of a power of two is exact.
	}
	return v
}

// divide divides by a positive constant with multiplications and shifts, after Granlund and
// Montgomery, "Division by invariant integers using multiplication" (1994).
func (b *Builder) divide(op Op, x *Value, d int64) *Value {
	signed, natural := op == Div || op == Rem, x.Range.Lo >= 0
	l := int64(bits.Len64(uint64(d - 1))) // ⌈log₂ d⌉
	shift := func(op Op, x *Value, n int64) *Value { return b.Op(op, x, b.Int(n)) }
	// magic returns the low 64 bits of ⌊2ⁿ/d⌋ + 1.
	magic := func(n int64) *Value {
		q, _ := bits.Div64(uint64(1)<<(n-64)%uint64(d), 0, uint64(d))
		return b.Int(int64(q + 1))
	}
	var q *Value
	switch isPower := d&(d-1) == 0; {
	case d == 1 || isPower && (natural || !signed):
		if op == Rem || op == RemU {
			return b.Op(And, x, b.Int(d-1))
		}
		q = shift(ShrU, x, l)
	case isPower: // A negative x is rounded up.
		q = shift(Shr, b.Op(Add, x, shift(ShrU, shift(Shr, x, 63), 64-l)), l)
	case natural:
		q = shift(ShrU, b.Op(MulHighU, x, magic(63+l)), l-1)
	case signed:
		q = b.Op(Sub, shift(Shr, b.Op(Add, b.Op(MulHigh, x, magic(63+l)), x), l-1), shift(Shr, x, 63))
	default:
		high := b.Op(MulHighU, x, magic(64+l))
		q = shift(ShrU, b.Op(Add, shift(ShrU, b.Op(Sub, x, high), 1), high), l-1)
	}
	if op == Div || op == DivU {
		return q
	}
	return b.Emit(Value{Op: Sub, Type: Int, Args: []*Value{x, b.Op(Mul, q, b.Int(d))}, Range: remainderRange(op, x.Range, Range{d, d})})
}
