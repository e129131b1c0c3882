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
		panels = append(panels, newHist(pooled(run, i), run.Name(i), i, run.Dim()))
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

// pooled returns the draws of coordinate i in all the chains.
func pooled(run *metro.Run, i int) []float64 {
	values := make([]float64, 0, run.Chains()*run.Steps())
	for chain := range run.Chains() {
		values = append(values, run.Draws(chain, i)...)
	}
	return values
}

// A histogram keeps what is needed to bin its values again, and to compare them with a target.
type histogram struct {
	values          []float64 // finite
	skipped         int       // the others
	coordinate, dim int
	shown           extent
	bars            *series
	plane           *planeHistogram // in place of all the rest, for Hist2D
}

// newHist takes over values, which are one coordinate of points in dim dimensions.
func newHist(values []float64, name string, coordinate, dim int) *Figure {
	f, given := New(), len(values)
	h := &histogram{values: slices.DeleteFunc(values, func(v float64) bool { return !finite(v) }), coordinate: coordinate, dim: dim}
	if h.skipped = given - len(h.values); len(h.values) == 0 {
		return f.failf("Hist got %s and no finite one; give at least one", count(given, "value"))
	}
	h.bars = &series{mark: barMark}
	outside := h.bin(h.chooseBins(80))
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
func (h *histogram) chooseBins(most float64) int {
	const sampled, fewest = 20_000, 5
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
	if spacing := h.spacing(sample); spacing > 0 {
		// Every bar must hold equally many levels, or the bars would show a false ripple.
		first, last := math.Ceil((h.shown.lo-sample[0])/spacing-1e-6), math.Floor((h.shown.hi-sample[0])/spacing+1e-6)
		each := math.Ceil((last - first + 1) / min(most, max(20, 2*math.Sqrt(float64(len(h.values))))))
		bins := math.Ceil((last - first + 1) / each)
		h.shown.lo, h.shown.hi = sample[0]+(first-0.5)*spacing, sample[0]+(first-0.5+bins*each)*spacing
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
		return int(most)
	}
	// The rule gives too few bins for two peaks, whose quartiles lie far apart; Rice's sets a floor.
	return int(min(max(bins, 2*root, fewest), most))
}

// spacing returns the distance between the levels of values that lie on evenly spaced ones, as whole
// numbers, the cells of a grid and a lattice's magnetisation do, and otherwise 0. sample is sorted.
func (h *histogram) spacing(sample []float64) float64 {
	onLevels := func(origin, spacing, slack float64) bool {
		return !slices.ContainsFunc(h.values, func(v float64) bool {
			level := (v - origin) / spacing
			return !(math.Abs(level-math.Round(level)) <= slack)
		})
	}
	width, gap, levels := sample[len(sample)-1]-sample[0], math.Inf(1), 1
	for i, v := range sample[1:] {
		if v-sample[i] > 1e-9*width {
			gap, levels = min(gap, v-sample[i]), levels+1
		}
	}
	if gap = width / math.Round(width/gap); levels > 2 && 2*levels < len(sample) && width < 1e5*gap && onLevels(sample[0], gap, 1e-6) {
		return gap
	}
	if h.shown.hi-h.shown.lo < 1e9 && max(-h.shown.lo, h.shown.hi) < 1e12 && onLevels(0, 1, 0) {
		return 1
	}
	return 0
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

// Bins sets the number of bars of a histogram, or of cells along each axis of [Hist2D].
func (f *Figure) Bins(n int) *Figure {
	return f.each(func(f *Figure) {
		switch {
		case n < 1 || n > maxBins:
			f.failf("cannot make %d bins; give from 1 to %d", n, maxBins)
		case f.hist == nil:
			f.failf("Bins(%d) needs a histogram; make one with fig.Hist", n)
		case f.hist.plane != nil && n > maxPlaneBins:
			f.failf("cannot make %d bins along each axis; give from 1 to %d", n, maxPlaneBins)
		case f.hist.plane != nil:
			f.hist.plane.bin(n, n)
			*f.bar = *f.hist.plane.colors()
			f.about[0] = f.hist.plane.String()
		default:
			f.hist.bin(n)
			f.y.data, f.plot.Y.Min, f.plot.Y.Max = emptyExtent(), math.Inf(1), math.Inf(-1)
			for _, s := range f.series {
				f.show(s)
			}
		}
	})
}
