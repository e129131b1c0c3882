package fig

import (
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"metrolab/metro/fig/internal/scale"
	"metrolab/metro/fig/internal/ticks"
)

// replaceFragileTicks gives an axis of a caller's plot our ticks and scale if its range is one on which
// gonum's default ticks overflow or never end.
func replaceFragileTicks(a *plot.Axis) {
	_, usual := a.Tick.Marker.(plot.DefaultTicks)
	width, size := math.Abs(a.Max-a.Min), max(math.Abs(a.Min), math.Abs(a.Max))
	// gonum squares lengths, which overflows beyond 1e154 and underflows below 1e-154. It opens a range
	// that is one point by ±1. A range narrower than 1e-12 of its values leaves a step few digits.
	awkward := size > 1e150 || width > 0 && width < max(1e-150, 1e-12*size) || width == 0 && size > 1e12
	if !usual || !scale.Finite(size) || !awkward {
		return
	}
	a.Min, a.Max = scale.Pad(a.Min, a.Max, false, false)
	a.Tick.Marker = ticks.Marker{}
	if _, linear := a.Scale.(plot.LinearScale); linear {
		a.Scale = scale.Linear{}
	}
}

const tickSpacing = 38 * px // the least distance between labelled ticks

// fitTicks chooses as many ticks as a data area of this size can label.
func fitTicks(p *plot.Plot, size vg.Point) {
	if t, ok := p.Y.Tick.Marker.(ticks.Marker); ok {
		t.Most = max(int(size.Y/tickSpacing), 3)
		p.Y.Tick.Marker = t
	}
	t, ok := p.X.Tick.Marker.(ticks.Marker)
	if !ok {
		return
	}
	// Horizontal labels differ in width, so drop ticks until there are 14 pixels between them.
	for t.Most = max(int(size.X/tickSpacing), 3); t.Most > 3; t.Most-- {
		var labels, widest vg.Length
		for _, tick := range t.Ticks(p.X.Min, p.X.Max) {
			if !tick.IsMinor() {
				labels, widest = labels+1, max(widest, p.X.Tick.Label.Width(tick.Label))
			}
		}
		if labels*(widest+14*px) <= size.X {
			break
		}
	}
	p.X.Tick.Marker = t
}

// thinTicks drops labels from an axis of this length until none touch, and reports whether it had to.
// extent gives the length that a label needs along the axis.
func thinTicks(a *plot.Axis, length vg.Length, extent func(label string) vg.Length) bool {
	at := func(v float64) vg.Length { return vg.Length(a.Norm(v)) * length }
	kept, thinned := thin(a.Tick.Marker.Ticks(a.Min, a.Max), at, extent)
	if thinned {
		a.Tick.Marker = plot.ConstantTicks(kept)
	}
	return thinned
}

// thin drops each label that would touch the last one kept, and reports whether there were any. It works
// outwards from zero, or else from the first label. at gives the place of a value.
func thin(all []plot.Tick, at func(float64) vg.Length, extent func(label string) vg.Length) (kept []plot.Tick, thinned bool) {
	first := slices.IndexFunc(all, func(t plot.Tick) bool { return t.Value == 0 && !t.IsMinor() })
	if first < 0 {
		first = slices.IndexFunc(all, func(t plot.Tick) bool { return !t.IsMinor() })
	}
	if first < 0 {
		return all, false
	}
	kept = slices.Clone(all)
	for _, step := range []int{-1, 1} {
		last := all[first]
		for i := first + step; i >= 0 && i < len(all); i += step {
			switch t, gap := all[i], at(all[i].Value)-at(last.Value); {
			case t.IsMinor():
			case max(gap, -gap) < (extent(t.Label)+extent(last.Label))/2:
				kept[i].Label, thinned = "", true
			default:
				last = t
			}
		}
	}
	return kept, thinned
}

// tickHeight is the extent of any label along a vertical axis.
func tickHeight(string) vg.Length { return tickSize }
