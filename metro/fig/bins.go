package fig

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"metrolab/metro/internal/ieee"
)

const (
	tailShare = 0.02   // of the values, at each end; the rest are their bulk
	narrowest = 1e-300 // range of a histogram: the density in 10,000 bins over it is still finite
)

// A variable is the values along one axis of a histogram.
type variable struct {
	values  []float64 // finite, and at least one
	sample  []float64 // some of them, sorted
	all     extent
	lattice lattice
	levels  []float64 // if the values are discrete; for an axis that the lattice does not suit
}

func newVariable(values []float64) *variable {
	sample, all := sortedSample(values), extentOf(values)
	return &variable{values, sample, all, findLattice(values, sample, max(-all.lo, all.hi)), findLevels(values, sample)}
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

func quantile(sorted []float64, p float64) float64 {
	return sorted[int(math.Round(p*float64(len(sorted)-1)))]
}

// moves counts the values that differ from the one before, as a draw after a rejection does not.
func moves(values []float64) int {
	n := 1
	for i, v := range values[1:] {
		if v != values[i] {
			n++
		}
	}
	return n
}

// bins divide a range.
type bins struct {
	// edges ascend. On a logarithmic axis the first may be 0 or less, where the cell of a level reaches so far.
	edges []float64
	shown extent // what an axis must cover to show them
	log   bool
	unit  float64 // the spacing of levels that the bins hold whole, or 0
}

func (b bins) len() int            { return len(b.edges) - 1 }
func (b bins) width(i int) float64 { return b.edges[i+1] - b.edges[i] }

// density returns the density in bin i if it holds count of total values.
func (b bins) density(i int, count float64, total int) float64 {
	switch width := b.width(i); {
	case b.unit > 0: // so that equally common levels give exactly equal heights
		return count / math.Round(width/b.unit) / float64(total) / b.unit
	case finite(width):
		return count / float64(total) / width
	}
	return count / float64(total) / 2 / (b.edges[i+1]/2 - b.edges[i]/2)
}

// centre returns the middle of bin i on its axis, or its level if it has just one.
func (b bins) centre(i int) float64 {
	if b.log && b.width(i) > 1.5*b.unit {
		return math.Sqrt(max(b.edges[i], b.shown.lo)) * math.Sqrt(b.edges[i+1])
	}
	return b.edges[i]/2 + b.edges[i+1]/2
}

// find returns the bin that holds v, or -1. The last bin holds both of its edges.
func (b *bins) find(v float64) int {
	n := b.len()
	if v < b.edges[0] || v > b.edges[n] || b.log && v <= 0 {
		return -1
	}
	if i := int((v - b.edges[0]) / (b.edges[n] - b.edges[0]) * float64(n)); i >= 0 && i < n && b.edges[i] <= v && v < b.edges[i+1] {
		return i // as it is when the bins are equal
	}
	i, onEdge := slices.BinarySearch(b.edges, v)
	if !onEdge || i == n {
		i--
	}
	return i
}

// divide returns the bins that suit the scale and the limits of an axis: n of them, or if n is 0, as
// many as the values support up to most. Discrete values get at most a bin for each level.
// A logarithmic axis needs a positive value.
func (v *variable) divide(a axis, n, most int) bins {
	span, values, sample, limited := v.all, v.values, slices.Clone(v.sample), false
	if a.log {
		span.lo = span.positive
	}
	if l := a.limits; l != nil && max(span.lo, l.lo) < min(span.hi, l.hi) {
		span.lo, span.hi, limited = max(span.lo, l.lo), min(span.hi, l.hi), true
	}
	if span != v.all {
		values = slices.DeleteFunc(slices.Clone(values), func(x float64) bool { return x < span.lo || x > span.hi })
		if len(values) == 0 {
			values = []float64{span.lo}
		}
		sample = sortedSample(values)
	}
	// The range and the number of bins are chosen in the coordinate that is linear on the axis.
	lo, hi := span.lo, span.hi
	if a.log {
		for i, x := range sample {
			sample[i] = ieee.Log(x)
		}
		lo, hi = ieee.Log(lo), ieee.Log(hi)
	}
	// Tails are cut if they would squeeze the bulk into a sixth of the axis.
	if from, to := quantile(sample, tailShare), quantile(sample, 1-tailShare); !limited && to > from && hi-lo > 6*(to-from) {
		lo, hi = from-(to-from)/2, to+(to-from)/2
		if a.log {
			lo, hi = math.Exp(lo), math.Exp(hi)
		}
		span.lo, span.hi = max(span.lo, lo), min(span.hi, hi)
	}

	if v.lattice.spacing > 0 {
		if b, ok := v.lattice.divide(span, a.log, v.lattice.isSparse(v.sample), n, min(most, max(20, int(2*math.Sqrt(float64(len(values))))))); ok {
			return b
		}
	}
	if width := span.hi - span.lo; width <= 1e-13*max(-span.lo, span.hi) || width < narrowest && !a.log {
		return around(span.lo, a.log, cmp.Or(n, 11)) // odd, so that the one bar is in the middle
	}
	edges := spaced(span.lo, span.hi, cmp.Or(n, supportedBins(sample, span, a.log, moves(values), most)), a.log)
	if v.levels != nil && finite(4*max(-v.all.lo, v.all.hi)) {
		snapToLevels(edges, v.levels)
	}
	return newBins(edges, a.log, span.lo/2)
}

// newBins drops the edges that coincide. On a logarithmic axis, a first bin that reaches 0 is shown from start.
func newBins(edges []float64, log bool, start float64) bins {
	edges = slices.Compact(edges)
	b := bins{edges: edges, shown: extentOf(edges), log: log}
	if log && edges[0] <= 0 {
		b.shown.lo = max(start, math.SmallestNonzeroFloat64)
		b.shown.positive = b.shown.lo
	}
	return b
}

// around returns n bins about values that are all equal to v, or too close to it to be told apart.
func around(v float64, log bool, n int) bins {
	lo, hi := pad(v, v, true, true)
	if hi-lo < narrowest {
		lo, hi = -1, 1
	}
	return newBins(spaced(lo, hi, n, false), log, v/2)
}

// supportedBins returns a number of bins for a span, by Freedman and Diaconis's rule, for a sample of
// so many distinct draws. On a logarithmic axis the sample holds logarithms.
func supportedBins(sample []float64, span extent, log bool, draws, most int) int {
	const fewest = 5
	width, root := span.hi-span.lo, math.Cbrt(float64(draws))
	if log {
		width = ieee.Log(span.hi) - ieee.Log(span.lo)
	}
	n := width / (2 * (quantile(sample, 0.75) - quantile(sample, 0.25)) / root)
	if math.IsNaN(n) { // both ranges overflow
		return most
	}
	// The rule gives too few bins for two peaks, whose quartiles lie far apart; Rice's sets a floor.
	return int(min(max(n, 2*root, fewest), float64(most)))
}

// divide returns bins of whole levels over a span: n of them, or if n is 0, at most most. If the
// levels do not divide evenly the widths differ by one level. On a sparse lattice that would raise a
// lone level in a narrow bin above its equals, so there the bins are equal and overhang the span.
// It fails if a logarithmic axis has values below the cell of its first level.
func (l lattice) divide(span extent, log, sparse bool, n, most int) (b bins, ok bool) {
	first, last := l.index(span.lo), l.index(span.hi)
	if log && l.at(first) <= 0 {
		if span.lo > 1e-6*l.spacing { // more than the rounding of a level at 0
			return b, false
		}
		first++
	}
	levels := last - first + 1
	if !(levels >= 1 && levels < 1<<50) { // beyond that, half a level is lost in rounding
		return b, false
	}
	switch {
	case n > 0 && !log:
		n = int(min(float64(n), levels))
	case n == 0 && !log:
		n = int(math.Ceil(levels / math.Ceil(levels/float64(most))))
	case n == 0:
		n = most
	}
	if sparse && !log {
		last = first + float64(n)*math.Ceil(levels/float64(n)) - 1
	}
	lo, hi, start := l.at(first-0.5), l.at(last+0.5), l.at(first)/2
	if log {
		lo = max(lo, start)
	}
	edges := spaced(lo, hi, n, log)
	for i, edge := range edges {
		edges[i] = l.at(max(l.index(edge+l.spacing/2), first) - 0.5)
	}
	edges[0], edges[n] = l.at(first-0.5), hi
	b = newBins(edges, log, start)
	b.unit = l.spacing
	return b, true
}

// spaced returns n+1 ascending numbers from lo to hi, evenly spaced on a linear or logarithmic axis.
func spaced(lo, hi float64, n int, log bool) []float64 {
	ends := extent{lo: lo, hi: hi}
	if log {
		ends = extent{lo: ieee.Log(lo), hi: ieee.Log(hi)}
	}
	x := append(make([]float64, 0, n+1), lo)
	for i := 1; i < n; i++ {
		v := ends.at(float64(i) / float64(n))
		if log {
			v = math.Exp(v)
		}
		x = append(x, min(max(v, x[i-1]), hi)) // whatever the rounding
	}
	return append(x, hi)
}
