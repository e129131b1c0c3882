package fig

import (
	"fmt"
	"math"
	"slices"

	"metrolab/metro"
)

// Data is what a histogram can be made of.
type Data interface {
	*metro.Run | []float64
}

const (
	maxBins        = 10_000
	maxCoordinates = 12 // of a run, that Hist draws
)

// Hist draws a histogram, scaled as a probability density, of a list of numbers or of all the draws
// of a run. A run gets a panel for each of its first 12 coordinates.
//
// Values that are not finite are left out. So are tails so long that they would squeeze the rest
// into a few bars; the axis then says what share they hold.
func Hist[D Data](data D) *Figure {
	run, isRun := any(data).(*metro.Run)
	if !isRun {
		return newHist(slices.Clone(any(data).([]float64)), "", 0, 1)
	}
	if run == nil || run.Chains() == 0 {
		return New().failf("Hist got a nil or empty run; make one with Sample")
	}
	var panels []*Figure
	for i := range min(run.Dim(), maxCoordinates) {
		values := make([]float64, 0, run.Chains()*run.Steps())
		for chain := range run.Chains() {
			values = append(values, run.Draws(chain, i)...)
		}
		panels = append(panels, newHist(values, run.Name(i), i, run.Dim()))
	}
	if len(panels) == 1 {
		return panels[0]
	}
	f := Panels(panels...)
	if run.Dim() > maxCoordinates {
		f.Title(fmt.Sprintf("The first %d of %d coordinates", maxCoordinates, run.Dim()))
	}
	return f
}

// A histogram keeps what is needed to bin its values again, and to compare them with a target.
type histogram struct {
	values          []float64 // finite
	skipped         int       // the others
	coordinate, dim int
	shown           extent
	bars            *series
}

// newHist takes over values, which are one coordinate of points in dim dimensions.
func newHist(values []float64, name string, coordinate, dim int) *Figure {
	f, given := New(), len(values)
	h := &histogram{values: slices.DeleteFunc(values, func(v float64) bool { return !finite(v) }), coordinate: coordinate, dim: dim}
	if h.skipped = given - len(h.values); len(h.values) == 0 {
		return f.failf("Hist got %s and no finite one; give at least one", count(given, "value"))
	}
	h.bars = &series{mark: barMark}
	outside := h.bin(h.chooseBins())
	if outside > 0 {
		name += fmt.Sprintf(" (%s%% in the tails, not shown)", number(roundTo(100*float64(outside)/float64(len(h.values)), 2)))
	}
	f.hist, f.y.flushLo = h, true
	return f.add(h.bars).XLabel(name).YLabel("density")
}

// roundTo rounds a positive v to so many significant digits.
func roundTo(v float64, digits int) float64 {
	e := int(math.Floor(log10(v))) + 1 - digits
	return decimal(int64(math.Round(v/decimal(1, e))), e)
}

// chooseBins sets the range and returns the number of bins, by Freedman and Diaconis's rule.
func (h *histogram) chooseBins() int {
	const sampled, fewest, most = 20_000, 5, 80
	var sample []float64
	for i := 0; i < len(h.values); i += len(h.values)/sampled | 1 {
		sample = append(sample, h.values[i])
	}
	slices.Sort(sample)
	quantile := func(p float64) float64 { return sample[int(math.Round(p*float64(len(sample)-1)))] }

	h.shown = extentOf(h.values)
	if bulk := quantile(0.98) - quantile(0.02); bulk > 0 && h.shown.hi-h.shown.lo > 6*bulk {
		h.shown.lo, h.shown.hi = max(h.shown.lo, quantile(0.02)-bulk/2), min(h.shown.hi, quantile(0.98)+bulk/2)
	}
	width := h.shown.hi - h.shown.lo
	if width < 1e9 && max(-h.shown.lo, h.shown.hi) < 1e12 && !slices.ContainsFunc(h.values, func(v float64) bool { return v != math.Trunc(v) }) {
		// Every bar must hold equally many whole numbers, or the bars would show a false ripple.
		h.shown.lo, h.shown.hi = math.Ceil(h.shown.lo)-0.5, math.Floor(h.shown.hi)+0.5
		each := math.Ceil((h.shown.hi - h.shown.lo) / min(most, max(20, 2*math.Sqrt(float64(len(h.values))))))
		bins := math.Ceil((h.shown.hi - h.shown.lo) / each)
		h.shown.hi = h.shown.lo + bins*each
		return int(bins)
	}
	if width <= 1e-13*max(-h.shown.lo, h.shown.hi) {
		h.shown.lo, h.shown.hi = pad(h.shown.lo, h.shown.lo, true, true)
		return 11 // odd, so that the one bar is in the middle
	}
	// A draw that repeats the one before, as after a rejection, supports no finer bins.
	moves := 1
	for i, v := range h.values[1:] {
		if v != h.values[i] {
			moves++
		}
	}
	root := math.Cbrt(float64(moves))
	bins := width / (2 * (quantile(0.75) - quantile(0.25)) / root)
	if math.IsNaN(bins) { // both ranges overflow
		return most
	}
	// The rule gives too few bins for two peaks, whose quartiles lie far apart; Rice's sets a floor.
	return int(min(max(bins, 2*root, fewest), most))
}

// bin fills n bars, and returns the number of values that lie outside them.
func (h *histogram) bin(n int) (outside int) {
	edges, heights := make([]float64, n+1), make([]float64, n)
	for _, v := range h.values {
		if v < h.shown.lo || v > h.shown.hi {
			outside++
			continue
		}
		heights[min(int(linearScale{}.Normalize(h.shown.lo, h.shown.hi, v)*float64(n)), n-1)]++
	}
	for i := range edges {
		edges[i] = h.shown.at(float64(i) / float64(n))
	}
	for i := range heights {
		heights[i] = heights[i] / float64(len(h.values)) * float64(n) / 2 / (h.shown.hi/2 - h.shown.lo/2)
	}
	h.bars.x, h.bars.y = edges, heights
	h.bars.about = fmt.Sprintf("histogram of %s in %s %v, tallest at %s", count(len(h.values), "value"), count(n, "bin"),
		h.shown, number(h.shown.at((float64(slices.Index(heights, slices.Max(heights)))+0.5)/float64(n))))
	if h.skipped > 0 {
		h.bars.about += fmt.Sprintf(" (%d not finite, left out)", h.skipped)
	}
	return outside
}

// Bins sets the number of bars of a histogram.
func (f *Figure) Bins(n int) *Figure {
	return f.each(func(f *Figure) {
		switch {
		case n < 1 || n > maxBins:
			f.failf("cannot make %d bins; give from 1 to %d", n, maxBins)
		case f.hist == nil:
			f.failf("Bins(%d) needs a histogram; make one with fig.Hist", n)
		default:
			f.hist.bin(n)
			f.y.data, f.plot.Y.Min, f.plot.Y.Max = emptyExtent(), math.Inf(1), math.Inf(-1)
			for _, s := range f.series {
				f.show(s)
			}
		}
	})
}
