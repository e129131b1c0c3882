package page

import (
	"math"
	"math/bits"
	"slices"
	"strconv"

	"metrolab/notebooks/panel"
)

const (
	choiceSteps = 20  // an IntSlider with no more is a choice
	sliderSteps = 40  // at most
	logSteps    = 32  // exactly
	playSteps   = 100 // at most
)

// isChoice reports whether every value of a control matters by itself. Any other control is
// a sweep, of which some evenly spread values give an idea.
func isChoice(c panel.Control) bool {
	return c.Kind == panel.Dropdown || c.Kind == panel.Checkbox || c.Kind == panel.IntSlider && c.Max-c.Min <= choiceSteps
}

// stops returns, in rising order, the values of a control that are worth a frame: its ends, and round numbers between.
func stops(c panel.Control) []float64 {
	values := []float64{c.Min, c.Max}
	switch c.Kind {
	case panel.Number: // It has no range to speak of.
		return nil
	case panel.LogSlider:
		lo, step := math.Log(c.Min), (math.Log(c.Max)-math.Log(c.Min))/logSteps
		for i := 1.0; i < logSteps; i++ {
			v := math.Exp(lo + i*step)
			values = append(values, roundTo(v, v*min(step, 1)/2))
		}
	case panel.Dropdown:
		values = append(values, multiples(c, MaxCalls)...)
	case panel.Play:
		values = append(values, multiples(c, playSteps)...)
	default:
		values = append(values, multiples(c, sliderSteps)...)
	}
	values = slices.DeleteFunc(values, func(v float64) bool { return !(c.Min <= v && v <= c.Max) })
	slices.Sort(values)
	return slices.Compact(values)
}

// multiples returns those of the least round step that covers a control's range in so many steps.
func multiples(c panel.Control, steps int) (values []float64) {
	least := (c.Max - c.Min) / float64(steps)
	if !c.Continuous() {
		least = max(least, 1)
	}
	unit := math.Pow10(exponent(least))
	step := 10 * unit
	for _, factor := range []float64{5, 2.5, 2, 1} {
		if s := factor * unit; s >= least*(1-1e-9) && (c.Continuous() || s == math.Trunc(s)) {
			step = s
		}
	}
	for i := range steps + 1 {
		values = append(values, roundTo((math.Ceil(c.Min/step)+float64(i))*step, unit/10))
	}
	return values
}

// exponent returns that of the largest power of ten that is no more than v, which must be positive.
func exponent(v float64) int { return int(math.Floor(math.Log10(v) + 1e-9)) }

// roundTo returns the number that one would type for v, with no digit that is worth much less than precision.
func roundTo(v, precision float64) float64 {
	if v == 0 || !(precision > 0) {
		return v
	}
	digits := min(max(exponent(math.Abs(v))-exponent(precision), 0), 16)
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'e', digits, 64), 64) // Beyond the range it is infinite.
	return rounded
}

// level tells how fine a sweep of n stops must be to have stop i. Level 0 has the ends and up to
// three stops between, and each further level halves the gaps.
func level(i, n int) int {
	if i == n-1 {
		return 0
	}
	return max(bits.Len(uint(n-2))-2-bits.TrailingZeros(uint(i)), 0)
}
