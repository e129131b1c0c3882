package lab

import (
	"fmt"
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"metrolab/metro/fig"
)

// diagram draws the levels, and marks the latest mode on them.
func (e *familyExplorer) diagram() *fig.Figure {
	levels := e.family.Levels
	f := fig.Levels(levels).Legend().XLabel(e.name).XLim(e.lo, e.hi).Title(fmt.Sprintf("mode %d at %s = %.4g", e.mode, e.name, e.value))
	if e.family.Logarithmic {
		f.LogX()
	}
	if f.Err() != nil {
		return f
	}
	height := math.Exp
	if f.Plot().Y.Label.Text != "λ" { // some level is too small for a float64
		height = func(log float64) float64 { return log / math.Ln10 }
	}
	logs := e.spectrum.LogValues
	m := levelMark{values: levels.Values, value: e.value, height: height(logs[len(logs)-1])}
	for _, log := range levels.LogBranch(e.mode) {
		m.heights = append(m.heights, height(log))
	}
	f.Plot().Add(m)
	return f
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
