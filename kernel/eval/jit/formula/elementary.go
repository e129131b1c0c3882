package formula

import (
	"math"

	"metrolab/kernel/eval/jit"
	"metrolab/kernel/eval/jit/lir"
)

// The methods and their coefficients are those that package math has on amd64: Shibata's for exp
// ("Efficient evaluation methods of elementary functions suitable for SIMD computation", 2010), Sun's
// fdlibm for the logarithms, and Moshier's Cephes for the sine and the cosine. The order of the
// operations matters to the last bit.
var inlineForms = map[string]inlineForm{
	"math.Exp":   exp,
	"math.Log":   log,
	"math.Log1p": log1p,
	"math.Sin":   func(e expr, x []value) (value, []lir.Test) { return sine(e, x[0], false) },
	"math.Cos":   func(e expr, x []value) (value, []lir.Test) { return sine(e, x[0], true) },
	"math.Pow":   pow,
	"math.Min": func(e expr, x []value) (value, []lir.Test) { // An infinity wins over a NaN, unlike in min.
		least := e.Op(lir.Min, x...)
		return least, []lir.Test{{Cond: lir.Le, X: least, Y: least}}
	},
	"math.Max": func(e expr, x []value) (value, []lir.Test) {
		least := e.Op(lir.Min, e.Negate(x[0]), e.Negate(x[1]))
		return e.Negate(least), []lir.Test{{Cond: lir.Le, X: least, Y: least}}
	},
}

// exp writes x as k ln 2 + 16 r, sums the series of exp(r) - 1, and squares four times.
func exp(e expr, args []value) (value, []lir.Test) {
	if !jit.Host.Fuses {
		return nil, nil
	}
	const (
		ln2Upper, ln2Lower = 0.69314718055966295651160180568695068359375, 0.28235290563031577122588448175013436025525412068e-12
		normal, vanishes   = 700, -750 // Up to the first the result is a normal number, and below the second 0.
	)
	x := args[0]
	rounded := e.add(e.mul(x, e.of(math.Log2E)), e.of(1.5*integers))
	k := e.sub(rounded, e.of(1.5*integers))
	r := e.mul(e.Op(lir.FMA, k, e.of(-ln2Lower), e.Op(lir.FMA, k, e.of(-ln2Upper), x)), e.of(1.0/16))
	series := e.of(1.0 / 40320)
	for _, factorial := range []float64{5040, 720, 120, 24, 6, 2, 1} {
		series = e.Op(lir.FMA, series, r, e.of(1/factorial))
	}
	y := e.mul(r, series)
	for range 3 { // (1 + y)² - 1
		y = e.mul(y, e.add(y, e.of(2)))
	}
	y = e.Op(lir.FMA, y, e.add(y, e.of(2)), e.of(1))
	power := e.shift(lir.Shl, e.Op(lir.AddBits, rounded, e.bits(1023)), 52)
	zero := less(x, e.of(vanishes))
	return e.Select(zero, e.of(0), e.mul(y, power)), []lir.Test{less(e.Select(zero, e.of(0), e.abs(x)), e.of(normal))}
}

// The logarithms write their argument as 2^k (1 + f), with 1 + f near 1. With s = f/(2 + f),
// log(1 + f) = f - f²/2 + s (f²/2 + R), where R is a polynomial in s².
const (
	r1, r2, r3, r4 = 6.666666666666735130e-01, 3.999999999940941908e-01, 2.857142874366239149e-01, 2.222219843214978396e-01
	r5, r6, r7     = 1.818357216161805012e-01, 1.531383769920937332e-01, 1.479819860511658591e-01

	ln2High, ln2Low = 6.93147180369123816490e-01, 1.90821492927058770002e-10
)

// logarithm finishes either of them. small is what is added to the small terms, besides k's share.
func logarithm(e expr, k, f value, polynomial func(s2 value) value, small func(share value) value) value {
	s, half := e.div(f, e.add(f, e.of(2))), e.mul(e.mul(f, e.of(0.5)), f)
	rest := e.add(e.mul(s, e.add(half, polynomial(e.mul(s, s)))), small(e.mul(k, e.of(ln2Low))))
	return e.sub(e.mul(k, e.of(ln2High)), e.sub(e.sub(half, rest), f))
}

// reduce returns k and f for a positive normal number. It halves a mantissa from the given one on.
func reduce(e expr, x value, halveFrom float64) (k, f value) {
	m, k := e.mantissa(x), e.exponent(x)
	keep := less(m, e.of(halveFrom))
	return e.Select(keep, k, e.add(k, e.of(1))), e.sub(e.Select(keep, m, e.mul(m, e.of(0.5))), e.of(1))
}

