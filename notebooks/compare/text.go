package compare

import (
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	// relativeError is what a long computation may lose to rounding.
	relativeError = 1e-9
	// manyDigits is how many a number needs before its last may be off by one.
	// In a shorter one that is far more likely a change than a rounding.
	manyDigits = 6

	// The range in which the error of a result near 1 falls.
	leastResidue, greatestResidue = 1e-18, 1e-11

	shownLines = 6   // of those that differ in one text
	shownWidth = 160 // of a line
)

// tokens cuts text into durations as Go prints them, places in cells, numbers,
// words and single marks.
var tokens = regexp.MustCompile(`((?:\d+h)?(?:\d+m)?\d+(?:\.\d+)?[nµm]?s\b|cell \d+, line)|([-+]?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)|[\pL_][\pL\d_]*|\S`)

var smallNumeral = regexp.MustCompile(`−|×10⁻[⁰¹²³⁴-⁹]+`)

// compareText returns the lines that differ, or nil.
func compareText(stored, fresh string) (details []string) {
	if stored == fresh {
		return nil
	}
	was, is := lines(stored), lines(fresh)
	// With the equal ends set aside, an added line does not shift all the others.
	first := 0
	for first < min(len(was), len(is)) && sameLine(was[first], is[first]) {
		first++
	}
	was, is = was[first:], is[first:]
	for len(was) > 0 && len(is) > 0 && sameLine(was[len(was)-1], is[len(is)-1]) {
		was, is = was[:len(was)-1], is[:len(is)-1]
	}
	differing := 0
	for i := range max(len(was), len(is)) {
		from := 0
		if i < min(len(was), len(is)) {
			if sameLine(was[i], is[i]) {
				continue
			}
			from = commonRunes(was[i], is[i])
		}
		if differing++; differing > shownLines {
			continue
		}
		if i < len(was) {
			details = append(details, "- "+excerpt(was[i], from))
		}
		if i < len(is) {
			details = append(details, "+ "+excerpt(is[i], from))
		}
	}
	if differing > shownLines {
		details = append(details, fmt.Sprintf("and %d more lines", differing-shownLines))
	}
	return details
}

func lines(text string) []string {
	if text = strings.TrimRight(text, "\r\n"); text == "" {
		return nil
	}
	return strings.Split(text, "\n")
}

func commonRunes(a, b string) (n int) {
	x, y := []rune(a), []rune(b)
	for n < min(len(x), len(y)) && x[n] == y[n] {
		n++
	}
	return n
}

// excerpt shortens a line to the part around the given character.
func excerpt(line string, around int) string {
	runes := []rune(line)
	if start := around - shownWidth/2; start > 0 && around >= shownWidth-20 {
		runes = append([]rune("…"), runes[start:]...)
	}
	if len(runes) > shownWidth {
		return string(runes[:shownWidth]) + "…"
	}
	return string(runes)
}

// plainNumerals turns the −2.2×10⁻¹⁶ of a figure's description into -2.2e-16.
var plainNumerals = strings.NewReplacer("−", "-", "×10⁻", "e-",
	"⁰", "0", "¹", "1", "²", "2", "³", "3", "⁴", "4", "⁵", "5", "⁶", "6", "⁷", "7", "⁸", "8", "⁹", "9")

func tokenize(line string) [][]string {
	return tokens.FindAllStringSubmatch(smallNumeral.ReplaceAllStringFunc(line, plainNumerals.Replace), -1)
}

func sameLine(a, b string) bool {
	const ignored, number = 1, 2 // the groups of tokens
	return a == b || slices.EqualFunc(tokenize(a), tokenize(b), func(x, y []string) bool {
		return x[0] == y[0] || x[ignored] != "" && y[ignored] != "" || x[number] != "" && y[number] != "" && sameNumber(x[0], y[0])
	})
}

// A numeral is a number as it was printed.
type numeral struct {
	value  float64
	whole  bool    // It has neither a point nor an exponent.
	digits int     // that are significant
	unit   float64 // of the last digit
}

func parseNumeral(text string) (n numeral, ok bool) {
	mantissa, exponent, _ := strings.Cut(strings.ToLower(text), "e")
	integer, fraction, _ := strings.Cut(mantissa, ".")
	power, _ := strconv.Atoi(exponent) // 0 if there is none
	value, err := strconv.ParseFloat(text, 64)
	return numeral{
		value:  value,
		whole:  text == integer,
		digits: len(strings.TrimLeft(integer+fraction, "+-0")),
		unit:   math.Pow10(power - len(fraction)),
	}, err == nil && (value != 0 || strings.Trim(mantissa, "+-0.") == "")
}

// sameNumber reports whether two different numerals may be one result, rounded
// on two processors.
func sameNumber(a, b string) bool {
	x, okX := parseNumeral(a)
	y, okY := parseNumeral(b)
	switch {
	case !okX || !okY: // beyond the range of float64
		return false
	case x.isResidue() && y.isResidue():
		return true
	case x.whole && y.whole:
		return false
	}
	allowed := relativeError * max(math.Abs(x.value), math.Abs(y.value))
	if max(x.digits, y.digits) >= manyDigits { // %g drops trailing zeros from the other.
		allowed = max(allowed, 1.5*min(x.unit, y.unit))
	}
	return math.Abs(x.value-y.value) <= allowed
}

// isResidue reports whether n looks like what rounding leaves of a difference
// that should be zero. A spectral gap can be as small and must still be compared,
// so n must also be printed roughly, or have as few bits as cancellation leaves.
func (n numeral) isResidue() bool {
	const roughDigits, fewBits = 3, 16
	size := math.Abs(n.value)
	return size == 0 || leastResidue <= size && size <= greatestResidue && (n.digits <= roughDigits || big.NewFloat(size).MinPrec() <= fewBits)
}
