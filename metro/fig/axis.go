package fig

import (
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/plot"

	"metrolab/metro/fig/internal/scale"
	"metrolab/metro/fig/internal/ticks"
)

// minLog is the logarithm of about 1e-300. A float64 loses digits not far below that, so a figure that
// holds a smaller value draws logarithms.
const minLog = -690

// An axis holds what a figure knows about one of its plot's axes. The range is resolved only when
// the figure is drawn, so the order of the calls that shape it does not matter.
type axis struct {
	data             scale.Extent
	limits           *scale.Extent // set by XLim or YLim
	note             string        // follows the label, and says what is not shown
	log              bool
	integer          bool
	hidden           bool // it is not drawn, and cannot be zoomed
	flushLo, flushHi bool // leave no room beyond the data at that end
}

func newAxis() axis { return axis{data: scale.EmptyExtent()} }

// cover extends both a and the plot's axis to show e.
func (a *axis) cover(p *plot.Axis, e scale.Extent) {
	a.data.Add(e.Lo)
	a.data.Add(e.Hi)
	a.data.Add(e.Positive)
	p.Min, p.Max = min(p.Min, e.Lo), max(p.Max, e.Hi)
}

// forget undoes cover. An end that was set through the plot stays.
func (a *axis) forget(p *plot.Axis) {
	if p.Min == a.data.Lo {
		p.Min = math.Inf(1)
	}
	if p.Max == a.data.Hi {
		p.Max = math.Inf(-1)
	}
	a.data = scale.EmptyExtent()
}

// refitX fits the horizontal axis to data that have changed, and extends the vertical one to them.
func (f *Figure) refitX() {
	f.x.forget(&f.plot.X)
	if f.cells != nil {
		f.x.cover(&f.plot.X, f.cells.X)
		f.y.cover(&f.plot.Y, f.cells.Y)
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
func (f *Figure) interval(caller string, lo, hi float64) *scale.Extent {
	if !scale.Finite(lo) || !scale.Finite(hi) || lo >= hi {
		f.failf("%s got the range %g to %g; give two finite numbers, the smaller first", caller, lo, hi)
		return nil
	}
	return &scale.Extent{Lo: lo, Hi: hi}
}

// resolve gives p, a copy of the plot's axis, its range and scale. name is "X" or "Y".
func (a *axis) resolve(p *plot.Axis, name string) error {
	p.Label.Text = a.label(p)
	// An end that differs from the data's was set through the plot, and stays as it is.
	padLo, padHi := p.Min == a.data.Lo && !a.flushLo, p.Max == a.data.Hi && !a.flushHi
	if a.limits != nil {
		p.Min, p.Max, padLo, padHi = a.limits.Lo, a.limits.Hi, false, false
	}
	if !scale.Finite(p.Min) || !scale.Finite(p.Max) {
		p.Min, p.Max, padLo, padHi = 0, 1, false, false
		if a.log {
			p.Min, p.Max = 1, 10
		}
	}
	if a.log {
		if p.Min <= 0 && a.limits == nil && a.data.Positive <= p.Max {
			p.Min, padLo = a.data.Positive, true
		}
		if p.Min <= 0 {
			return fmt.Errorf("fig: Log%s needs positive values, but the axis runs from %g to %g; drop Log%[1]s or give %[1]sLim a positive range",
				name, p.Min, p.Max)
		}
		p.Scale, p.Tick.Marker = scale.Log{}, ticks.Marker{Log: true}
		if p.Max/p.Min < 1+1e-12 { // one point, up to the rounding of its logarithm
			p.Min, p.Max = max(p.Min/3, math.SmallestNonzeroFloat64), min(p.Max*3, math.MaxFloat64)
		}
		lo, hi := scale.Pad(scale.Log10(p.Min), scale.Log10(p.Max), padLo, padHi)
		if lo != scale.Log10(p.Min) {
			p.Min = max(math.Pow(10, lo), math.SmallestNonzeroFloat64)
		}
		if hi != scale.Log10(p.Max) {
			p.Max = min(math.Pow(10, hi), math.MaxFloat64)
		}
		return nil
	}
	p.Min, p.Max = scale.Pad(p.Min, p.Max, padLo, padHi)
	if _, ours := p.Tick.Marker.(ticks.Marker); ours {
		p.Tick.Marker = ticks.Marker{Integer: a.integer}
	}
	return nil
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
