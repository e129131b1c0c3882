package fig

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat"
)

// Discrete data alias against equal bins: a bin that holds three of their levels stands half as high
// again as one that holds two. So a histogram finds the levels, and puts its edges midway between them.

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
	whole := size < 1e12 && !slices.ContainsFunc(values, func(v float64) bool { return v != math.Round(v) })
	bulk := quantile(sample, 1-tailShare) - quantile(sample, tailShare)
	width := cmp.Or(bulk, sample[len(sample)-1]-sample[0])
	// The coarsest lattice that fits is the one that would alias. One of over 2¹⁷ levels has so many in
	// each bin that it cannot, and levels closer than 1e-12 of their size differ by rounding alone.
	finest := max(width/(1<<17), 1e-12*size, narrowest)
	if !finite(4 * size) {
		return lattice{}
	}
	var found lattice
	if whole {
		found = lattice{0, 1}
	}
	for gap := width / 2; gap > finest; gap /= 2 {
		centres, counts := group(sample, gap)
		// Two whole numbers, such as 0 and 1000, say nothing about the levels between them.
		if len(centres) < 2 || len(centres) == 2 && whole {
			continue
		}
		if len(centres) > max(len(sample)/4, 2000) { // too many to alias, and too seldom repeated to show it
			break
		}
		if l := fitLattice(centres, counts); l.holds(sample, len(centres), bulk) {
			found = l
			break
		}
	}
	if bulk/mostRipples > max(found.spacing, finest) {
		return cmp.Or(findRipple(sample), found)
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

// holds reports whether a sample lies on the lattice. It has so many groups, and all but its tails
// span a length bulk.
func (l lattice) holds(sample []float64, groups int, bulk float64) bool {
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
	const few = 0.1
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

// findLevels returns the distinct values of data that are discrete, even if not evenly spaced, such as
// square roots of counts or numbers rounded to two significant digits. For other data it returns nil.
func findLevels(values, sample []float64) []float64 {
	const repeats = 5 // of the median level, so that the sample misses few
	levels, counts := group(sample, 0)
	if len(levels) > len(sample)/2 {
		return nil
	}
	slices.Sort(counts)
	// A chain that rejects most proposals repeats its draws too, but never comes back to one.
	if len(levels) < 3 || quantile(counts, 0.5) < repeats || moves(values) < 2*len(levels) && !slices.IsSorted(values) {
		return nil
	}
	return levels
}

// snapToLevels moves each edge to the middle of the gap between levels in which it lies, and the outer
// edges half a gap beyond the outer levels.
func snapToLevels(edges, levels []float64) {
	last := len(levels) - 1
	gap := func(i int) float64 { // below level i
		if i < 1 || i > last {
			return 0
		}
		return levels[i] - levels[i-1]
	}
	for k, edge := range edges {
		i, onLevel := slices.BinarySearch(levels, edge)
		if onLevel && k == len(edges)-1 {
			i++
		}
		switch {
		case i == 0 && k == 0:
			edges[k] = min(edge, levels[0]-min(gap(1), 2*gap(2))/2)
		case i > last && k == len(edges)-1:
			edges[k] = max(edge, levels[last]+min(gap(last), 2*gap(last-1))/2)
		case i > 0 && i <= last && gap(i) <= 3*max(gap(i-1), gap(i+1)): // a much wider gap is truly empty
			edges[k] = levels[i] - gap(i)/2
		}
	}
}
