package grid

import (
	"math"

	"metrolab/metro/internal/density"
	"metrolab/metro/internal/ieee"
)

// halvings is how often a bisection halves a cell. It resolves 0.01 in a log density that falls
// by 1e6 across the cell, with four digits to spare.
const halvings = 40

// A ray is the log density of a target along one axis of a grid, from the centre of a cell. It is
// looked at between centres, to tell a density that has underflowed from one that is truly zero.
// Distances along it are in cells.
type ray struct {
	target  *density.Target
	grid    Grid
	index   []int   // of the cell where it starts
	axis    int     // along which it runs
	sense   int     // +1 or -1
	logPeak float64 // the greatest log density on the grid
}

// length returns the distance to the last centre.
func (r ray) length() int {
	if r.sense < 0 {
		return r.index[r.axis]
	}
	return r.grid[r.axis].n - 1 - r.index[r.axis]
}

func (r ray) point(s float64) []float64 {
	x := make([]float64, len(r.grid))
	r.grid.Centre(x, r.index)
	whole, part := math.Modf(s)
	a, i := &r.grid[r.axis], r.index[r.axis]+r.sense*int(whole)
	if x[r.axis] = a.centre(i); part > 0 {
		x[r.axis] += part * (a.centre(i+r.sense) - a.centre(i))
	}
	return x
}

// at returns the log density, or NaN if there is none: the function need only be valid at the centres.
func (r ray) at(s float64) float64 {
	if !(s >= 0 && s <= float64(r.length())) {
		return math.NaN()
	}
	l, err := r.target.LogAt(r.point(s))
	if err != nil {
		return math.NaN()
	}
	return l
}

// A crossing is a distance s at which the log density passes a level, with its value just after.
type crossing struct{ s, after float64 }

// firstAbove finds about the first place where the log density exceeds a level, by steps that grow
// and then by bisection. If there is none, all of the result is NaN, and so fails every comparison.
func (r ray) firstAbove(level float64) crossing {
	near := 0
	for near < r.length() && !math.IsNaN(level) {
		far := min(near+1+near/4, r.length()) // strides grow, so that a long axis costs a logarithm
		after := r.at(float64(far))
		if !(after > level) {
			near = far
			continue
		}
		lo, c := float64(near), crossing{float64(far), after}
		for range halvings {
			mid := (lo + c.s) / 2
			if l := r.at(mid); l > level {
				c.s, c.after = mid, l
			} else {
				lo = mid
			}
		}
		return c
	}
	return crossing{math.NaN(), math.NaN()}
}

// repeatable reports whether the function gives the same value twice. Nothing can be learned
// between the centres from one that draws random numbers, or reads its values off a list.
func (r ray) repeatable() bool {
	first := r.at(1)
	return r.at(1) == first
}

// underflowsAtZero reports whether the zero at the start of the ray is an underflow, given that the
// next centre is not zero. It also returns the edge of the zeros.
func (r ray) underflowsAtZero() (edge crossing, underflows bool) {
	if !r.repeatable() {
		return edge, false
	}
	edge = r.firstAbove(math.Inf(-1))
	// A function that overflows in a denominator drops to 0 from 1e-308 of its scale.
	subnormal := r.target.Form == density.Plain && edge.after-max(r.logPeak, 0) < ieee.LogMinNormal
	underflows = subnormal || endsInOverflow(r.target, edge.after) || !math.IsNaN(edge.s) && r.target.HidesUnderflow(r.point(edge.s))
	return edge, underflows && !r.vanishesBeforeStart(edge)
}

// isRoundedToZero reports whether the zeros just beyond their edge come from an overflow in a
// denominator, as in 3^x/Γ(x + 1), or from a cancellation, as in 1 - tanh x.
func (r ray) isRoundedToZero(edge crossing) bool {
	const beyond = 0x1p-8 // in cells: far more than rounding can move a true wall
	s := edge.s - beyond
	return s > 0 && losesToRounding(r.target, r.point(s))
}

// vanishesBeforeStart reports whether a density that underflows is on its way to a true zero that
// comes no later than the start of the ray, as exp(-1/x) and x^100 are at 0.
//
// Let s[k] be where the log density is depth·0.8^k below its peak. Near a true zero the gaps between
// the s[k] shrink geometrically towards it, and Aitken's Δ² extrapolation gives its distance from s[0].
func (r ray) vanishesBeforeStart(edge crossing) bool {
	const (
		progression = 0.8
		// The ratio of successive gaps is 0.8^(1/p) for exp(-x^-p), which is below this for p up to 3.
		// It is at least 1 for exp(-x^p) and for exp(-e^x), which have no zero.
		closing = 0.93
		// The extrapolation overshoots the zero of a power. Up to x^100, a power underflows only within
		// this many cells of its zero.
		touching = 0x1p-8
	)
	depth := 0.9 * (r.logPeak - edge.after) // which is clear of the subnormals
	var s [3]float64
	for k := range s {
		s[k], depth = r.firstAbove(r.logPeak-depth).s, progression*depth
	}
	ratio := (s[1] - s[0]) / (s[2] - s[1])
	toZero := (s[1] - s[0]) * ratio / (1 - ratio)
	// The margin of 1% is for a zero at the very start of the ray, and is an empirical choice.
	return ratio < closing && (toZero <= 1.01*s[0] || edge.s < touching)
}
