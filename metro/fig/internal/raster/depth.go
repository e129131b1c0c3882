package raster

import (
	"math"
)

// A fragment is the nearest point of the surface at one dot. Its light is 0 if there is none.
type fragment struct{ depth, height, light float32 }

// A depthBuffer (z-buffer) has a fragment for each dot, row by row from the bottom.
type depthBuffer struct {
	width, height int
	fragments     []fragment
}

func (d *depthBuffer) row(y int) []fragment { return d.fragments[y*d.width:][:d.width] }

// triangle covers the dots whose centres lie in a triangle, where it is the nearest so far. It
// interpolates the vertices by the barycentric coordinates u and v.
func (d *depthBuffer) triangle(a, b, c *vertex) {
	area := (b.X-a.X)*(c.Y-a.Y) - (b.Y-a.Y)*(c.X-a.X)
	if area == 0 || math.IsNaN(area+a.height+b.height+c.height) {
		return
	}
	x0, x1 := centresBetween(a.X, b.X, c.X, d.width)
	y0, y1 := centresBetween(a.Y, b.Y, c.Y, d.height)
	if x0 > x1 || y0 > y1 {
		return
	}
	inverse := 1 / area
	ux, uy, vx, vy := (c.Y-a.Y)*inverse, (a.X-c.X)*inverse, (a.Y-b.Y)*inverse, (b.X-a.X)*inverse
	for y := y0; y <= y1; y++ {
		dx, dy := float64(x0)+0.5-a.X, float64(y)+0.5-a.Y
		u, v := dx*ux+dy*uy, dx*vx+dy*vy
		row := d.fragments[y*d.width+x0 : y*d.width+x1+1]
		for i := range row {
			// The sign bits are tested together, since three branches would each be unpredictable.
			if int64(math.Float64bits(u+slack)|math.Float64bits(v+slack)|math.Float64bits(1+slack-u-v)) >= 0 {
				mix := func(a, b, c float64) float32 { return float32(a + u*(b-a) + v*(c-a)) }
				if depth := mix(a.Z, b.Z, c.Z); depth > row[i].depth {
					row[i] = fragment{depth, mix(a.height, b.height, c.height), mix(a.light, b.light, c.light)}
				}
			}
			u, v = u+ux, v+vx
		}
	}
}

const slack = 1e-9 // so that rounding leaves no gap between two triangles

// centresBetween returns the first and the last of n dots whose centres lie in the range of three coordinates.
func centresBetween(a, b, c float64, n int) (first, last int) {
	const one = 1 << 16 // in fixed point, whose rounding also serves as slack
	i, j, k := int64(a*one), int64(b*one), int64(c*one)
	return max(int((min(i, j, k)+one/2-2)>>16), 0), min(int((max(i, j, k)-one/2+1)>>16), n-1)
}
