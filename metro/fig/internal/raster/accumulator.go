package raster

import (
	"image"
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"

	"metrolab/metro/fig/internal/polyline"
)

// An accumulator counts how often a dense series touches each dot of the data area.
type accumulator struct {
	Dots
	hits []uint8 // by columns, from the bottom, saturating
}

func newAccumulator(d Dots) *accumulator { return &accumulator{d, make([]uint8, d.Width*d.Height)} }

// cell returns the dot that holds p, or the nearest one.
func (a *accumulator) cell(p polyline.Point) (x, y int) {
	return min(max(int(p.X), 0), a.Width-1), min(max(int(p.Y), 0), a.Height-1)
}

func (a *accumulator) addPoint(p polyline.Point) {
	x, y := a.cell(p)
	if h := &a.hits[x*a.Height+y]; *h < math.MaxUint8 {
		*h++
	}
}

// addPolyline marks the dots under a line. Successive points in one column make one vertical segment,
// so a long trace costs little more than reading it.
func (a *accumulator) addPolyline(points []polyline.Point) {
	x, y := a.cell(points[0])
	lo, hi := y, y
	for _, p := range points[1:] {
		toX, toY := a.cell(p)
		if toX == x {
			lo, hi = min(lo, toY), max(hi, toY)
		} else {
			a.addSegment(x, lo, x, hi)
			a.addSegment(x, y, toX, toY)
			lo, hi = toY, toY
		}
		x, y = toX, toY
	}
	a.addSegment(x, lo, x, hi)
}

// addSegment marks the dots from one to another, by a digital differential analyser in fixed point
// with 16 bits of fraction.
func (a *accumulator) addSegment(x0, y0, x1, y1 int) {
	steps := max(x1-x0, x0-x1, y1-y0, y0-y1, 1)
	dx, dy := (x1-x0)<<16/steps, (y1-y0)<<16/steps
	x, y := x0<<16+1<<15, y0<<16+1<<15
	for range steps + 1 {
		a.hits[x>>16*a.Height+y>>16] = 1
		x, y = x+dx, y+dy
	}
}

// image composites an antialiased disc of the given opacity over every hit. Discs of opacity α that
// overlap n times have the opacity 1 - (1-α)ⁿ.
func (a *accumulator) image(with color.NRGBA, radius vg.Length, opacity float64) *image.NRGBA {
	type tap struct {
		dx, dy      int
		transmitted [256]float32 // (1-α)ⁿ at this offset from the centre
	}
	var kernel []tap
	r := float64(radius / a.side)
	for dx := -int(r + 1); dx <= int(r+1); dx++ {
		for dy := -int(r + 1); dy <= int(r+1); dy++ {
			if cover := min(r+0.5-math.Hypot(float64(dx), float64(dy)), 1); cover > 0 {
				s := tap{dx: dx, dy: dy, transmitted: [256]float32{1}}
				for n := 1; n < len(s.transmitted); n++ {
					s.transmitted[n] = s.transmitted[n-1] * float32(1-cover*opacity)
				}
				kernel = append(kernel, s)
			}
		}
	}
	alpha := make([]float32, len(a.hits))
	for i, n := range a.hits {
		if n == 0 {
			continue
		}
		x0, y0 := i/a.Height, i%a.Height
		for k := range kernel {
			s := &kernel[k]
			if x, y := x0+s.dx, y0+s.dy; x >= 0 && x < a.Width && y >= 0 && y < a.Height {
				alpha[x*a.Height+y] = 1 - (1-alpha[x*a.Height+y])*s.transmitted[n]
			}
		}
	}
	img := image.NewNRGBA(image.Rect(0, 0, a.Width, a.Height))
	for i, v := range alpha {
		img.SetNRGBA(i/a.Height, a.Height-1-i%a.Height, color.NRGBA{with.R, with.G, with.B, uint8(v*float32(with.A) + 0.5)})
	}
	return img
}
