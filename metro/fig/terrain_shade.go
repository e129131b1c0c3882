package fig

import (
	"image"
	"image/color"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/plot"
)

// meshSide is the most vertices along a side of a surface. Finer cells are averaged.
const meshSide = 384

// A vertex is a point of a surface, projected.
type vertex struct {
	point3
	height float64 // its position on the colour scale: NaN in a hole
	light  float64
}

// mesh returns the vertices row by row. They stand at the centres of the cells, but for the outer
// ones, which reach the edge.
func (t *terrain) mesh() (vertices []vertex, nx, ny int) {
	g := t.cells
	nx, ny = max(min(g.nx, meshSide), 2), max(min(g.ny, meshSide), 2)
	block := func(i, n, cells int) (r cellRange, centre float64) {
		r.lo = i * cells / n
		r.hi = max((i+1)*cells/n, r.lo+1)
		if i == 0 || i == n-1 {
			return r, float64(i) / float64(n-1)
		}
		return r, float64(r.lo+r.hi) / float64(2*cells)
	}
	for j := range ny {
		row, y := block(j, ny, g.ny)
		for i := range nx {
			column, x := block(i, nx, g.nx)
			p := point3{t.x.Norm(g.along(0, x*float64(g.nx))), t.y.Norm(g.along(1, y*float64(g.ny))), g.mean(column, row)}
			if !(math.Abs(p.x-0.5) < 0.500001 && math.Abs(p.y-0.5) < 0.500001) { // beyond XLim or YLim
				p.z = math.NaN()
			}
			vertices = append(vertices, vertex{point3: t.project(p), height: p.z})
		}
	}

	lamp := point3{-0.45, 0.6, 0.66} // a unit vector, over the viewer's left shoulder
	for k := range vertices {
		beside := func(di, dj int) point3 {
			if v := vertices[min(max(k/nx+dj, 0), ny-1)*nx+min(max(k%nx+di, 0), nx-1)]; !math.IsNaN(v.height) {
				return v.point3
			}
			return vertices[k].point3
		}
		normal := beside(1, 0).minus(beside(-1, 0)).cross(beside(0, 1).minus(beside(0, -1)))
		if _, inverted := t.y.Scale.(plot.InvertedScale); inverted {
			normal = point3{}.minus(normal)
		}
		vertices[k].light = 1
		if length := math.Sqrt(normal.dot(normal)); length > 0 {
			vertices[k].light = 0.68 + 0.32*normal.dot(lamp)/length
		}
	}
	return vertices, nx, ny
}

// shade draws the surface, with a depth for each dot to hide what is behind.
func (t *terrain) shade() *image.RGBA {
	width, height, scale := t.dots.width, t.dots.height, t.cells.scale
	b := depthBuffer{width, height, slices.Repeat([]fragment{{depth: -math.MaxFloat32}}, width*height)}
	vertices, nx, ny := t.mesh()
	for j := range ny - 1 {
		for i := range nx - 1 {
			k := j*nx + i
			b.triangle(vertices[k], vertices[k+1], vertices[k+nx+1])
			b.triangle(vertices[k], vertices[k+nx+1], vertices[k+nx])
		}
	}

	levels := scale.levels()
	positions := make([]float64, len(levels))
	for i, level := range levels {
		positions[i] = scale.position(level)
	}
	band := func(f fragment) int { return sort.SearchFloat64s(positions, float64(f.height)) }
	img := image.NewRGBA(image.Rect(0, 0, width, height))
	for k, f := range b.fragments {
		if f.light == 0 {
			continue
		}
		x, y := k%width, k/width
		with := scale.ramp.at(float64(f.height))
		for _, other := range [2]fragment{b.fragments[y*width+min(x+1, width-1)], b.fragments[min(y+1, height-1)*width+x]} {
			// A contour passes between two dots of different bands, unless one is far behind.
			if band(other) != band(f) && math.Abs(float64(other.depth-f.depth)) < 12 {
				with = color.RGBA(scale.contourColor(levels[min(band(other), band(f))]))
			}
		}
		lit := func(v uint8) uint8 { return uint8(float32(v) * f.light) }
		img.SetRGBA(x, height-1-y, color.RGBA{lit(with.R), lit(with.G), lit(with.B), 0xff})
	}
	return img
}

// A fragment is the nearest point of the surface at one dot. Its light is 0 if there is none.
type fragment struct{ depth, height, light float32 }

type depthBuffer struct {
	width, height int
	fragments     []fragment
}

// triangle covers the dots whose centres lie in a triangle, where it is the nearest so far.
func (d *depthBuffer) triangle(a, b, c vertex) {
	area := (b.x-a.x)*(c.y-a.y) - (b.y-a.y)*(c.x-a.x)
	if area == 0 || math.IsNaN(area+a.height+b.height+c.height) {
		return
	}
	const slack = -1e-9 // leaves no seam between two triangles
	x0, x1 := max(int(min(a.x, b.x, c.x)), 0), min(int(max(a.x, b.x, c.x)), d.width-1)
	y0, y1 := max(int(min(a.y, b.y, c.y)), 0), min(int(max(a.y, b.y, c.y)), d.height-1)
	for y := y0; y <= y1; y++ {
		for x := x0; x <= x1; x++ {
			dx, dy := float64(x)+0.5-a.x, float64(y)+0.5-a.y
			u, v := (dx*(c.y-a.y)-dy*(c.x-a.x))/area, (dy*(b.x-a.x)-dx*(b.y-a.y))/area
			if u < slack || v < slack || 1-u-v < slack {
				continue
			}
			mix := func(a, b, c float64) float32 { return float32(a + u*(b-a) + v*(c-a)) }
			if f, depth := &d.fragments[y*d.width+x], mix(a.z, b.z, c.z); depth > f.depth {
				*f = fragment{depth, min(max(mix(a.height, b.height, c.height), 0), 1), min(mix(a.light, b.light, c.light), 1)}
			}
		}
	}
}