func log(e expr, args []value) (value, []lir.Test) {
	x := args[0]
	k, f := reduce(e, x, math.Nextafter(math.Sqrt2, 2))
	polynomial := func(s2 value) value {
		s4 := e.mul(s2, s2)
		return e.add(e.mul(s2, e.horner(s4, r7, r5, r3, r1)), e.mul(s4, e.horner(s4, r6, r4, r2)))
	}
	return logarithm(e, k, f, polynomial, func(share value) value { return share }), []lir.Test{less(e.of(0x1p-1022), x), less(x, e.of(math.Inf(1)))}
}

func log1p(e expr, args []value) (value, []lir.Test) {
	const nearFrom, nearTo = -2.928932188134524755992e-01, 4.142135623730950488017e-01 // Between them f is x.
	x, zero, one := args[0], e.of(0), e.of(1)
	u := e.add(x, one)
	k, f := reduce(e, u, math.Sqrt2)
	near := func(inside, outside value) value {
		return e.Select(less(e.of(nearFrom), x), e.Select(less(x, e.of(nearTo)), inside, outside), outside)
	}
	k, f = near(zero, k), near(x, f)
	// What the rounding of u has lost, over u.
	lost := e.div(e.Select(less(u, e.of(2)), e.sub(x, e.sub(u, one)), e.sub(one, e.sub(u, x))), u)
	lost = e.Select(lir.Test{Cond: lir.Eq, X: k, Y: zero}, zero, lost)
	polynomial := func(s2 value) value { return e.mul(s2, e.horner(s2, r7, r6, r5, r4, r3, r2, r1)) }
	y := logarithm(e, k, f, polynomial, func(share value) value { return e.add(share, lost) })

	// Package math has other formulas for a tiny x, and for a u that is nearly a power of two.
	tiny := less(e.abs(x), e.of(0x1p-29))
	return e.Select(tiny, e.sub(x, e.mul(e.mul(x, x), e.of(0.5))), y),
		[]lir.Test{less(zero, u), less(x, e.of(0x1p53)), less(e.of(0x1p-40), e.Select(tiny, one, e.abs(f)))}
}

// sine writes |x| as j π/4 + z with an even j. Bit 1 of j chooses between the polynomials of sin z and cos z.
func sine(e expr, x value, cosine bool) (value, []lir.Test) {
	if !jit.Host.Rounds {
		return nil, nil
	}
	const limit = 1 << 29 // Beyond it, three parts of π/4 are not enough.
	size := e.abs(x)
	j := e.add(e.Round(e.mul(size, e.of(4/math.Pi)), lir.ToZero), e.of(integers))
	j = e.Op(lir.And, e.Op(lir.AddBits, j, e.bits(1)), e.bits(^1))
	z, multiple := size, e.sub(j, e.of(integers))
	for _, part := range []float64{7.85398125648498535156e-1, 3.77489470793079817668e-8, 2.69515142907905952645e-15} {
		z = e.sub(z, e.mul(multiple, e.of(part)))
	}
	z2 := e.mul(z, z)
	sin := e.add(z, e.mul(e.mul(z, z2), e.horner(z2, 1.58962301576546568060e-10, -2.50507477628578072866e-8,
		2.75573136213857245213e-6, -1.98412698295895385996e-4, 8.33333333332211858878e-3, -1.66666666666666307295e-1)))
	cos := e.add(e.sub(e.of(1), e.mul(z2, e.of(0.5))), e.mul(e.mul(z2, z2), e.horner(z2, -1.13585365213876817300e-11, 2.08757008419747316778e-9,
		-2.75573141792967388112e-7, 2.48015872888517045348e-5, -1.38888888888730564116e-3, 4.16666666666665929218e-2)))

	// Each bit is moved to the place of the sign.
	bit1, bit2 := e.sign(e.shift(lir.Shl, j, 62)), e.shift(lir.Shl, j, 61)
	first, second, flip := sin, cos, x
	if cosine {
		first, second, flip = cos, sin, bit1
	}
	y := e.Select(less(e.Op(lir.Or, bit1, e.of(1)), e.of(0)), second, first)
	return e.Op(lir.Xor, y, e.sign(e.Op(lir.Xor, bit2, flip))), []lir.Test{less(size, e.of(limit))}
}

// pow squares repeatedly, for a small constant integer. Package math does so with the mantissa, which
// rounds alike as long as no product leaves the normal numbers.
func pow(e expr, args []value) (value, []lir.Test) {
	const largest, safe = 64, 0x1p1000
	x, n := args[0], args[1].Float()
	if args[1].Op != lir.Const || n == 0 || math.Abs(n) > largest || n != math.Trunc(n) {
		return nil, nil
	}
	var y value
	for bits := int(math.Abs(n)); bits > 0; bits, x = bits/2, e.mul(x, x) {
		if bits%2 == 1 && y == nil {
			y = x
		} else if bits%2 == 1 {
			y = e.mul(y, x)
		}
	}
	tests := []lir.Test{less(e.of(1/safe), e.abs(y)), less(e.abs(y), e.of(safe))}
	if n < 0 {
		y = e.div(e.of(1), y)
	}
	return y, tests
}
