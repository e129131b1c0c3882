package fig

import (
	"math"
	"strconv"

	"gonum.org/v1/plot"
)

// ticker chooses round values, and labels them with powers of ten where those are shorter.
type ticker struct {
	most    int // labels that the axis has room for; 0 for a usual number
	log     bool
	integer bool // the axis counts rows, states or the like
}

func (t ticker) Ticks(lo, hi float64) []plot.Tick {
	if t.most == 0 {
		t.most = 7
	}
	t.most = max(t.most, 3)
	switch {
	case !(lo < hi) || !finite(lo) || !finite(hi):
		return nil
	case t.log && lo > 0 && hi/lo > 8:
		return t.decades(lo, hi)
	}
	return t.linear(lo, hi)
}

// roundUp returns the least of 1, 2, 5, 10, 20, ... times 10^exponent that is at least v.
func roundUp(v float64) (mantissa, exponent int) {
	exponent = int(math.Floor(log10(v)))
	for _, m := range []int{1, 2, 5} {
		if decimal(int64(m), exponent) >= v*(1-1e-9) {
			return m, exponent
		}
	}
	return 1, exponent + 1
}

// log10 is right for subnormal numbers too, which math.Log10 is not on every architecture.
func log10(v float64) float64 { return math.Log2(v) * (math.Ln2 / math.Ln10) }

// decimal returns the float64 nearest to m·10^e, so that a tick at 0.3 lies on an axis that ends there.
func decimal(m int64, e int) float64 {
	v, _ := strconv.ParseFloat(strconv.FormatInt(m, 10)+"e"+strconv.Itoa(e), 64) // ±Inf when out of range
	return v
}

func (t ticker) linear(lo, hi float64) []plot.Tick {
	size := max(math.Abs(lo), math.Abs(hi))
	least := max(hi/float64(t.most)-lo/float64(t.most), size*1e-15, math.SmallestNonzeroFloat64)
	if t.integer {
		least = max(least, 1)
	}
	m, e := roundUp(least)
	step := decimal(int64(m), e)
	var ticks []plot.Tick
	for k := int64(math.Floor(lo / step)); k <= int64(math.Ceil(hi/step)); k++ {
		v := decimal(k*int64(m), e)
		switch {
		case v < lo || v > hi:
			continue
		case v == 0:
			ticks = append(ticks, plot.Tick{Label: "0"})
		case size < 1e-3 || size >= 1e6:
			digits := len(strconv.FormatInt(max(k, -k)*int64(m), 10))
			ticks = append(ticks, plot.Tick{Value: v, Label: scientific(v, digits)})
		default:
			ticks = append(ticks, plot.Tick{Value: v, Label: minus(strconv.FormatFloat(v, 'f', max(-e, 0), 64))})
		}
	}
	if len(ticks) < 2 && t.most < 12 {
		t.most++
		return t.linear(lo, hi)
	}
	return ticks
}

// decades labels powers of ten: every few over a wide range, and with 2 and 5 times each over a narrow one.
func (t ticker) decades(lo, hi float64) []plot.Tick {
	width := log10(hi) - log10(lo)
	every := 1
	if most := float64(max(t.most, 5)); width > most { // five leave at least two labels after rounding
		m, e := roundUp(width / most)
		every = int(decimal(int64(m), e))
	}
	short := lo >= 1e-3 && hi < 1e5
	var ticks []plot.Tick
	for e := int(math.Floor(log10(lo))); e <= int(math.Ceil(log10(hi))); e++ {
		for m := int64(1); m < 10; m++ {
			tick := plot.Tick{Value: decimal(m, e)}
			labelled := m == 1 && e%every == 0 || (m == 2 || m == 5) && width < max(2, float64(t.most)/3)
			switch {
			case tick.Value < lo || tick.Value > hi:
				continue
			case !labelled:
				if m > 1 && width > float64(min(t.most, 8)) || every > 10 {
					continue
				}
			case short:
				tick.Label = strconv.FormatFloat(tick.Value, 'f', -1, 64)
			case m == 1:
				tick.Label = "10" + script(e, superscripts)
			default:
				tick.Label = scientific(tick.Value, 1)
			}
			ticks = append(ticks, tick)
		}
	}
	return ticks
}
