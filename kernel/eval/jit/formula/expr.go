package formula

import "metrolab/kernel/eval/jit/lir"

// An expr builds expressions of one floating-point type, which may be a vector.
type expr struct {
	*lir.Builder
	t lir.Type
}

type value = *lir.Value

func (e expr) of(x float64) value   { return e.Float(e.t, x) }
func (e expr) bits(x int64) value   { return e.Const(e.t, x) }
func (e expr) add(x, y value) value { return e.Op(lir.Add, x, y) }
func (e expr) sub(x, y value) value { return e.Op(lir.Sub, x, y) }
func (e expr) mul(x, y value) value { return e.Op(lir.Mul, x, y) }
func (e expr) div(x, y value) value { return e.Op(lir.Div, x, y) }
func (e expr) abs(x value) value    { return e.Op(lir.And, x, e.bits(1<<63-1)) }
func (e expr) sign(x value) value   { return e.Op(lir.And, x, e.SignBit(e.t)) }

func (e expr) shift(op lir.Op, x value, n int64) value { return e.Op(op, x, e.Int(n)) }

func less(x, y value) lir.Test { return lir.Test{Cond: lir.Lt, X: x, Y: y} }

// horner evaluates a polynomial whose coefficients are given from the highest down.
func (e expr) horner(x value, coefficients ...float64) value {
	sum := e.of(coefficients[0])
	for _, c := range coefficients[1:] {
		sum = e.add(e.mul(sum, x), e.of(c))
	}
	return sum
}

// integers is the float64 from which on a unit in the last place is 1. So the sum
// of it and a small integer holds that integer in its low bits.
const integers = 0x1p52

// exponent returns the exponent of a positive normal number, as a float.
func (e expr) exponent(x value) value {
	const bias = 1023
	return e.sub(e.Op(lir.Or, e.shift(lir.ShrU, x, 52), e.of(integers)), e.of(integers+bias))
}

// mantissa returns that of a normal number, in [1, 2).
func (e expr) mantissa(x value) value {
	return e.Op(lir.Or, e.Op(lir.And, x, e.bits(1<<52-1)), e.of(1))
}
