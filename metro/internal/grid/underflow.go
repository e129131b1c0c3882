package grid

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"metrolab/metro/internal/density"
	"metrolab/metro/internal/ieee"
)

// UnderflowError says that a density of the given form has underflowed at a point.
func UnderflowError(f density.Form, x []float64) error {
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
	// A true wall at an arbitrary depth matches by chance with probability about 8·2·near/709, below 1e-7.
	const near, mostMultiple = 1e-6, 100
	return t.Form != density.Plain && slices.ContainsFunc(overflowLogs[:], func(log float64) bool {
		matches := func(depth float64) bool {
			return depth > log-near && depth < mostMultiple*log && math.Abs(math.Remainder(depth, log)) < near
		}
		return matches(-l) || matches(-l*t.KT)
	})
}

// A border is a cell of density zero beside one that is not.
type border struct {
	cell, axis, sense int     // the neighbour lies in this sense along this axis
	expected          float64 // the log density of the cell, extrapolated from that side
	fall              float64 // the neighbour's log density less the expected one, or 0 if that is negative
}

// findBorders returns a border for each pair of neighbouring cells of which just one is zero.
func findBorders(logMass []float64, g Grid) (borders []border) {
	zero := math.Inf(-1)
	for cell, l := range logMass {
		if l > zero {
			continue
		}
		for axis, stride := len(g)-1, 1; axis >= 0; axis, stride = axis-1, stride*g[axis].n {
			i := cell / stride % g[axis].n
			for _, sense := range [...]int{-1, 1} {
				live := make([]float64, 0, 3)
				for k := sense; len(live) < cap(live) && i+k >= 0 && i+k < g[axis].n && logMass[cell+k*stride] > zero; k += sense {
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

// selectBorders returns the borders to examine, since each costs some tens of calls of the function:
// those where the least density is expected, and as many spread evenly over the grid. The number is an
// empirical choice.
func selectBorders(borders []border) []border {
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
func raysFrom(t *density.Target, g Grid, cell int, logPeak float64) (rays []ray) {
	index := g.Index(cell)
	for axis := range g {
		for _, sense := range [...]int{-1, 1} {
			if r := (ray{t, g, index, axis, sense, logPeak}); r.length() > 0 {
				rays = append(rays, r)
			}
		}
	}
	return rays
}

// checkUnderflow fails if the function of a target has underflowed at the centre of some cell.
func checkUnderflow(t *density.Target, g Grid, logMass []float64, span Range) error {
	if span.subnormal(t.Form) {
		return UnderflowError(t.Form, g.Point(span.leastCell))
	}
	for _, b := range selectBorders(findBorders(logMass, g)) {
		r := ray{t, g, g.Index(b.cell), b.axis, b.sense, span.peak}
		switch edge, underflows := r.underflowsAtZero(); {
		case underflows:
			return UnderflowError(t.Form, g.Point(b.cell))
		case r.isRoundedToZero(edge):
			return fmt.Errorf("metro: the density is zero at %s only because the function overflows or cancels there: "+
				"give a LogDensity in which it does neither (math.Lgamma, math.Log1p and math.Erfc help), or use a smaller box", density.FormatPoint(g.Point(b.cell)))
		}
	}
	if least := g.Point(span.leastCell); t.HidesUnderflow(least) {
		return UnderflowError(t.Form, least)
	}
	return nil
}

// checkTableUnderflow is like checkUnderflow where there is nothing between the centres. A zero is an
// underflow if the densities beside it lead to one.
func checkTableUnderflow(t *density.Target, g Grid, logMass []float64, span Range) error {
	// On amd64, math.Log gives about logPlateau for every subnormal number: to within near for those
	// below e^-715. Few true least values are as near.
	const logPlateau, near = -1023 * math.Ln2, 1e-3
	if span.subnormal(t.Form) || t.Form != density.Plain && math.Abs(span.least-logPlateau) < near {
		return UnderflowError(t.Form, g.Point(span.leastCell))
	}
	if t.Form == density.Plain {
		for _, b := range findBorders(logMass, g) {
			// The zero is taken for an underflow if the extrapolated density, with two margins, is subnormal.
			// The margin fall/2 allows for a true peak half a cell from the table's. The margin |peak| allows,
			// if the peak is above 1, for a constant applied after the underflow, and if it is below 1, for
			// a fall that the neighbours do not show.
			if b.expected-b.fall/2-math.Abs(span.peak) < ieee.LogMinNormal {
				return fmt.Errorf("metro: element %d of the table is 0, beside densities so small that it probably underflows: give the logarithms as LogDensity, where -Inf is a true zero", b.cell)
			}
		}
	}
	return nil
}

// LostDensity looks for underflow around the least positive density of a grid that is too large to
// hold. It returns the logarithm of a bound on the error that this makes in the density of any cell,
// or -Inf, and a point of positive density that is as far into the underflow as can be found.
func LostDensity(t *density.Target, g Grid, span Range) (logError float64, x []float64) {
	logError, x = math.Inf(-1), g.Point(span.leastCell)
	if span.subnormal(t.Form) {
		logError = ieee.LogLeast
	} else if t.HidesUnderflow(x) {
		logError = span.least
	}
	for _, r := range raysFrom(t, g, span.leastCell, span.peak) {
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
