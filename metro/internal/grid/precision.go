package grid

import (
	"fmt"
	"math"

	"metrolab/metro/internal/density"
	"metrolab/metro/internal/ieee"
)

// LeastAccurate is the least density or probability that is taken as given. It is subnormal, with 44
// bits, so its rounding is no more than that of its logarithm, which is near -714.
const LeastAccurate = ieee.MinNormal / (1 << 8)

// A Range holds the least and the greatest of some finite log densities.
type Range struct {
	least, peak float64
	leastCell   int
}

// EmptyRange returns the range of no values.
func EmptyRange() Range { return Range{least: math.Inf(1), peak: math.Inf(-1)} }

// Add widens the range to hold the log density of a cell, unless that is -Inf.
func (r *Range) Add(cell int, l float64) {
	if l > r.peak {
		r.peak = l
	}
	if l < r.least && l >= -math.MaxFloat64 {
		r.least, r.leastCell = l, cell
	}
}

// RangeOf returns the range of the log densities of some cells.
func RangeOf(logMass []float64) Range {
	r := EmptyRange()
	for cell, l := range logMass {
		r.Add(cell, l)
	}
	return r
}

// subnormal reports whether some value of a function of the given form has too few digits.
func (r Range) subnormal(f density.Form) bool {
	return f == density.Plain && r.least < ieee.Log(LeastAccurate)
}

// RoundingError returns the greatest error in rounding a log density: half a unit in its last place.
func RoundingError(l float64) float64 { return math.Ldexp(0x1p-53, math.Ilogb(max(math.Abs(l), 1))) }

// CheckConstant refuses a log density that is nearly all constant, if rounding it shows in the six
// digits to which results are printed. "Nearly all" is an empirical choice: the peak is over 1,000
// times the range, so that leaving the constant out would gain three digits.
func (r Range) CheckConstant() error {
	const shows, nearlyAll = 1e-6, 1e3
	if RoundingError(r.peak) > shows && math.Abs(r.peak) > nearlyAll*(r.peak-r.least) {
		return ConstantError(r.peak)
	}
	return nil
}

// ConstantError says that a large constant in a log density has cost it its digits.
func ConstantError(logPeak float64) error {
	return fmt.Errorf("metro: the log density is %.3g at its peak, so rounding it changes each probability by up to %.0e of itself: leave the large constant out of the LogDensity or the energy",
		logPeak, RoundingError(logPeak))
}
