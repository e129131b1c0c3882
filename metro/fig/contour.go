package fig

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"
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
	if i := slices.IndexFunc(levels, func(v float64) bool { return !finite(v) }); i >= 0 {
		return f.failf("Contours got the level %g; give finite numbers", levels[i])
	}
	return f.each(func(f *Figure) {
		if f.cells == nil {
			f.failf("Contours needs a heat map; call it on Field, HeatMap or the Mode of a square")
			return
		}
		s := f.cells.scale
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
	for _, t := range (ticker{most: 16, log: s.log}).Ticks(s.lo, s.hi) {
		if !t.IsMinor() {
			levels = append(levels, t.Value)
		}
	}
	return levels
}

// contourColor is dark or light, whichever shows on the colour of the level.
func (s *colorScale) contourColor(level float64) color.NRGBA {
	if color.GrayModel.Convert(s.ramp.at(s.position(level))).(color.Gray).Y < 110 {
		return color.NRGBA{0xff, 0xff, 0xff, 0xff}
	}
	return ink
}

func (s *colorScale) contourStyle(level float64) draw.LineStyle {
	return draw.LineStyle{Color: s.contourColor(level), Width: 0.75 * px}
}

func (g *field) drawContours(c draw.Canvas, p *plot.Plot) {
	d := dotsOf(c)
	for _, level := range g.scale.levels() {
		line := series{color: g.scale.contourColor(level), width: g.scale.contourStyle(level).Width}
		line.x, line.y = g.isolines(level)
		line.drawLine(c, d, line.polylines(d, locator(d, p)))
	}
}

// A gridEdge joins the centre of a cell to that of the next one to its right, or above it.
type gridEdge struct {
	cell int
	up   bool
}

// isolines returns the curves between the cells above a level and the rest, with NaN after each.
// They are found by marching squares on the centres, and stop at cells that have no value.
func (g *field) isolines(level float64) (x, y []float64) {
	if g.periodic[0] || g.periodic[1] {
		x, y = g.isolinesAcrossSeams(level)
	} else {
		x, y = g.isolinesInCells(level)
	}
	for i := range x {
		if !math.IsNaN(x[i]) {
			x[i], y[i] = g.along(0, x[i]), g.along(1, y[i])
		}
	}
	return x, y
}

// isolinesInCells is [field.isolines] with no axis periodic, and lengths measured in cells.
func (g *field) isolinesInCells(level float64) (x, y []float64) {
	starts, next := g.crossings(level)
	entered := make(map[gridEdge]bool, len(next))
	for _, to := range next {
		entered[to] = true
	}
	for _, loops := range []bool{false, true} { // open curves first, so that each is followed from its end
		for _, e := range starts {
			if _, left := next[e]; !left || entered[e] != loops {
				continue
			}
			for more := true; more; {
				at := g.crossing(e, level)
				x, y = append(x, at.x), append(y, at.y)
				from := e
				e, more = next[from]
				delete(next, from)
			}
			x, y = append(x, math.NaN()), append(y, math.NaN())
		}
	}
	return x, y
}

// crossings returns the segments of the curves, each from one edge to the next with the higher
// values on its left, and their starts in a fixed order.
func (g *field) crossings(level float64) (starts []gridEdge, next map[gridEdge]gridEdge) {
	next = map[gridEdge]gridEdge{}
	for j := range g.ny - 1 {
		below, above := g.values[j*g.nx:][:g.nx], g.values[(j+1)*g.nx:][:g.nx]
		for i := range g.nx - 1 {
			v := [4]float64{below[i], below[i+1], above[i+1], above[i]} // anticlockwise
			high := [4]bool{v[0] > level, v[1] > level, v[2] > level, v[3] > level}
			if high[0] == high[1] && high[1] == high[2] && high[2] == high[3] || slices.ContainsFunc(v[:], math.IsNaN) {
				continue
			}
			cell := j*g.nx + i
			sides := [4]gridEdge{{cell, false}, {cell + 1, true}, {cell + g.nx, false}, {cell, true}}
			// At a saddle the mean of the corners says whether the high ones are joined.
			turn := 3
			if v[0]/4+v[1]/4+v[2]/4+v[3]/4 > level {
				turn = 1
			}
			for from := range 4 {
				if !high[from] || high[(from+1)%4] {
					continue
				}
				to := (from + turn) % 4
				for high[to] || !high[(to+1)%4] {
					to = (to + turn) % 4
				}
				starts, next[sides[from]] = append(starts, sides[from]), sides[to]
			}
		}
	}
	return starts, next
}

// crossing returns the point of an edge at which the values pass the level, in cells.
func (g *field) crossing(e gridEdge, level float64) xy {
	i, j := float64(e.cell%g.nx)+0.5, float64(e.cell/g.nx)+0.5
	along, other := &i, e.cell+1
	if e.up {
		along, other = &j, e.cell+g.nx
	}
	if from, to := g.values[e.cell], g.values[other]; finite(from) && finite(to) {
		*along += linearScale{}.Normalize(from, to, level)
	} else {
		*along += 0.5
	}
	return xy{i, j}
}
