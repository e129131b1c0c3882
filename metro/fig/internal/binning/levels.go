package binning

import (
	"slices"
)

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
	if len(levels) < 3 || quantile(counts, 0.5) < repeats || countChanges(values) < 2*len(levels) && !slices.IsSorted(values) {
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
		// An outer gap counts for at most twice the next one, since an outlier may lie far off.
		case i == 0 && k == 0:
			edges[k] = min(edge, levels[0]-min(gap(1), 2*gap(2))/2)
		case i > last && k == len(edges)-1:
			edges[k] = max(edge, levels[last]+min(gap(last), 2*gap(last-1))/2)
		case i > 0 && i <= last && gap(i) <= 3*max(gap(i-1), gap(i+1)): // a much wider gap is truly empty
			edges[k] = levels[i] - gap(i)/2
		}
	}
}
