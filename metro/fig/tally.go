package fig

import (
	"image"
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
)

// A tally counts how often a dense series touches each dot of the data area.
type tally struct {
	dots
	hits []uint8 // by columns, from the bottom, saturating
}

func newTally(d dots) *tally { return &tally{d, make([]uint8, d.width*d.height)} }

func (t *tally) cell(p xy) (x, y int) {
	return min(max(int(p.x), 0), t.width-1), min(max(int(p.y), 0), t.height-1)
}

func (t *tally) point(p xy) {
	x, y := t.cell(p)
	if h := &t.hits[x*t.height+y]; *h < math.MaxUint8 {
		*h++
	}
}

// polyline marks the dots under a line. Successive points in one column make a single stroke,
// so a long trace costs little more than reading it.
func (t *tally) polyline(points []xy) {
	x, y := t.cell(points[0])
	lo, hi := y, y
	for _, p := range points[1:] {
		toX, toY := t.cell(p)
		if toX == x {
			lo, hi = min(lo, toY), max(hi, toY)
		} else {
			t.segment(x, lo, x, hi)
			t.segment(x, y, toX, toY)
			lo, hi = toY, toY
		}
		x, y = toX, toY
	}
	t.segment(x, lo, x, hi)
}

// segment marks the dots from one to another, stepping in fixed point with 16 bits of fraction.
func (t *tally) segment(x0, y0, x1, y1 int) {
	steps := max(x1-x0, x0-x1, y1-y0, y0-y1, 1)
	dx, dy := (x1-x0)<<16/steps, (y1-y0)<<16/steps
	x, y := x0<<16+1<<15, y0<<16+1<<15
	for range steps + 1 {
		t.hits[x>>16*t.height+y>>16] = 1
		x, y = x+dx, y+dy
	}
}

// image lays a smooth-edged disc of the given opacity over every hit.
func (t *tally) image(with color.NRGBA, radius vg.Length, opacity float64) *image.NRGBA {
	type spot struct {
		dx, dy int
		passes [256]float32 // the light that gets through so many discs
	}
	var spots []spot
	r := float64(radius / t.side)
	for dx := -int(r + 1); dx <= int(r+1); dx++ {
		for dy := -int(r + 1); dy <= int(r+1); dy++ {
			if cover := min(r+0.5-math.Hypot(float64(dx), float64(dy)), 1); cover > 0 {
				s := spot{dx: dx, dy: dy, passes: [256]float32{1}}
				for n := 1; n < len(s.passes); n++ {
					s.passes[n] = s.passes[n-1] * float32(1-cover*opacity)
				}
				spots = append(spots, s)
			}
		}
	}
	ink := make([]float32, len(t.hits))
	for i, n := range t.hits {
		if n == 0 {
			continue
		}
		x0, y0 := i/t.height, i%t.height
		for k := range spots {
			s := &spots[k]
			if x, y := x0+s.dx, y0+s.dy; x >= 0 && x < t.width && y >= 0 && y < t.height {
				ink[x*t.height+y] = 1 - (1-ink[x*t.height+y])*s.passes[n]
			}
		}
	}
	img := image.NewNRGBA(image.Rect(0, 0, t.width, t.height))
	for i, v := range ink {
		img.SetNRGBA(i/t.height, t.height-1-i%t.height, color.NRGBA{with.R, with.G, with.B, uint8(v*float32(with.A) + 0.5)})
	}
	return img
}
