package fig

import (
	"fmt"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// The legend stands to the right of the data, where it can hide none of them.
const (
	legendGap   = 10 * px
	swatchWidth = 20 * px
	legendRow   = 19 * px
)

type legendEntry struct {
	name   string
	swatch plot.Thumbnailer
}

// Named gives the latest series a name in the legend.
func (f *Figure) Named(name string) *Figure {
	return f.latest("Named", func(s *series) { s.name = name })
}

// Legend names the series in the order they were added. An empty name leaves a series out, and no
// names at all remove the legend.
func (f *Figure) Legend(names ...string) *Figure {
	return f.each(func(f *Figure) {
		if len(names) > len(f.series) {
			f.failf("Legend got %d names for %d series; give at most one for each", len(names), len(f.series))
		}
		for i, s := range f.series {
			s.name = ""
			if i < len(names) {
				s.name = names[i]
			}
		}
	})
}

func (f *Figure) legend() []legendEntry {
	var entries []legendEntry
	for _, s := range f.series {
		if s.name != "" {
			entries = append(entries, legendEntry{s.name, s})
		}
	}
	return entries
}

func (f *Figure) legendWidth() vg.Length {
	var width vg.Length
	style := textStyle(tickSize, text.XLeft, text.YCenter)
	for _, e := range f.legend() {
		width = max(width, legendGap+swatchWidth+6*px+style.Width(e.name))
	}
	return width
}

// drawLegend draws the legend down from corner, as far as c has room.
func (f *Figure) drawLegend(c draw.Canvas, corner vg.Point) {
	style := textStyle(tickSize, text.XLeft, text.YCenter)
	entries := f.legend()
	rows := int((corner.Y - c.Min.Y) / legendRow)
	for i, e := range entries {
		x, y := corner.X+legendGap, corner.Y-(vg.Length(i)+0.5)*legendRow
		if i >= rows-1 && len(entries) > rows {
			c.FillText(style, vg.Point{X: x, Y: y + px}, fmt.Sprintf("+%d more", len(entries)-i))
			return
		}
		box := vg.Rectangle{Min: vg.Point{X: x, Y: y - 5*px}, Max: vg.Point{X: x + swatchWidth, Y: y + 5*px}}
		e.swatch.Thumbnail(&draw.Canvas{Canvas: c.Canvas, Rectangle: box})
		c.FillText(style, vg.Point{X: box.Max.X + 6*px, Y: y + 2*px}, e.name)
	}
}
