package formula

import (
	"math"

	"metrolab/kernel/eval/jit"
	"metrolab/kernel/eval/jit/lir"
)

// exactForms holds the functions whose result IEEE 754 or integer arithmetic fixes. Each
// returns nil, and emits nothing, if the processor lacks an instruction.
var exactForms = map[string]func(e expr, x []value) []value{
	"math.Abs":      func(e expr, x []value) []value { return []value{e.abs(x[0])} },
	"math.Sqrt":     func(e expr, x []value) []value { return []value{e.Op(lir.Sqrt, x[0])} },
	"math.Copysign": func(e expr, x []value) []value { return []value{e.Op(lir.Or, e.abs(x[0]), e.sign(x[1]))} },
	"math.Signbit":  func(e expr, x []value) []value { return []value{e.shift(lir.ShrU, e.As(lir.Int, lir.Bits, x[0]), 63)} },
	"math.NaN":      func(e expr, _ []value) []value { return []value{e.of(math.NaN())} },
	"math.IsNaN":    func(e expr, x []value) []value { return []value{e.Set(lir.Test{Cond: lir.Ne, X: x[0], Y: x[0]})} },
	"math.Inf": func(e expr, x []value) []value {
		return []value{e.Select(less(x[0], e.Int(0)), e.of(math.Inf(-1)), e.of(math.Inf(1)))}
	},
	"math.IsInf": func(e expr, x []value) []value {
		signed := e.Select(less(x[1], e.Int(0)), e.Negate(x[0]), e.Select(less(e.Int(0), x[1]), x[0], e.abs(x[0])))
		return []value{e.Set(less(e.of(math.MaxFloat64), signed))}
	},
	"math.Float64bits":     bitsAs(lir.Int),
	"math.Float32bits":     bitsAs(lir.Int),
	"math.Float64frombits": bitsAs(lir.F64),
	"math.Float32frombits": bitsAs(lir.F32),
	"math.Floor":           rounding(lir.Down),
	"math.Ceil":            rounding(lir.Up),
	"math.Trunc":           rounding(lir.ToZero),
	"math.RoundToEven":     rounding(lir.ToEven),
	"math.Round": func(e expr, x []value) []value {
		if !jit.Host.Rounds {
			return nil
		}
		// With 0.5 itself, the sum for the number just below 0.5 would round up to 1.
		half := e.Op(lir.Or, e.sign(x[0]), e.of(math.Nextafter(0.5, 0)))
		return []value{e.Round(e.add(x[0], half), lir.ToZero)}
	},
	"math.FMA": func(e expr, x []value) []value {
		if !jit.Host.Fuses {
			return nil
		}
		return []value{e.Op(lir.FMA, x...)}
	},

	"math/bits.OnesCount":    onesCount,
	"math/bits.OnesCount64":  onesCount,
	"math/bits.OnesCount32":  onesCount,
	"math/bits.OnesCount16":  onesCount,
	"math/bits.OnesCount8":   onesCount,
	"math/bits.Mul64":        func(e expr, x []value) []value { return []value{e.Op(lir.MulHighU, x...), e.mul(x[0], x[1])} },
	"math/bits.RotateLeft64": rotateLeft(lir.Full),
	"math/bits.RotateLeft32": rotateLeft(lir.U32),
}

func bitsAs(t lir.Type) func(expr, []value) []value {
	return func(e expr, x []value) []value { return []value{e.As(t, lir.Bits, x[0])} }
}

func rounding(direction int64) func(expr, []value) []value {
	return func(e expr, x []value) []value {
		if !jit.Host.Rounds {
			return nil
		}
		return []value{e.Round(x[0], direction)}
	}
}

// onesCount adds the bits in pairs, in fours and in bytes, and then the bytes by a product.
func onesCount(e expr, x []value) []value {
	and := func(x value, mask int64) value { return e.Op(lir.And, x, e.Int(mask)) }
	n := e.sub(x[0], and(e.shift(lir.ShrU, x[0], 1), 0x5555555555555555))
	n = e.add(and(n, 0x3333333333333333), and(e.shift(lir.ShrU, n, 2), 0x3333333333333333))
	n = and(e.add(n, e.shift(lir.ShrU, n, 4)), 0x0F0F0F0F0F0F0F0F)
	return []value{e.shift(lir.ShrU, e.mul(n, e.Int(0x0101010101010101)), 56)}
}

func rotateLeft(width lir.Mem) func(expr, []value) []value {
	return func(e expr, x []value) []value {
		count := func(n value) value { return e.Op(lir.And, n, e.Int(int64(width.Bits()-1))) }
		return []value{e.Extend(e.Op(lir.Or, e.Op(lir.Shl, x[0], count(x[1])), e.Op(lir.ShrU, x[0], count(e.Negate(x[1])))), width)}
	}
}
