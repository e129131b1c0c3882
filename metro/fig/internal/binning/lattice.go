package binning

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat"

	"metrolab/metro/fig/internal/scale"
)

// A lattice is the evenly spaced levels origin + k·spacing. The zero value is none.
type lattice struct{ origin, spacing float64 }

// index returns the k of the level nearest to v.
func (l lattice) index(v float64) float64 { return math.Round((v - l.origin) / l.spacing) }

// at returns level k, or for a half-integer k the boundary between two levels.
func (l lattice) at(k float64) float64 {
	v := l.origin + k*l.spacing
	if math.Abs(v) < 1e-6*l.spacing { // rounding would show, as in "from 1×10⁻¹⁷"
		return 0
	}
	return v
}

// findLattice returns the lattice of values such as counts, the cells of a grid, magnetisations and
// rounded measurements. sample is some of them, sorted, and size their greatest magnitude.
func findLattice(values, sample []float64, size float64) lattice {
	// Large floats are whole numbers by rounding alone. At 1e12 a float64 still has 13 bits of fraction.
	whole := size < 1e12 && !slices.ContainsFunc(values, func(v float64) bool { return v != math.Round(v) })
	bulk := quantile(sample, 1-tailShare) - quantile(sample, tailShare)
	width := cmp.Or(bulk, sample[len(sample)-1]-sample[0])
	// The coarsest lattice that fits is the one that would alias. One of over 2¹⁷ levels has so many in
	// each bin that it cannot, and levels closer than 1e-12 of their size differ by rounding alone.
	finest := max(width/(1<<17), 1e-12*size, MinWidth)
	if !scale.Finite(4 * size) { // differences of levels, or the edges beyond them, might overflow
		return lattice{}
	}
	var found lattice
	if whole {
		found = lattice{0, 1}
	}
	// Cluster the sample ever more finely, until the clusters are evenly spaced.
	for gap := width / 2; gap > finest; gap /= 2 {
		centres, counts := group(sample, gap)
		// Two whole numbers, such as 0 and 1000, say nothing about the levels between them.
		if len(centres) < 2 || len(centres) == 2 && whole {
			continue
		}
		if len(centres) > max(len(sample)/4, 2000) { // too many to alias, and too seldom repeated to show it
			break
		}
		if l := fitLattice(centres, counts); l.fits(sample, len(centres), bulk) {
			found = l
			break
		}
	}
	// Values on a lattice much finer than the bins, or on none, may still cluster about a coarser one.
	if bulk/maxPeriods > max(found.spacing, finest) {
		return cmp.Or(findPeriodicity(sample), found)
	}
	return found
}

// group splits a sorted sample wherever neighbours are more than gap apart, and returns the median
// and the size of each part.
func group(sample []float64, gap float64) (centres, counts []float64) {
	for from, to := 0, 1; to <= len(sample); to++ {
		if to == len(sample) || sample[to]-sample[to-1] > gap {
			centres, counts, from = append(centres, sample[(from+to)/2]), append(counts, float64(to-from)), to
		}
	}
	return centres, counts
}

// fitLattice returns the lattice that two or more ascending centres would lie on, if they lay on one.
func fitLattice(centres, counts []float64) lattice {
	// Levels are seldom missing where there are many values, so the gaps there count for more.
	var gaps, weights []float64
	for i, c := range centres[1:] {
		gaps, weights = append(gaps, c-centres[i]), append(weights, min(counts[i], counts[i+1]))
	}
	stat.SortWeighted(gaps, weights)
	spacing := stat.Quantile(0.5, stat.Empirical, gaps, weights)
	// The mean of the single steps, and then a long baseline, average out the noise in the centres.
	spacing = stat.Mean(gaps[sort.SearchFloat64s(gaps, 0.75*spacing):sort.SearchFloat64s(gaps, 1.25*spacing)], nil)
	lo, hi := stat.Quantile(tailShare, stat.Empirical, centres, counts), stat.Quantile(1-tailShare, stat.Empirical, centres, counts)
	if steps := math.Round((hi - lo) / spacing); steps > 0 {
		spacing = (hi - lo) / steps
	}
	return lattice{lo, spacing}
}

// fits reports whether a sample lies on the lattice. groups is the number of its clusters, and bulk the
// width of its bulk. With many levels in the bulk, a value may be off its level by blur, and a share
// strays of the values by more. With few, all must be exact.
func (l lattice) fits(sample []float64, groups int, bulk float64) bool {
	const (
		exact  = 1e-5 // of the spacing: enough for the rounding of a float32
		blur   = 0.2  // of the spacing: continuous data would have 60% of their values further off
		strays = 0.01
		many   = 20 // levels; with fewer, each is several bins wide, and the bins can show its shape
	)
	slack, allowed := exact, 0.0
	switch {
	case groups >= many && bulk >= many*l.spacing:
		slack, allowed = blur, strays*float64(len(sample))
	case groups < 5 && len(sample) < 2*groups: // a few values may be evenly spaced by chance
		return false
	}
	for _, v := range sample {
		if !(math.Abs((v-l.origin)/l.spacing-l.index(v)) <= slack) {
			if allowed--; allowed < 0 {
				return false
			}
		}
	}
	return true
}

// isSparse reports whether nearly all of a sorted sample is on levels whose neighbours are nearly empty,
// as the values of coins are among the whole numbers.
func (l lattice) isSparse(sample []float64) bool {
	const few = 0.1 // of the count of a level, and of the sample
	counts := map[float64]float64{}
	for _, v := range sample {
		counts[l.index(v)]++
	}
	adjoining := 0.0
	for k, n := range counts {
		if counts[k-1]+counts[k+1] > few*n {
			adjoining += n
		}
	}
	return adjoining < few*float64(len(sample))
}

// divide returns bins of whole levels over a span: n of them, or if n is 0, at most most. If the
// levels do not divide evenly the widths differ by one level. On a sparse lattice that would raise a
// lone level in a narrow bin above its equals, so there the bins are equal and overhang the span.
// It fails if a logarithmic axis has values below the cell of its first level.
func (l lattice) divide(span scale.Extent, log, sparse bool, n, most int) (b Bins, ok bool) {
	first, last := l.index(span.Lo), l.index(span.Hi)
	if log && l.at(first) <= 0 {
		if span.Lo > 1e-6*l.spacing { // more than the rounding of a level at 0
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
	edges := scale.Spaced(lo, hi, n, log)
	for i, edge := range edges {
		edges[i] = l.at(max(l.index(edge+l.spacing/2), first) - 0.5)
	}
	edges[0], edges[n] = l.at(first-0.5), hi
	b = NewBins(edges, log, start)
	b.unit = l.spacing
	return b, true
}
