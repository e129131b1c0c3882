// Package ticks chooses the ticks of an axis and writes their labels.
//
// A tick lies at the float64 nearest to its decimal label. Linear steps are 1, 2 or 5 times a power of
// ten, and labels use a power of ten where that is shorter. Unlike gonum/plot's default ticks, these
// are found on any finite range, however wide or narrow.
package ticks

import (
	"math"
	"strconv"

	"gonum.org/v1/plot"

	"metrolab/metro/fig/internal/scale"
	"metrolab/metro/fig/internal/typeset"
)

// A Marker is a plot.Ticker. The zero value suits a linear axis.
type Marker struct {
	Most    int // labels that the axis has room for; 0 stands for 7, and fewer than 3 for 3
	Log     bool
	Integer bool // the axis counts rows, states or the like
}

// Ticks returns the ticks from lo to hi, ascending, or nil unless lo < hi and both are finite.
func (t Marker) Ticks(lo, hi float64) []plot.Tick {
	if t.Most == 0 {
		t.Most = 7
	}
	t.Most = max(t.Most, 3)
	switch {
	case !(lo < hi) || !scale.Finite(lo) || !scale.Finite(hi):
		return nil
	case t.Log && lo > 0 && hi/lo > 8: // a narrower range holds too few of 1, 2, 5, 10, ..., and gets linear ticks
		return t.decades(lo, hi)
	}
	return t.linear(lo, hi)
}

// roundUp returns the least of 1, 2, 5, 10, 20, ... times 10^exponent that is at least v.
func roundUp(v float64) (mantissa, exponent int) {
	exponent = int(math.Floor(scale.Log10(v)))
	for _, m := range []int{1, 2, 5} {
		if scale.Decimal(int64(m), exponent) >= v*(1-1e-9) { // v may be a round number plus a rounding error
			return m, exponent
		}
	}
	return 1, exponent + 1
}

// linear labels the multiples of the least round step that gives at most t.Most intervals.
func (t Marker) linear(lo, hi float64) []plot.Tick {
	size := max(math.Abs(lo), math.Abs(hi))
	// A step below 1e-15 of the values would be only a few units in their last place.
	least := max(hi/float64(t.Most)-lo/float64(t.Most), size*1e-15, math.SmallestNonzeroFloat64)
	if t.Integer {
		least = max(least, 1)
	}
	m, e := roundUp(least)
	step := scale.Decimal(int64(m), e)
	var ticks []plot.Tick
	for k := int64(math.Floor(lo / step)); k <= int64(math.Ceil(hi/step)); k++ {
		v := scale.Decimal(k*int64(m), e)
		switch {
		case v < lo || v > hi:
			continue
		case v == 0:
			ticks = append(ticks, plot.Tick{Label: "0"})
		case size < 1e-3 || size >= 1e6:
			digits := len(strconv.FormatInt(max(k, -k)*int64(m), 10))
			ticks = append(ticks, plot.Tick{Value: v, Label: typeset.Scientific(v, digits)})
		default:
			ticks = append(ticks, plot.Tick{Value: v, Label: typeset.Minus(strconv.FormatFloat(v, 'f', max(-e, 0), 64))})
		}
	}
	if len(ticks) < 2 && t.Most < 12 { // the bound ends the search on a range with no two ticks
		t.Most++
		return t.linear(lo, hi)
	}
	return ticks
}

// decades labels powers of ten: every few over a wide range, and with 2 and 5 times each over a narrow one.
func (t Marker) decades(lo, hi float64) []plot.Tick {
	width := scale.Log10(hi) - scale.Log10(lo)
	every := 1
	if most := float64(max(t.Most, 5)); width > most { // five leave at least two labels after rounding
		m, e := roundUp(width / most)
		every = int(scale.Decimal(int64(m), e))
	}
	short := lo >= 1e-3 && hi < 1e5
	var ticks []plot.Tick
	for e := int(math.Floor(scale.Log10(lo))); e <= int(math.Ceil(scale.Log10(hi))); e++ {
		for m := int64(1); m < 10; m++ {
			tick := plot.Tick{Value: scale.Decimal(m, e)}
			labelled := m == 1 && e%every == 0 || (m == 2 || m == 5) && width < max(2, float64(t.Most)/3)
			switch {
			case tick.Value < lo || tick.Value > hi:
				continue
			case !labelled: // a minor tick, unless they would crowd
				if m > 1 && width > float64(min(t.Most, 8)) || every > 10 {
					continue
				}
			case short:
				tick.Label = strconv.FormatFloat(tick.Value, 'f', -1, 64)
			case m == 1:
				tick.Label = "10" + typeset.Superscript(e)
			default:
				tick.Label = typeset.Scientific(tick.Value, 1)
			}
			ticks = append(ticks, tick)
		}
	}
	return ticks
}
