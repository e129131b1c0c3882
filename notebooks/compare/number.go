package compare

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// relativeError is how far apart two roundings of one result may be, as a fraction
// of its size. Package metro finds eigenvalues to 1e-10 and displays ten digits, of
// which the last is worth up to 1e-9.
const relativeError = 1e-9

// tokens cuts a line into numbers with the spaces around them, words and single
// characters. Digits in a word, as in x1, are part of the word.
var tokens = regexp.MustCompile(`( *[-+]?\d+(?:\.\d+)?(?:[eE][-+]?\d+)? *)|[\pL_][\pL\d_]*|(?s:.)`)

// sameLine reports whether two lines are equal but for the rounding of numbers.
func sameLine(a, b string) bool {
	if a == b {
		return true
	}
	x, y := tokens.FindAllStringSubmatch(a, -1), tokens.FindAllStringSubmatch(b, -1)
	return slices.EqualFunc(x, y, func(x, y []string) bool {
		const number = 1 // the group of tokens
		return x[0] == y[0] || x[number] != "" && y[number] != "" && sameField(x[0], y[0])
	})
}

// sameField compares two numerals with the spaces around them. Those may differ only
// as a column's padding does, by making up for a numeral of another length.
func sameField(a, b string) bool {
	x, y := strings.Trim(a, " "), strings.Trim(b, " ")
	return sameNumber(x, y) && (strings.Replace(a, x, y, 1) == b || len(x) != len(y) && len(a) == len(b))
}

// sameNumber reports whether two numerals may be one result, rounded on two
// processors. The measure is relative, so 0 is near to nothing else.
func sameNumber(a, b string) bool {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	switch {
	case errX != nil || errY != nil: // beyond the range of float64
		return false
	case isZero(a): // A sign is all that can tell two zeros apart.
		return strings.TrimLeft(a, "+-") == strings.TrimLeft(b, "+-")
	case x == y: // Rounding changes the value. This is a change of format, or of digits that no float64 has.
		return false
	case !strings.ContainsAny(a+b, ".eE"): // Whole numbers count things.
		return false
	}
	return math.Abs(x-y) <= relativeError*max(math.Abs(x), math.Abs(y))
}

// isZero looks at the digits, since 1e-400 also parses as 0.
func isZero(numeral string) bool {
	mantissa, _, _ := strings.Cut(strings.ToLower(numeral), "e")
	return strings.Trim(mantissa, "+-0.") == ""
}
