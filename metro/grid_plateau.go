package metro

import (
	"math"
	"slices"
)

// On amd64, math.Log gives log(x + MinNormal) - log 2 for a subnormal x. So a log density with a term
// that is the logarithm of an underflowing function levels off, for 36 units of that term, before it
// drops to -Inf. This file recognises that plateau.

// logPlateau is the height of the plateau.
const logPlateau = -1023 * math.Ln2

// units returns what 1 in a logarithm that the target's function took may be in the log density:
// an energy can be -log p or -kT·log p.
func (r ray) units() []float64 { return []float64{1, 1 / r.target.kT} }

// allOnPlateau reports whether a value of the log density and its peak are both among the values of
// the plateau, so that its end cannot be seen.
func (r ray) allOnPlateau(l float64) bool {
	return slices.ContainsFunc(r.units(), func(unit float64) bool {
		return min(l, r.logPeak)/unit > logPlateau-slip && max(l, r.logPeak)/unit < logMinNormal
	})
}

// hasPlateau reports whether a plateau ends beyond a distance, whatever smooth terms were added to it.
// Nothing tells how wide it is, so it is sought on one scale after another.
func (r ray) hasPlateau(from float64) bool {
	const narrowest = 1e-5 // in cells: the plateau of a log density that falls by 4e6 across one
	// The logarithm of a true zero is singular, and would cost the most calls.
	if math.Abs(r.at(from+leastWidth)-r.at(from)) > 0.1*slices.Max(r.units()) {
		return false
	}
	for width := float64(r.length()) - from; width > narrowest; width /= 1 << zoomsAtStart {
		if s, h, ok := r.findKink(from, width); ok && r.endsPlateau(s, h, 4*h) && r.endsPlateau(s, h, 8*h) {
			return true
		}
	}
	return false
}

// zoomsAtStart is how often findKink halves an interval towards its start before it leaves that to
// the next scale. The scales are this close so that a true kink further on cannot hide the plateau's.
const zoomsAtStart = 1

// findKink closes in on the place where the fourth difference of the log density is greatest. It
// stops when that is small enough for the slopes on the two sides to be straight over many steps h,
// and the place is then within 2h of s. It fails if the log density is smooth from the first.
func (r ray) findKink(from, width float64) (s, h float64, ok bool) {
	small := 1e-3 * slices.Min(r.units())
	lo := from
	var l [9]float64
	h = width / 8
	for k := 0; k < len(l); k += 2 {
		l[k] = r.at(lo + float64(k)*h)
	}
	for zooms := 0; h > leastWidth && (lo > from || zooms <= zoomsAtStart); zooms++ {
		for k := 1; k < len(l); k += 2 {
			l[k] = r.at(lo + float64(k)*h)
		}
		first, greatest := 0, 0.0
		for k := range 5 {
			if d := math.Abs(l[k] - 4*l[k+1] + 6*l[k+2] - 4*l[k+3] + l[k+4]); d > greatest {
				first, greatest = k, d
			}
		}
		if lo += float64(first) * h; greatest < small {
			return lo + 2*h, h, zooms > 0
		}
		kept := [5]float64(l[first:])
		for k, v := range kept {
			l[2*k] = v
		}
		h /= 2
	}
	return 0, 0, false
}

// endsPlateau reports whether a kink within 2h of s is the end of a plateau, from points a stride
// apart on each side. If the term has the slope k after the kink, it has the slope k/2 and the
// curvature k²/4 before. So the curvature falls by the square of what the slope gains.
func (r ray) endsPlateau(s, h, stride float64) bool {
	side := func(sense float64) (slope, curvature float64) {
		near := s + sense*2*h
		a, b, c := r.at(near), r.at(near+sense*stride), r.at(near+sense*2*stride)
		curvature = (a - 2*b + c) / (stride * stride)
		return sense * ((c-a)/(2*stride) - curvature*(2*h+stride)), curvature
	}
	slopeBefore, curvatureBefore := side(-1)
	slopeAfter, curvatureAfter := side(1)
	gain, fall := slopeAfter-slopeBefore, curvatureBefore-curvatureAfter
	return slices.ContainsFunc(r.units(), func(unit float64) bool {
		// The term's own curvature adds 0.1% for a Gaussian, and the strides 3%.
		return gain > 0 && math.Abs(fall*unit/(gain*gain)-1) < 0.1
	})
}
