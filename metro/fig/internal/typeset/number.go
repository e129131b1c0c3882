package typeset

import (
	"math"
	"strconv"
	"strings"

	"metrolab/metro/numfmt"
)

// Number writes v to four significant digits, as in 0.25 and 2.082×10⁻⁷.
func Number(v float64) string {
	if a := math.Abs(v); a == 0 || !finite(v) || a >= 1e-3 && a < 1e4 {
		return Minus(strconv.FormatFloat(v, 'g', 4, 64))
	}
	return Scientific(v, 4)
}

// Scientific writes a finite v with a power of ten and no trailing zeros.
func Scientific(v float64, digits int) string {
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(v, 'e', max(digits, 1)-1, 64), "e")
	if strings.Contains(mantissa, ".") {
		mantissa = strings.TrimRight(strings.TrimRight(mantissa, "0"), ".")
	}
	e, _ := strconv.Atoi(exponent) // FormatFloat wrote it
	return Minus(mantissa) + "×10" + Superscript(e)
}

// FromLog writes a number given with its logarithm, which still has the digits if the number has underflowed.
func FromLog(v, log float64) string {
	// 1e-300 is a round number above 2.2e-308, below which a float64 loses digits.
	if v > 1e-300 || !finite(log) {
		return Number(v)
	}
	mantissa, exponent := numfmt.Split(log, 4)
	return Number(mantissa) + "×10" + Superscript(int(exponent))
}

// Minus replaces the hyphen of a formatted number by a minus sign.
func Minus(s string) string { return strings.Replace(s, "-", "−", 1) }

// Superscript writes n in Unicode superscripts.
func Superscript(n int) string { return inScript(Minus(strconv.Itoa(n)), superscripts) }

// Subscript writes n in Unicode subscripts.
func Subscript(n int) string { return inScript(Minus(strconv.Itoa(n)), subscripts) }

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }
