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

// triangle covers the dots whose centres lie in a triangle, where it is the nearest so far. It
// interpolates the vertices by the barycentric coordinates u and v.
func (d *depthBuffer) triangle(a, b, c vertex) {
	area := (b.X-a.X)*(c.Y-a.Y) - (b.Y-a.Y)*(c.X-a.X)
	if area == 0 || math.IsNaN(area+a.height+b.height+c.height) {
		return
	}
	const slack = -1e-9 // so that rounding leaves no gap between two triangles
	x0, x1 := max(int(min(a.X, b.X, c.X)), 0), min(int(max(a.X, b.X, c.X)), d.width-1)
	y0, y1 := max(int(min(a.Y, b.Y, c.Y)), 0), min(int(max(a.Y, b.Y, c.Y)), d.height-1)
	for y := y0; y <= y1; y++ {
		for x := x0; x <= x1; x++ {
			dx, dy := float64(x)+0.5-a.X, float64(y)+0.5-a.Y
			u, v := (dx*(c.Y-a.Y)-dy*(c.X-a.X))/area, (dy*(b.X-a.X)-dx*(b.Y-a.Y))/area
			if u < slack || v < slack || 1-u-v < slack {
				continue
			}
			mix := func(a, b, c float64) float32 { return float32(a + u*(b-a) + v*(c-a)) }
			if f, depth := &d.fragments[y*d.width+x], mix(a.Z, b.Z, c.Z); depth > f.depth {
				*f = fragment{depth, min(max(mix(a.height, b.height, c.height), 0), 1), min(mix(a.light, b.light, c.light), 1)}
			}
		}
	}
}
