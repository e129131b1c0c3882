package lab

import (
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"metrolab/metro"
	"metrolab/metro/fig"
)

// diagram draws the levels, and marks the latest mode on them.
func (e *familyExplorer) diagram() *fig.Figure {
	levels := e.family.Levels
	f := fig.Levels(levels).Legend().XLabel(e.name).XLim(e.lo, e.hi).Title(e.title())
	if e.family.Logarithmic {
		f.LogX()
	}
	if f.Err() != nil {
		return f
	}
	height := math.Exp
	if f.Plot().Y.Label.Text != "λ" { // some level is too small for a float64, and the axis shows log₁₀ λ
		height = func(log float64) float64 { return log / math.Ln10 }
	}
	if lo, hi, ok := focus(levels, e.mode); ok {
		f.YLim(height(lo), height(hi))
	}
	logs := e.spectrum.LogValues
	m := levelMark{values: levels.Values, value: e.value, height: height(logs[len(logs)-1])}
	for _, log := range levels.LogBranch(e.mode) {
		m.heights = append(m.heights, height(log))
	}
	f.Plot().Add(m)
	return f
}

// title names the latest mode and value, and the mode's rank if a crossing has changed that.
func (e *familyExplorer) title() string {
	shared := int(math.Log10(max(-e.lo, e.hi) / (e.hi - e.lo))) // the leading digits that all values have
	value := strings.ReplaceAll(fmt.Sprintf("%.*g", 4+shared, e.value), "-", "−")
	title := fmt.Sprintf("mode %d at %s = %s", e.mode, e.name, value)
	if rank := len(e.spectrum.Values) - 1; rank != e.mode {
		title += fmt.Sprintf(", where it is φ_{%d}", rank)
	}
	return title
}

// focus returns the range of log λ to show for branch j, if the whole of it will not do. The level of a
// deep well falls through so many decades that it would press all the others into one line.
func focus(levels *metro.Branches, j int) (lo, hi float64, ok bool) {
	var all []float64
	for i := range levels.Len() {
		all = append(all, levels.LogBranch(i+1)...)
	}
	lowest, own, top := slices.Min(all), slices.Min(levels.LogBranch(j)), slices.Max(all)
	lo = own - max(math.Ln10, (top-own)/4)
	return lo, top + (top-lo)/20, lowest < lo-math.Ln10 && !math.IsInf(lowest, -1)
}

// chooseLevel takes a click on the diagram to that branch and value.
func (e *familyExplorer) chooseLevel(at fig.Spot) map[string]float64 {
	if at.Level < 1 {
		return nil
	}
	// Branches that are equal throughout share a line, which goes by the first of them.
	const sameLine = 1e-6
	if levels := e.family.Levels; floats.Distance(levels.LogBranch(at.Level), levels.LogBranch(e.mode), math.Inf(1)) < sameLine {
		at.Level = e.mode
	}
	return map[string]float64{e.name: at.X, modeControl: float64(at.Level)}
}

// A levelMark draws a branch in bold, a rule at a value, and a dot where they meet. It leaves the
// ranges of the axes alone, so that the diagram stands still.
type levelMark struct {
	values, heights []float64
	value, height   float64
}

// Plot implements plot.Plotter.
func (m levelMark) Plot(c draw.Canvas, p *plot.Plot) {
	x, y := p.Transforms(&c)
	at := func(value, height float64) vg.Point {
		return vg.Point{X: x(value), Y: y(height)}
	}
	line := make([]vg.Point, 0, len(m.values))
	for i, value := range m.values {
		if !math.IsInf(m.heights[i], 0) {
			line = append(line, at(value, m.heights[i]))
		}
	}
	ink := color.Gray{0x22}
	rule := []vg.Point{{X: x(m.value), Y: c.Min.Y}, {X: x(m.value), Y: c.Max.Y}}
	c.StrokeLines(draw.LineStyle{Color: color.Gray{0x88}, Width: 0.75}, c.ClipLinesXY(rule)...)
	c.StrokeLines(draw.LineStyle{Color: ink, Width: 2.25}, c.ClipLinesXY(line)...)
	if !math.IsInf(m.height, 0) {
		c.DrawGlyph(draw.GlyphStyle{Color: color.White, Radius: 5, Shape: draw.CircleGlyph{}}, at(m.value, m.height))
		c.DrawGlyph(draw.GlyphStyle{Color: ink, Radius: 3.75, Shape: draw.CircleGlyph{}}, at(m.value, m.height))
	}
}
