// Package wide provides numbers with the precision of float64 and a far larger range.
//
// The exponent counts in steps of 2^400, so that a product of two mantissas is always in range, and
// most operations need no rescaling. Scaling is by powers of two, so sums, products and quotients
// round as those of float64 do. There are no infinities and no NaN.
package wide

import "math"

// A Float is m·2^(400·(e-bias)). Its zero value is 0.
//
// It is normal when 2^-200 <= |m| < 2^200, or when it is the zero value. Every function takes
// and returns normal numbers, except that a sum built by Accumulate needs Normal at the end.
type Float struct {
	m float64
	e int64
}

// MaxLog bounds the magnitude of the argument of Exp. Beyond it a float64 logarithm has errors of 0.1
// or more, and does not determine even the first digit.
const MaxLog = 1e15

const (
	bias    = 1 << 50 // gives 0, whose e is 0, an exponent below that of every other number
	step    = 0x1p400
	logStep = 400 * math.Ln2
	// logStep is split so that multiples of it can be taken off without rounding error.
	logStepHi = 0x1.1542457337d43p8
	logStepLo = logStep - logStepHi
)

// shrink[d] brings a mantissa to an exponent that is d steps higher. From three steps on it is far
// below the rounding of a sum, even of one that is not normal.
var shrink = [4]float64{1, 0x1p-400, 0x1p-800, 0}

// From converts a finite x.
func From(x float64) Float { return Float{x, bias}.Normal() }

// Exp returns e^x, for |x| <= MaxLog or x = -Inf.
func Exp(x float64) Float {
	if math.IsInf(x, -1) {
		return Float{}
	}
	e := math.Round(x / logStep)
	return Float{math.Exp(math.FMA(-e, logStepHi, x)) * math.Exp(-e*logStepLo), int64(e) + bias}.Normal()
}

// Normal returns x in normal form.
func (x Float) Normal() Float {
	if math.Float64bits(x.m)<<1>>53-(1023-200) < 400 { // by its exponent, it is normal already
		return x
	}
	if x.m == 0 {
		return Float{}
	}
	for a := math.Abs(x.m); a >= 0x1p200 && a <= math.MaxFloat64; a = math.Abs(x.m) {
		x = Float{x.m / step, x.e + 1}
	}
	for math.Abs(x.m) < 0x1p-200 {
		x = Float{x.m * step, x.e - 1}
	}
	return x
}

// Float64 returns the nearest float64, which may be zero or infinite.
func (x Float) Float64() float64 {
	if x.e == bias {
		return x.m
	}
	return math.Ldexp(x.m, 400*int(min(max(x.e-bias, -4), 4)))
}

// Log returns the natural logarithm of |x|.
func (x Float) Log() float64 {
	if x.m == 0 {
		return math.Inf(-1)
	}
	return math.Log(math.Abs(x.m)) + float64(x.e-bias)*logStep
}

// IsZero reports whether x is 0.
func (x Float) IsZero() bool { return x.m == 0 }

// Abs returns |x|.
func (x Float) Abs() Float { return Float{math.Abs(x.m), x.e} }

// Neg returns -x.
func (x Float) Neg() Float { return Float{-x.m, x.e} }

// TimesSign returns -x if y is negative, and otherwise x.
func (x Float) TimesSign(y Float) Float {
	if y.m < 0 {
		return x.Neg()
	}
	return x
}

// Add returns x + y.
func (x Float) Add(y Float) Float {
	return x.plus(y).Normal()
}

// Sub returns x - y.
func (x Float) Sub(y Float) Float { return x.Add(y.Neg()) }

// Mul returns x·y.
func (x Float) Mul(y Float) Float { return Float{x.m * y.m, x.e + y.e - bias}.Normal() }

// Scale returns a·x.
func (x Float) Scale(a float64) Float { return x.Mul(From(a)) }

// Div returns x/y, for y that is not 0.
func (x Float) Div(y Float) Float { return Float{x.m / y.m, x.e - y.e + bias}.Normal() }

// Sqrt returns the square root of x, which must not be negative.
func (x Float) Sqrt() Float {
	if x.e%2 != 0 {
		x = Float{x.m * step, x.e - 1}
	}
	return Float{math.Sqrt(x.m), (x.e + bias) / 2}.Normal()
}

// Less reports whether x < y.
func (x Float) Less(y Float) bool {
	return x.plus(y.Neg()).m < 0
}

// Max returns the larger of x and y.
func Max(x, y Float) Float {
	if x.Less(y) {
		return y
	}
	return x
}

// Min returns the smaller of x and y.
func Min(x, y Float) Float {
	if y.Less(x) {
		return y
	}
	return x
}

// Accumulate adds y to x without normalising. y may be such a sum itself.
func (x *Float) Accumulate(y Float) { *x = x.plus(y) }

// plus is Accumulate by value, which lets a sum stay in registers.
func (x Float) plus(y Float) Float {
	if x.e < y.e {
		x, y = y, x
	}
	x.m += y.m * shrink[min(x.e-y.e, 3)]
	return x
}

// Axpy accumulates a·x into y, whose elements then need Normal.
func Axpy(a Float, x, y []Float) {
	if a.m == 0 {
		return
	}
	y = y[:len(x)]
	e := a.e - bias
	for i, v := range x {
		y[i].Accumulate(Float{a.m * v.m, e + v.e})
	}
}

// ScatterAxpy accumulates a·x[k] into y[index[k]], whose elements then need Normal.
func ScatterAxpy(a Float, x, y []Float, index []int32) {
	if a.m == 0 {
		return
	}
	x = x[:len(index)]
	e := a.e - bias
	for k, i := range index {
		y[i].Accumulate(Float{a.m * x[k].m, e + x[k].e})
	}
}

// GatherDot returns a·b plus the sum of x[k]·y[index[k]]: a row of a sparse product.
func GatherDot(a, b Float, x, y []Float, index []int32) Float {
	sum := Float{a.m * b.m, a.e + b.e - bias}
	x = x[:len(index)]
	for k, i := range index {
		sum = sum.plus(Float{x[k].m * y[i].m, x[k].e + y[i].e - bias})
	}
	return sum.Normal()
}

// Norms returns the greatest |x[i]|/y[i] and the sum of |x[i]|·y[i], for y that are positive.
func Norms(x, y []Float) (peak, sum Float) {
	y = y[:len(x)]
	for i, v := range x {
		a, w := v.Abs(), y[i]
		sum = sum.plus(Float{a.m * w.m, a.e + w.e - bias})
		if (Float{peak.m * w.m, peak.e + w.e - bias}).Less(a) {
			peak = a.Div(w)
		}
	}
	return peak, sum.Normal()
}

// Dot returns the sum of x[i]·y[i].
func Dot(x, y []Float) Float {
	var sum Float
	y = y[:len(x)]
	for i, v := range x {
		sum = sum.plus(Float{v.m * y[i].m, v.e + y[i].e - bias})
	}
	return sum.Normal()
}
