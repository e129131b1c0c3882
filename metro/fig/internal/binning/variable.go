package binning

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"metrolab/metro/fig/internal/scale"
	"metrolab/metro/internal/ieee"
)

const (
	tailShare = 0.02 // of the values, at each end; the rest are their bulk
	// MinWidth is the least range of a histogram. The density in 10,000 bins over it is still finite.
	MinWidth = 1e-300
)

// A Variable is the values along one axis of a histogram.
type Variable struct {
	Values []float64    // finite, and at least one
	All    scale.Extent // of the values

	sample  []float64 // some of the values, sorted
	lattice lattice
	levels  []float64 // if the values are discrete; for an axis that the lattice does not suit
}

// NewVariable takes over values, which are finite and at least one, and looks for their levels.
func NewVariable(values []float64) *Variable {
	sample, all := sortedSample(values), scale.ExtentOf(values)
	return &Variable{values, all, sample, findLattice(values, sample, max(-all.Lo, all.Hi)), findLevels(values, sample)}
}

// Divide returns the bins that suit an axis: n of them, or if n is 0, as many as the values support up to
// most. Discrete values get at most a bin for each level. The bins keep within the limits, if those are
// not nil, and otherwise leave out long tails. A logarithmic axis needs a positive value.
func (v *Variable) Divide(log bool, limits *scale.Extent, n, most int) Bins {
	span, values, sample, limited := v.All, v.Values, slices.Clone(v.sample), false
	if log {
		span.Lo = span.Positive
	}
	if l := limits; l != nil && max(span.Lo, l.Lo) < min(span.Hi, l.Hi) {
		span.Lo, span.Hi, limited = max(span.Lo, l.Lo), min(span.Hi, l.Hi), true
	}
	if span != v.All {
		values = slices.DeleteFunc(slices.Clone(values), func(x float64) bool { return x < span.Lo || x > span.Hi })
		if len(values) == 0 {
			values = []float64{span.Lo}
		}
		sample = sortedSample(values)
	}
	// The range and the number of bins are chosen in the coordinate that is linear on the axis.
	lo, hi := span.Lo, span.Hi
	if log {
		for i, x := range sample {
			sample[i] = ieee.Log(x)
		}
		lo, hi = ieee.Log(lo), ieee.Log(hi)
	}
	// Tails are cut if they would squeeze the bulk into a sixth of the axis. Half of its width stays on each side.
	if from, to := quantile(sample, tailShare), quantile(sample, 1-tailShare); !limited && to > from && hi-lo > 6*(to-from) {
		lo, hi = from-(to-from)/2, to+(to-from)/2
		if log {
			lo, hi = math.Exp(lo), math.Exp(hi)
		}
		span.Lo, span.Hi = max(span.Lo, lo), min(span.Hi, hi)
	}

	if v.lattice.spacing > 0 {
		supported := min(most, max(20, int(2*math.Sqrt(float64(len(values)))))) // twice the square-root rule
		if b, ok := v.lattice.divide(span, log, v.lattice.isSparse(v.sample), n, supported); ok {
			return b
		}
	}
	// A relative width of 1e-13 is 450 to 900 units in the last place: too few to divide evenly.
	if width := span.Hi - span.Lo; width <= 1e-13*max(-span.Lo, span.Hi) || width < MinWidth && !log {
		return around(span.Lo, log, cmp.Or(n, 11)) // odd, so that the one bar is in the middle
	}
	edges := scale.Spaced(span.Lo, span.Hi, cmp.Or(n, binCount(sample, span, log, countChanges(values), most)), log)
	if v.levels != nil && scale.Finite(4*max(-v.All.Lo, v.All.Hi)) {
		snapToLevels(edges, v.levels)
	}
	return NewBins(edges, log, span.Lo/2)
}

// around returns n bins about values that are all equal to v, or too close to it to be told apart.
func around(v float64, log bool, n int) Bins {
	lo, hi := scale.Pad(v, v, true, true)
	if hi-lo < MinWidth {
		lo, hi = -1, 1
	}
	return NewBins(scale.Spaced(lo, hi, n, false), log, v/2)
}

// binCount returns a number of bins for a span, by Freedman and Diaconis's rule, for a sample of
// so many distinct draws. On a logarithmic axis the sample holds logarithms.
func binCount(sample []float64, span scale.Extent, log bool, draws, most int) int {
	const fewest = 5
	width, root := span.Hi-span.Lo, math.Cbrt(float64(draws))
	if log {
		width = ieee.Log(span.Hi) - ieee.Log(span.Lo)
	}
	n := width / (2 * (quantile(sample, 0.75) - quantile(sample, 0.25)) / root)
	if math.IsNaN(n) { // both ranges overflow
		return most
	}
	// The rule gives too few bins for two peaks, whose quartiles lie far apart; Rice's sets a floor.
	return int(min(max(n, 2*root, fewest), float64(most)))
}

// sortedSample returns at most 40,000 of the values. It takes one at random from each stretch, since
// a fixed stride would alias against periodic data.
func sortedSample(values []float64) []float64 {
	rng, stride := rand.New(rand.NewPCG(1, 1)), max(len(values)/20_000, 1)
	var sample []float64
	for stretch := range slices.Chunk(values, stride) {
		sample = append(sample, stretch[rng.IntN(len(stretch))])
	}
	slices.Sort(sample)
	return sample
}

// quantile returns the p-quantile by the nearest rank.
func quantile(sorted []float64, p float64) float64 {
	return sorted[int(math.Round(p*float64(len(sorted)-1)))]
}

// countChanges counts the first value and those that differ from the one before. Among the draws of a
// chain, that leaves out the repeats that rejections make.
func countChanges(values []float64) int {
	n := 1
	for i, v := range values[1:] {
		if v != values[i] {
			n++
		}
	}
	return n
}
