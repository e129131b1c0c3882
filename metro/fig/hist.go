package fig

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"metrolab/metro"
)

// Data is what a histogram can be made of.
type Data interface {
	*metro.Run | []float64
}

const (
	maxBins        = 10_000
	maxBars        = 80 // unless Bins asks for more
	maxCoordinates = 12 // of a run, that Hist draws
)

// Hist draws a histogram, scaled as a probability density, of a list of numbers or of all the draws
// of a run. A run gets a panel for each of its first 12 coordinates.
//
// Values that are not finite are left out. So are tails so long that they would squeeze the rest
// into a few bars; the axis then says what share they hold. Discrete values, such as counts, get bars
// of whole levels. The bins follow [Figure.LogX] and [Figure.XLim], and the heights are always the
// share of all the values in a unit of x.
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
	*variable
	bins
	skipped         int // values that are not finite
	coordinate, dim int
	bars            *series
	targets         []targetCurve
	plane           *planeHistogram // in place of all the above, for Hist2D
	asked           int             // the number of bins given to Bins, or 0
}

// newHist takes over values, which are one coordinate of points in dim dimensions.
func newHist(values []float64, name string, coordinate, dim int) *Figure {
	f, given := New(), len(values)
	if values = slices.DeleteFunc(values, func(v float64) bool { return !finite(v) }); len(values) == 0 {
		return f.failf("Hist got %s and no finite one; give at least one", count(given, "value"))
	}
	f.hist = &histogram{variable: newVariable(values), skipped: given - len(values), coordinate: coordinate, dim: dim, bars: &series{mark: barMark}}
	f.y.flushLo = true
	return f.add(f.hist.bars).rebin().XLabel(name).YLabel("density")
}

// roundTo rounds a positive v to so many significant digits.
func roundTo(v float64, digits int) float64 {
	e := int(math.Floor(log10(v))) + 1 - digits
	return decimal(int64(math.Round(v/decimal(1, e))), e)
}

// rebin bins a histogram to suit the figure's axes as they now are. It leaves other figures alone.
func (f *Figure) rebin() *Figure {
	h := f.hist
	switch {
	case h == nil || f.err != nil:
		return f
	case h.plane != nil:
		return f.rebinPlane()
	case !f.canBin(h.variable, f.x, "X"):
		return f
	}
	h.bins = h.divide(f.x, h.asked, maxBars)
	heights, left := make([]float64, h.len()), leftOut{total: len(h.values)}
	for _, v := range h.values {
		if i := h.find(v); i >= 0 {
			heights[i]++
		} else {
			left.add(f.x.log && v <= 0, f.x.limits != nil)
		}
	}
	for i := range heights {
		heights[i] = h.density(i, heights[i], left.total)
	}
	if !finite(slices.Max(heights)) {
		return f.failf("the values, %v, have a density too large for a float64; rescale them", h.shown)
	}
	h.bars.x, h.bars.y, f.x.note = h.edges, heights, left.String()
	h.bars.about = fmt.Sprintf("histogram of %s in %s %v, tallest at %s", count(len(h.values), "value"), count(h.len(), "bin"),
		h.shown, number(h.centre(firstPeak(heights))))
	if h.skipped > 0 {
		h.bars.about += fmt.Sprintf(" (%d not finite, left out)", h.skipped)
	}
	for _, c := range h.targets {
		c.suit(h.bins)
	}
	f.y.forget(&f.plot.Y)
	f.refitX()
	f.x.cover(&f.plot.X, h.shown)
	return f
}

// canBin fails the figure if a logarithmic axis has no value to show. name is "X" or "Y".
func (f *Figure) canBin(v *variable, a axis, name string) bool {
	if a.log && v.all.hi <= 0 {
		f.failf("Log%s needs positive values, but those of the histogram are %v; drop Log%[1]s", name, v.all)
	}
	return f.err == nil
}

// leftOut counts the values that are in no bin, out of a total.
type leftOut struct{ total, tails, nonPositive int }

// add counts a value. One beyond limits that the caller set needs no remark.
func (l *leftOut) add(nonPositive, limited bool) {
	if nonPositive {
		l.nonPositive++
	} else if !limited {
		l.tails++
	}
}

// String returns the note for the axis, or "" if nothing is left out.
func (l leftOut) String() string {
	var parts []string
	for i, n := range []int{l.tails, l.nonPositive} {
		if n > 0 {
			parts = append(parts, number(roundTo(100*float64(n)/float64(l.total), 2))+[]string{"% in the tails", "% not positive"}[i])
		}
	}
	if parts == nil {
		return ""
	}
	return "(" + strings.Join(parts, " and ") + ", not shown)"
}

// Bins sets the number of bars of a histogram, or of cells along each axis of [Hist2D].
// Discrete values get at most one for each level.
func (f *Figure) Bins(n int) *Figure {
	return f.each(func(f *Figure) {
		switch {
		case n < 1 || n > maxBins:
			f.failf("cannot make %d bins; give from 1 to %d", n, maxBins)
		case f.hist == nil:
			f.failf("Bins(%d) needs a histogram; make one with fig.Hist", n)
		case f.hist.plane != nil && n > maxPlaneBins:
			f.failf("cannot make %d bins along each axis; give from 1 to %d", n, maxPlaneBins)
		default:
			f.hist.asked = n
			f.rebin()
		}
	})
}
