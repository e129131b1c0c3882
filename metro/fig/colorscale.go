package fig

import (
	"image"
	"image/color"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/palette/brewer"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// A ramp is a table of colours. Its length is odd, so that a diverging one has a middle for zero.
type ramp [255]color.RGBA

// Both ramps are among ColorBrewer's safe ones for colour-blind readers.
var (
	diverging  = sync.OnceValue(func() *ramp { return brewerRamp("RdBu", 11) })  // blue, white, red
	sequential = sync.OnceValue(func() *ramp { return brewerRamp("YlGnBu", 9) }) // dark blue to pale yellow

	missingColor = color.RGBA{0x90, 0x90, 0x90, 0xff}
)

// brewerRamp interpolates a palette, from its last colour to its first.
func brewerRamp(name string, n int) *ramp {
	palette, err := brewer.GetPalette(brewer.TypeAny, name, n)
	if err != nil {
		panic("fig: " + err.Error())
	}
	stops := slices.Clone(palette.Colors())
	slices.Reverse(stops)
	var r ramp
	for i := range r {
		at := float64(i*(n-1)) / float64(len(r)-1)
		k := min(int(at), n-2)
		a, b := color.RGBAModel.Convert(stops[k]).(color.RGBA), color.RGBAModel.Convert(stops[k+1]).(color.RGBA)
		mix := func(a, b uint8) uint8 { return uint8(float64(a) + (at-float64(k))*(float64(b)-float64(a)) + 0.5) }
		r[i] = color.RGBA{mix(a.R, b.R), mix(a.G, b.G), mix(a.B, b.B), 0xff}
	}
	return &r
}

// A colorScale takes values to colours, and draws itself as a colour bar.
type colorScale struct {
	lo, hi      float64
	ramp        *ramp
	least, most float64 // of the values, infinities included
	log         bool
	limited     bool // by ColorLim

	contoured bool
	chosen    []float64 // the levels of the contours, or nil for round ones
}

// newColorScale covers the finite values: about zero if they have both signs, else from least to most.
func newColorScale(values []float64) *colorScale {
	s := &colorScale{least: math.Inf(1), most: math.Inf(-1)}
	for _, v := range values {
		if v < s.least {
			s.least = v
		}
		if v > s.most {
			s.most = v
		}
	}
	switch e := extentOf(values); {
	case e.empty():
		s.centre(1)
	case e.lo < 0 && e.hi > 0 || e.lo == 0 && e.hi == 0:
		s.centre(max(-e.lo, e.hi))
	default:
		s.lo, s.hi = pad(e.lo, e.hi, false, false)
		s.ramp = sequential()
	}
	return s
}

// centre makes the scale diverge from zero to ±limit.
func (s *colorScale) centre(limit float64) {
	if limit == 0 {
		limit = 1
	}
	s.lo, s.hi, s.ramp = -limit, limit, diverging()
}

// ColorLim makes the colours of a heat map run from lo to hi, diverging from zero if lo = -hi.
// Values beyond take the colour at the end, where the colour bar then comes to a point.
func (f *Figure) ColorLim(lo, hi float64) *Figure {
	return f.each(func(f *Figure) {
		switch {
		case f.interval("ColorLim", lo, hi) == nil:
		case f.bar == nil:
			f.failf("ColorLim(%g, %g) needs a heat map; use YLim for a line", lo, hi)
		default:
			f.bar.lo, f.bar.hi, f.bar.ramp, f.bar.log, f.bar.limited = lo, hi, sequential(), false, true
			if lo == -hi {
				f.bar.centre(hi)
			}
		}
	})
}

// position returns the place of v on the scale, from 0 to 1, or NaN for NaN.
func (s *colorScale) position(v float64) float64 {
	switch {
	case v <= s.lo:
		return 0
	case v >= s.hi:
		return 1
	case s.log:
		return logScale{}.Normalize(s.lo, s.hi, v)
	}
	return linearScale{}.Normalize(s.lo, s.hi, v)
}

func (r *ramp) at(position float64) color.RGBA {
	if math.IsNaN(position) {
		return missingColor
	}
	return r[int(position*float64(len(r)-1)+0.5)]
}

const (
	barGap   = 10 * px
	barWidth = 12 * px
	barTick  = 4 * px
)

func (s *colorScale) ticks() []plot.Tick { return ticker{most: 6, log: s.log}.Ticks(s.lo, s.hi) }

// width returns the room that the colour bar takes beside the data: none if s is nil.
func (s *colorScale) width() vg.Length {
	if s == nil {
		return 0
	}
	var labels vg.Length
	for _, t := range s.ticks() {
		labels = max(labels, textStyle(tickSize, text.XLeft, text.YCenter).Width(t.Label))
	}
	return barGap + barWidth + barTick + 2*px + labels
}

// draw draws the colour bar to the right of the data area, unless s is nil.
func (s *colorScale) draw(area draw.Canvas) {
	if s == nil {
		return
	}
	c := area
	c.Min.X, c.Max.X = area.Max.X+barGap, area.Max.X+barGap+barWidth
	if short := 100*px - c.Size().Y; short > 0 {
		c = draw.Crop(c, 0, 0, -short/2, short/2)
	}
	point := func(tip, base vg.Length, with color.Color) {
		corners := []vg.Point{{X: c.Min.X, Y: base}, {X: c.Center().X, Y: tip}, {X: c.Max.X, Y: base}}
		c.FillPolygon(with, corners)
		c.StrokeLines(rule, corners)
	}
	if s.least < s.lo {
		c.Min.Y += barWidth
		point(c.Min.Y-barWidth, c.Min.Y, s.ramp.at(0))
	}
	if s.most > s.hi {
		c.Max.Y -= barWidth
		point(c.Max.Y+barWidth, c.Max.Y, s.ramp.at(1))
	}

	d := dotsOf(c)
	img := image.NewRGBA(image.Rect(0, 0, d.width, d.height))
	for y := range d.height {
		for x := range d.width {
			img.SetRGBA(x, y, s.ramp.at(1-(float64(y)+0.5)/float64(d.height)))
		}
	}
	c.DrawImage(d.Rectangle, img)
	for _, level := range s.levels() {
		if y := c.Y(s.position(level)); level > s.lo && level < s.hi {
			c.StrokeLine2(s.contourStyle(level), c.Min.X, y, c.Max.X, y)
		}
	}
	frame(c)
	style := textStyle(tickSize, text.XLeft, text.YCenter)
	for _, t := range s.ticks() {
		y := c.Y(s.position(t.Value))
		c.StrokeLine2(rule, c.Max.X, y, c.Max.X+barTick, y)
		c.FillText(style, vg.Point{X: c.Max.X + barTick + 2*px, Y: y + style.FontExtents().Descent}, t.Label)
	}
}
