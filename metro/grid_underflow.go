package metro

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"metrolab/metro/internal/density"
	"metrolab/metro/internal/ieee"
)

// leastAccurate is the least density or probability that is taken as given. It has 44 bits, so its
// rounding is no more than that of its logarithm.
const leastAccurate = ieee.MinNormal / (1 << 8)

// underflowError says that a density is lost at a point. The cell is still a state of the chain, and
// every eigenvalue may depend on it, however improbable it is.
func underflowError(f density.Form, x []float64) error {
	if f == density.Plain {
		return fmt.Errorf("metro: the density underflows at %s, where it is too small for a float64 but not zero: give its logarithm as a LogDensity, or use a smaller box", density.FormatPoint(x))
	}
	return fmt.Errorf("metro: the %v at %s is the logarithm of a number that has underflowed or overflowed: write the LogDensity or the energy out, as -x*x/2 in place of math.Log(math.Exp(-x*x/2)), or use a smaller box", f, density.FormatPoint(x))
}

// losesToRounding reports whether the density is zero at x only because of the way a result was rounded.
func losesToRounding(t *density.Target, x []float64) bool {
	energy := func() float64 {
		e, err := t.EnergyAt(x)
		if err != nil {
			return math.NaN()
		}
		return e
	}
	return ieee.Truncated(energy) < math.Inf(1) && math.IsInf(energy(), 1)
}

// overflowLogs holds the logarithms of the greatest float64, and of the greatest finite values of
// math.Exp and math.Cosh on amd64, where the first is +Inf from 2^1023.5 on. Elsewhere Cosh ends at 2^1023.
var overflowLogs = [...]float64{1024 * math.Ln2, 1023.5 * math.Ln2, 1022.5 * math.Ln2, 1023 * math.Ln2}

// endsInOverflow reports whether a log density that drops from l to -Inf does so because it is minus
// the logarithm of a number that overflows, or a whole multiple of that, as -log(1 + exp(x)) is.
func endsInOverflow(t *density.Target, l float64) bool {
	const near, mostMultiple = 1e-6, 100 // so that one true wall in 1e7 is mistaken
	return t.Form != density.Plain && slices.ContainsFunc(overflowLogs[:], func(log float64) bool {
		matches := func(depth float64) bool {
			return depth > log-near && depth < mostMultiple*log && math.Abs(math.Remainder(depth, log)) < near
		}
		return matches(-l) || matches(-l*t.KT)
	})
}

// A logRange holds the ends of the finite log densities on a grid.
type logRange struct {
	least, peak float64
	leastCell   int
}

func emptyLogRange() logRange { return logRange{least: math.Inf(1), peak: math.Inf(-1)} }

func (r *logRange) add(cell int, l float64) {
	if l > r.peak {
		r.peak = l
	}
	if l < r.least && l >= -math.MaxFloat64 {
		r.least, r.leastCell = l, cell
	}
}

func rangeOf(logMass []float64) logRange {
	r := emptyLogRange()
	for cell, l := range logMass {
		r.add(cell, l)
	}
	return r
}

// subnormal reports whether some value of a function of the given form has too few digits.
func (r logRange) subnormal(f density.Form) bool {
	return f == density.Plain && r.least < ieee.Log(leastAccurate)
}

// roundingOf returns the greatest error in rounding a log density: half a unit in its last place.
func roundingOf(l float64) float64 { return math.Ldexp(0x1p-53, math.Ilogb(max(math.Abs(l), 1))) }

// checkConstant refuses a log density that is nearly all constant, if rounding it shows in the six
// digits to which results are printed.
func (r logRange) checkConstant() error {
	const shows, nearlyAll = 1e-6, 1e3
	if roundingOf(r.peak) > shows && math.Abs(r.peak) > nearlyAll*(r.peak-r.least) {
		return constantError(r.peak)
	}
	return nil
}

func constantError(logPeak float64) error {
	return fmt.Errorf("metro: the log density is %.3g at its peak, so rounding it changes each probability by up to %.0e of itself: leave the large constant out of the LogDensity or the energy",
		logPeak, roundingOf(logPeak))
}

// A border is a cell of density zero beside one that is not.
type border struct {
	cell, axis, sense int     // the neighbour lies in this sense along this axis
	expected          float64 // the log density of the cell, extrapolated from that side
	fall              float64 // from the neighbour to that
}

func findBorders(logMass []float64, axes []gridAxis) (borders []border) {
	zero := math.Inf(-1)
	for cell, l := range logMass {
		if l > zero {
			continue
		}
		for axis, stride := len(axes)-1, 1; axis >= 0; axis, stride = axis-1, stride*axes[axis].n {
			i := cell / stride % axes[axis].n
			for _, sense := range [...]int{-1, 1} {
				live := make([]float64, 0, 3)
				for k := sense; len(live) < cap(live) && i+k >= 0 && i+k < axes[axis].n && logMass[cell+k*stride] > zero; k += sense {
					live = append(live, logMass[cell+k*stride])
				}
				if len(live) > 0 {
					expected := precedingValue(live)
					borders = append(borders, border{cell, axis, sense, expected, max(live[0]-expected, 0)})
				}
			}
		}
	}
	return borders
}

