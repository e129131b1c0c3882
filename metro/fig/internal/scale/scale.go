package scale

import (
	"math"
	"strconv"

	"metrolab/metro/internal/ieee"
)

// Finite reports whether v is neither infinite nor NaN.
func Finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// Lerp returns the value a fraction t of the way from a to b. It does not form b - a, which may overflow.
func Lerp(a, b, t float64) float64 { return a*(1-t) + b*t }

// Linear is plot.LinearScale without its overflow on ranges wider than the largest float64.
type Linear struct{}

// Normalize returns (v - lo)/(hi - lo).
func (Linear) Normalize(lo, hi, v float64) float64 {
	if width, part := hi-lo, v-lo; Finite(width) && Finite(part) {
		return part / width // halving would round away the difference between subnormal numbers
	}
	return (v/2 - lo/2) / (hi/2 - lo/2)
}

// Log is plot.LogScale with NaN or -Inf, in place of a panic, for values that are not positive.
type Log struct{}

// Normalize returns log(v/lo)/log(hi/lo).
func (Log) Normalize(lo, hi, v float64) float64 {
	start := math.Log2(lo)
	return (math.Log2(v) - start) / (math.Log2(hi) - start)
}

// Spaced returns n+1 ascending numbers from lo to hi, evenly spaced on a linear or logarithmic axis.
func Spaced(lo, hi float64, n int, log bool) []float64 {
	ends := Extent{Lo: lo, Hi: hi}
	if log {
		ends = Extent{Lo: ieee.Log(lo), Hi: ieee.Log(hi)}
	}
	x := append(make([]float64, 0, n+1), lo)
	for i := 1; i < n; i++ {
		v := ends.At(float64(i) / float64(n))
		if log {
			v = math.Exp(v)
		}
		x = append(x, min(max(v, x[i-1]), hi)) // whatever the rounding
	}
	return append(x, hi)
}

// Log10 returns the common logarithm. It is right for subnormal numbers too, which math.Log10 is not
// on every architecture.
func Log10(v float64) float64 { return math.Log2(v) * (math.Ln2 / math.Ln10) }

// Decimal returns the float64 nearest to m·10^e, so that a tick at 0.3 lies on an axis that ends there.
func Decimal(m int64, e int) float64 {
	v, _ := strconv.ParseFloat(strconv.FormatInt(m, 10)+"e"+strconv.Itoa(e), 64) // ±Inf when out of range
	return v
}

// RoundTo rounds a positive v to so many significant digits.
func RoundTo(v float64, digits int) float64 {
	e := int(math.Floor(Log10(v))) + 1 - digits
	return Decimal(int64(math.Round(v/Decimal(1, e))), e)
}
