package fig

import (
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/plot"
)

// An extent is the range of the finite values that it has seen.
type extent struct {
	lo, hi   float64
	positive float64 // the least positive value
}

func emptyExtent() extent { return extent{math.Inf(1), math.Inf(-1), math.Inf(1)} }

func extentOf(values []float64) extent {
	e := emptyExtent()
	for _, v := range values {
		e.add(v)
	}
	return e
}

func (e *extent) add(v float64) {
	if !finite(v) {
		return
	}
	if v < e.lo {
		e.lo = v
	}
	if v > e.hi {
		e.hi = v
	}
	if v > 0 && v < e.positive {
		e.positive = v
	}
}

func (e extent) empty() bool { return e.lo > e.hi }

func (e extent) String() string {
	if e.lo == e.hi {
		return "equal to " + number(e.lo)
	}
	return "from " + number(e.lo) + " to " + number(e.hi)
}

// An axis holds what a figure knows about one of its plot's axes. The range is settled only when
// the figure is drawn, so the order of the calls that shape it does not matter.
type axis struct {
	data             extent
	limits           *extent // set by XLim or YLim
	note             string  // follows the label, and says what is not shown
	log              bool
	integer          bool
	flushLo, flushHi bool // leave no room beyond the data at that end
}

func newAxis() axis { return axis{data: emptyExtent()} }

// cover extends both a and the plot's axis to show e.
func (a *axis) cover(p *plot.Axis, e extent) {
	a.data.add(e.lo)
	a.data.add(e.hi)
	a.data.add(e.positive)
	p.Min, p.Max = min(p.Min, e.lo), max(p.Max, e.hi)
}

// forget undoes cover. An end that was set through the plot stays.
func (a *axis) forget(p *plot.Axis) {
	if p.Min == a.data.lo {
		p.Min = math.Inf(1)
	}
	if p.Max == a.data.hi {
		p.Max = math.Inf(-1)
	}
	a.data = emptyExtent()
}

// refitX fits the horizontal axis to data that have changed, and extends the vertical one to them.
func (f *Figure) refitX() {
	f.x.forget(&f.plot.X)
	if f.cells != nil {
		f.x.cover(&f.plot.X, f.cells.x)
		f.y.cover(&f.plot.Y, f.cells.y)
	}
	for _, s := range f.series {
		f.show(s)
	}
}

// LogX makes the horizontal axis logarithmic, and with it the bins of a histogram. Points that are
// not positive are left out.
func (f *Figure) LogX() *Figure {
	return f.each(func(f *Figure) {
		f.x.log = true
		f.rebin().useLogPoints()
	})
}

// LogY makes the vertical axis logarithmic, and with it the rows of [Hist2D]. Points that are not
// positive are left out.
func (f *Figure) LogY() *Figure {
	return f.each(func(f *Figure) {
		f.y.log = true
		f.rebin()
	})
}

// XLim shows the horizontal axis from lo to hi. The bins of a histogram then divide that range, as
// far as it has values.
func (f *Figure) XLim(lo, hi float64) *Figure {
	return f.each(func(f *Figure) {
		f.x.limits = f.interval("XLim", lo, hi)
		f.rebin()
	})
}

// YLim shows the vertical axis from lo to hi.
func (f *Figure) YLim(lo, hi float64) *Figure {
	return f.each(func(f *Figure) {
		f.y.limits = f.interval("YLim", lo, hi)
		f.rebin()
	})
}

// interval returns [lo, hi], or fails the figure and returns nil.
func (f *Figure) interval(caller string, lo, hi float64) *extent {
	if !finite(lo) || !finite(hi) || lo >= hi {
		f.failf("%s got the range %g to %g; give two finite numbers, the smaller first", caller, lo, hi)
		return nil
	}
	return &extent{lo: lo, hi: hi}
}

// settle gives p, a copy of the plot's axis, its range and scale. name is "X" or "Y".
func (a *axis) settle(p *plot.Axis, name string) error {
	p.Label.Text = a.label(p)
	// An end that differs from the data's was set through the plot, and stays as it is.
	padLo, padHi := p.Min == a.data.lo && !a.flushLo, p.Max == a.data.hi && !a.flushHi
	if a.limits != nil {
		p.Min, p.Max, padLo, padHi = a.limits.lo, a.limits.hi, false, false
	}
	if !finite(p.Min) || !finite(p.Max) {
		p.Min, p.Max, padLo, padHi = 0, 1, false, false
		if a.log {
			p.Min, p.Max = 1, 10
		}
	}
	if a.log {
		if p.Min <= 0 && a.limits == nil && a.data.positive <= p.Max {
			p.Min, padLo = a.data.positive, true
		}
		if p.Min <= 0 {
			return fmt.Errorf("fig: Log%s needs positive values, but the axis runs from %g to %g; drop Log%[1]s or give %[1]sLim a positive range",
				name, p.Min, p.Max)
		}
		p.Scale, p.Tick.Marker = logScale{}, ticker{log: true}
		if p.Max/p.Min < 1+1e-12 {
			p.Min, p.Max = max(p.Min/3, math.SmallestNonzeroFloat64), min(p.Max*3, math.MaxFloat64)
		}
		lo, hi := pad(log10(p.Min), log10(p.Max), padLo, padHi)
		if lo != log10(p.Min) {
			p.Min = max(math.Pow(10, lo), math.SmallestNonzeroFloat64)
		}
		if hi != log10(p.Max) {
			p.Max = min(math.Pow(10, hi), math.MaxFloat64)
		}
		return nil
	}
	p.Min, p.Max = pad(p.Min, p.Max, padLo, padHi)
	if _, ours := p.Tick.Marker.(ticker); ours {
		p.Tick.Marker = ticker{integer: a.integer}
	}
	return nil
}

// pad leaves a little room at the chosen ends of a range, and opens one that is a point up to rounding.
func pad(lo, hi float64, below, above bool) (float64, float64) {
	room := 0.04*hi - 0.04*lo
	if size := max(math.Abs(lo), math.Abs(hi)); math.Abs(hi-lo) <= 2.5e-14*size { // about 100 units in the last place
		room, below, above = size/10, true, true
		if room == 0 {
			room = 1
		}
	}
	if below {
		lo = max(lo-room, -math.MaxFloat64)
	}
	if above {
		hi = min(hi+room, math.MaxFloat64)
	}
	return lo, hi
}

func (a *axis) label(p *plot.Axis) string {
	if a.note == "" {
		return p.Label.Text
	}
	return strings.TrimSpace(p.Label.Text + " " + a.note)
}

func (a *axis) describe(name string, p *plot.Axis) []string {
	text := a.label(p)
	switch {
	case a.log && text == "":
		text = "logarithmic"
	case a.log:
		text += " (logarithmic)"
	case text == "":
		return nil
	}
	return []string{name + " axis " + text}
}

// linearScale is plot.LinearScale without its overflow on ranges wider than the largest float64.
type linearScale struct{}

func (linearScale) Normalize(lo, hi, v float64) float64 {
	if width, part := hi-lo, v-lo; finite(width) && finite(part) {
		return part / width // halving would round away the difference between subnormal numbers
	}
	return (v/2 - lo/2) / (hi/2 - lo/2)
}

// logScale is plot.LogScale with NaN or -Inf, in place of a panic, for values that are not positive.
type logScale struct{}

func (logScale) Normalize(lo, hi, v float64) float64 {
	start := math.Log2(lo)
	return (math.Log2(v) - start) / (math.Log2(hi) - start)
}
