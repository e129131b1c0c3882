package fig

import (
	"image/color"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"

	"metrolab/metro/fig/internal/isoline"
	"metrolab/metro/fig/internal/raster"
	"metrolab/metro/fig/internal/scale"
	"metrolab/metro/fig/internal/ticks"
)

const maxLevels = 200

// Contour is [Field] with contour lines at round values.
func Contour(fn func(x, y float64) float64, x0, x1, y0, y1 float64) *Figure {
	return Field(fn, x0, x1, y0, y1).Contours()
}

// Contours draws lines on a heat map where it has the given values, and marks those on the colour
// bar. With none it chooses about a dozen round values within the colour scale.
func (f *Figure) Contours(levels ...float64) *Figure {
	if len(levels) > maxLevels {
		return f.failf("Contours got %d levels; give at most %d", len(levels), maxLevels)
	}
	if i := slices.IndexFunc(levels, func(v float64) bool { return !scale.Finite(v) }); i >= 0 {
		return f.failf("Contours got the level %g; give finite numbers", levels[i])
	}
	return f.each(func(f *Figure) {
		if f.cells == nil {
			f.failf("Contours needs a heat map; call it on Field, HeatMap or the Mode of a square")
			return
		}
		s := f.cells.colors
		if !s.contoured {
			f.describe("with contours")
		}
		s.contoured, s.chosen = true, slices.Sorted(slices.Values(levels))
	})
}

// levels returns the values at which contours are drawn, ascending.
func (s *colorScale) levels() []float64 {
	if !s.contoured || s.chosen != nil {
		return s.chosen
	}
	var levels []float64
	for _, t := range (ticks.Marker{Most: 16, Log: s.Log}).Ticks(s.Lo, s.Hi) {
		if !t.IsMinor() {
			levels = append(levels, t.Value)
		}
	}
	return levels
}

// contourColor is dark or light, whichever shows on the colour of the level.
func (s *colorScale) contourColor(level float64) color.NRGBA {
	if color.GrayModel.Convert(s.Map.At(s.Position(level))).(color.Gray).Y < 110 { // a luma out of 255, chosen for its look
		return color.NRGBA{0xff, 0xff, 0xff, 0xff}
	}
	return foreground
}

func (s *colorScale) contourStyle(level float64) draw.LineStyle {
	return draw.LineStyle{Color: s.contourColor(level), Width: 0.75 * px}
}

func (g *heatMap) drawContours(c draw.Canvas, p *plot.Plot) {
	for _, level := range g.colors.levels() {
		x, y := isoline.Trace(&g.Field, level)
		raster.Line(c, p, x, y, g.colors.contourStyle(level))
	}
}
