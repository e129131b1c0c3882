package lir

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"testing"
)

// evaluate computes an integer from the one parameter, and checks the range of each value on the way.
func evaluate(t *testing.T, v *Value, param int64) (x int64) {
	arg := func(i int) int64 { return evaluate(t, v.Args[i], param) }
	switch v.Op {
	case Const:
		x = v.Int
	case Param:
		x = param
	case Extend:
		x = v.Mem.Extend(arg(0))
	case MulHigh, MulHighU:
		a, b := arg(0), arg(1)
		high, _ := bits.Mul64(uint64(a), uint64(b))
		if x = int64(high); v.Op == MulHigh {
			x -= a>>63&b + b>>63&a
		}
	default:
		x, _ = computeInt(v.Op, arg(0), arg(1))
	}
	if x < v.Range.Lo || x > v.Range.Hi {
		t.Fatalf("%v is %d for the parameter %d, outside %v", v, x, param, v.Range)
	}
	return x
}

func edgy(r *rand.Rand) int64 {
	x := [...]int64{0, 1 << r.IntN(64), math.MaxInt64, r.Int64N(100), r.Int64() >> r.IntN(63)}[r.IntN(5)] + r.Int64N(3) - 1
	return x * (1 - 2*r.Int64N(2))
}

// TestFoldingKeepsValuesAndRanges builds chains of operations with constants, on a parameter with some range.
func TestFoldingKeepsValuesAndRanges(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	ops := []Op{Add, Sub, Mul, Div, DivU, Rem, RemU, And, Or, Xor, Shl, Shr, ShrU, Extend}
	for range 100_000 {
		f := new(Func)
		b := f.At(f.NewBlock())
		param, p, q := edgy(r), edgy(r), edgy(r)
		v, want := b.Emit(Value{Op: Param, Type: Int, Range: Range{min(param, p), max(param, q)}}), param
		for range 1 + r.IntN(3) {
			switch op, c := ops[r.IntN(len(ops))], edgy(r); {
			case op == Extend:
				mem := Mem(r.IntN(int(U32) + 1))
				v, want = b.Extend(v, mem), mem.Extend(want)
			case op >= Shl:
				c &= 63
				fallthrough
			case c != 0:
				v = b.Op(op, v, b.Int(c))
				want, _ = computeInt(op, want, c)
			}
		}
		if got := evaluate(t, v, param); got != want {
			t.Fatalf("for the parameter %d, got %d, want %d:\n%v", param, got, want, f)
		}
		limit := edgy(r)
		for cond, truth := range map[Cond]bool{Eq: want == limit, Lt: want < limit, NotLe: want > limit, LtU: uint64(want) < uint64(limit), LeU: uint64(want) <= uint64(limit)} {
			if holds, known := (Test{cond, v, b.Int(limit)}).Decide(); known && holds != truth {
				t.Fatalf("%d in %v %s %d is taken to be %t", want, v.Range, condNames[cond], limit, holds)
			}
		}
	}
}
