package scale

import (
	"math"

	"metrolab/metro/fig/internal/typeset"
)

// An Extent is the range of the finite values that it has seen.
type Extent struct {
	Lo, Hi   float64
	Positive float64 // the least positive value
}

// EmptyExtent returns the extent of no values.
func EmptyExtent() Extent { return Extent{Lo: math.Inf(1), Hi: math.Inf(-1), Positive: math.Inf(1)} }

// ExtentOf returns the extent of the finite values.
func ExtentOf(values []float64) Extent {
	e := EmptyExtent()
	for _, v := range values {
		e.Add(v)
	}
	return e
}

// Add extends e to v, if v is finite.
func (e *Extent) Add(v float64) {
	if !Finite(v) {
		return
	}
	if v < e.Lo {
		e.Lo = v
	}
	if v > e.Hi {
		e.Hi = v
	}
	if v > 0 && v < e.Positive {
		e.Positive = v
	}
}

// Empty reports whether e has seen no finite value.
func (e Extent) Empty() bool { return e.Lo > e.Hi }

// At returns the value a fraction t of the way through e.
func (e Extent) At(t float64) float64 { return Lerp(e.Lo, e.Hi, t) }

func (e Extent) String() string {
	if e.Lo == e.Hi {
		return "equal to " + typeset.Number(e.Lo)
	}
	return "from " + typeset.Number(e.Lo) + " to " + typeset.Number(e.Hi)
}

// Pad adds 4% of its width to the chosen ends of a range. A range that is one point up to rounding is
// opened at both ends, by a tenth of its magnitude, or by 1 about 0.
func Pad(lo, hi float64, below, above bool) (float64, float64) {
	// A range such as that of an odd eigenfunction is symmetric only up to rounding, which differs between
	// processors. Its 0 may lie on the edge of a pixel, and must not fall on either side by chance.
	if below && above && math.Abs(lo+hi) < 1e-12*hi {
		hi = max(-lo, hi)
		lo = -hi
	}
	room := 0.04*hi - 0.04*lo
	if size := max(math.Abs(lo), math.Abs(hi)); math.Abs(hi-lo) <= 2.5e-14*size { // about 100 units in the last place
		room, below, above = size/10, true, true
		if room == 0 {
			room = 1
		}
	}
	if below {
		lo = max(lo-room, -math.MaxFloat64)
	}
	if above {
		hi = min(hi+room, math.MaxFloat64)
	}
	return lo, hi
}