// precedingValue extrapolates one to three values backwards: along a parabola if that is concave, as
// the logarithm of a Gaussian is, and otherwise along a line.
func precedingValue(l []float64) float64 {
	switch len(l) {
	case 1:
		return l[0]
	case 2:
		return 2*l[0] - l[1]
	}
	return 2*l[0] - l[1] + min(0, l[0]-2*l[1]+l[2])
}

// suspects returns the few borders that are worth some tens of calls of the function each: those
// where the least density is expected, and as many that are spread over the grid.
func suspects(borders []border) []border {
	const few = 4
	if len(borders) <= 2*few {
		return borders
	}
	var chosen []border
	for k := range few {
		chosen = append(chosen, borders[k*(len(borders)-1)/(few-1)])
	}
	slices.SortStableFunc(borders, func(a, b border) int { return cmp.Compare(a.expected, b.expected) })
	return append(chosen, borders[:few]...)
}

// raysFrom returns the rays from a cell towards each of its neighbours.
func raysFrom(t *density.Target, axes []gridAxis, cell int, logPeak float64) (rays []ray) {
	index := indexOf(axes, cell)
	for axis := range axes {
		for _, sense := range [...]int{-1, 1} {
			if r := (ray{t, axes, index, axis, sense, logPeak}); r.length() > 0 {
				rays = append(rays, r)
			}
		}
	}
	return rays
}

// checkUnderflow fails if the function of a target has underflowed at the centre of some cell.
func checkUnderflow(t *density.Target, axes []gridAxis, logMass []float64, span logRange) error {
	if span.subnormal(t.Form) {
		return underflowError(t.Form, pointOf(axes, span.leastCell))
	}
	for _, b := range suspects(findBorders(logMass, axes)) {
		r := ray{t, axes, indexOf(axes, b.cell), b.axis, b.sense, span.peak}
		switch edge, underflows := r.underflowsAtZero(); {
		case underflows:
			return underflowError(t.Form, pointOf(axes, b.cell))
		case r.isRoundedToZero(edge):
			return fmt.Errorf("metro: the density is zero at %s only because the function overflows or cancels there: "+
				"give a LogDensity in which it does neither (math.Lgamma, math.Log1p and math.Erfc help), or use a smaller box", density.FormatPoint(pointOf(axes, b.cell)))
		}
	}
	if least := pointOf(axes, span.leastCell); t.HidesUnderflow(least) {
		return underflowError(t.Form, least)
	}
	return nil
}

// checkTableUnderflow is like checkUnderflow where there is nothing between the centres. A zero is an
// underflow if the densities beside it lead to one.
func checkTableUnderflow(t *density.Target, axes []gridAxis, logMass []float64, span logRange) error {
	// On amd64, math.Log gives about logPlateau for every subnormal number: to within near for those
	// below e^-715. Few true least values are as near.
	const logPlateau, near = -1023 * math.Ln2, 1e-3
	if span.subnormal(t.Form) || t.Form != density.Plain && math.Abs(span.least-logPlateau) < near {
		return underflowError(t.Form, pointOf(axes, span.leastCell))
	}
	if t.Form == density.Plain {
		for _, b := range findBorders(logMass, axes) {
			// The true peak may be half a cell above the table's. A peak above 1 may be a constant applied
			// after the underflow. One below 1 leaves less room for a fall that the neighbours do not show.
			if b.expected-b.fall/2-math.Abs(span.peak) < logMinNormal {
				return fmt.Errorf("metro: element %d of the table is 0, beside densities so small that it probably underflows: give the logarithms as LogDensity, where -Inf is a true zero", b.cell)
			}
		}
	}
	return nil
}

// lostDensity looks for underflow around the least positive density of a grid that is too large to
// hold. It returns the logarithm of a bound on the error that this makes in the density of any cell,
// or -Inf, and a point of positive density that is as far into the underflow as can be found.
func lostDensity(t *density.Target, axes []gridAxis, span logRange) (logError float64, x []float64) {
	logError, x = math.Inf(-1), pointOf(axes, span.leastCell)
	if span.subnormal(t.Form) {
		logError = logLeast
	} else if t.HidesUnderflow(x) {
		logError = span.least
	}
	for _, r := range raysFrom(t, axes, span.leastCell, span.peak) {
		if math.IsInf(r.at(1), -1) {
			r.index, r.sense = slices.Clone(r.index), -r.sense
			r.index[r.axis] -= r.sense
			if edge, underflows := r.underflowsAtZero(); underflows {
				return edge.after, r.point(edge.s)
			}
		}
	}
	return logError, x
}
