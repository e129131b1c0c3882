package raster

import (
	"image"
	"image/color"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/spatial/r3"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"

	"metrolab/metro/fig/internal/colormap"
	"metrolab/metro/fig/internal/field"
)

// A Surface is a field drawn in three dimensions. The height of a cell in the box is its position on
// the colour scale, and cells without a value leave a hole.
type Surface struct {
	Field    *field.Field
	Colors   *colormap.Scale
	X, Y     *plot.Axis // along the floor of the box
	Contours []Contour  // ascending
}

// A Contour is a line on a surface, at a position on its colour scale.
type Contour struct {
	Position float64
	Color    color.RGBA
}

// meshSide is the most vertices along a side of a surface. Finer cells are averaged.
const meshSide = 384

// A vertex is a point of a surface, projected.
type vertex struct {
	r3.Vec
	height float64 // its position on the colour scale: NaN in a hole
	light  float64
}

// mesh returns the vertices row by row. They stand at the centres of the cells, but for the outer
// ones, which reach the edge.
func (s *Surface) mesh(view *Projection) (vertices []vertex, nx, ny int) {
	g := s.Field
	nx, ny = max(min(g.NX, meshSide), 2), max(min(g.NY, meshSide), 2)
	block := func(i, n, cells int) (r field.Range, centre float64) {
		r.Lo = i * cells / n
		r.Hi = max((i+1)*cells/n, r.Lo+1)
		if i == 0 || i == n-1 {
			return r, float64(i) / float64(n-1)
		}
		return r, float64(r.Lo+r.Hi) / float64(2*cells)
	}
	for j := range ny {
		row, y := block(j, ny, g.NY)
		for i := range nx {
			column, x := block(i, nx, g.NX)
			p := r3.Vec{X: s.X.Norm(g.Along(0, x*float64(g.NX))), Y: s.Y.Norm(g.Along(1, y*float64(g.NY))), Z: meanPosition(g, s.Colors, column, row)}
			if !(math.Abs(p.X-0.5) < 0.500001 && math.Abs(p.Y-0.5) < 0.500001) { // beyond the axes, by more than rounding
				p.Z = math.NaN()
			}
			vertices = append(vertices, vertex{Vec: view.Project(p), height: p.Z})
		}
	}
	_, mirrored := s.Y.Scale.(plot.InvertedScale)
	illuminate(vertices, nx, ny, mirrored)
	return vertices, nx, ny
}

// illuminate gives each vertex the light ambient + diffuse·cos θ, where θ is the angle between its normal,
// by central differences, and the direction of the light. The cosine is not clamped at 0, so slopes that
// face away keep their shape. The constants were chosen for their look.
func illuminate(vertices []vertex, nx, ny int, mirrored bool) {
	const ambient, diffuse = 0.68, 0.32
	toLight := r3.Vec{X: -0.45, Y: 0.6, Z: 0.66} // a unit vector, over the viewer's left shoulder
	for k := range vertices {
		beside := func(di, dj int) r3.Vec {
			if v := vertices[min(max(k/nx+dj, 0), ny-1)*nx+min(max(k%nx+di, 0), nx-1)]; !math.IsNaN(v.height) {
				return v.Vec
			}
			return vertices[k].Vec
		}
		normal := r3.Cross(r3.Sub(beside(1, 0), beside(-1, 0)), r3.Sub(beside(0, 1), beside(0, -1)))
		if mirrored {
			normal = r3.Sub(r3.Vec{}, normal)
		}
		vertices[k].light = 1
		if length := math.Sqrt(r3.Dot(normal, normal)); length > 0 {
			vertices[k].light = ambient + diffuse*r3.Dot(normal, toLight)/length
		}
	}
}

// Draw draws the surface as one image, by Gouraud shading with a depth buffer.
func (s *Surface) Draw(c draw.Canvas, view *Projection) {
	width, height := view.dots.Width, view.dots.Height
	b := depthBuffer{width, height, slices.Repeat([]fragment{{depth: -math.MaxFloat32}}, width*height)}
	vertices, nx, ny := s.mesh(view)
	for j := range ny - 1 {
		for i := range nx - 1 {
			k := j*nx + i
			b.triangle(vertices[k], vertices[k+1], vertices[k+nx+1])
			b.triangle(vertices[k], vertices[k+nx+1], vertices[k+nx])
		}
	}

	// band counts the contours below a fragment.
	band := func(f fragment) int {
		return sort.Search(len(s.Contours), func(i int) bool { return s.Contours[i].Position >= float64(f.height) })
	}
	img := image.NewRGBA(image.Rect(0, 0, width, height))
	for k, f := range b.fragments {
		if f.light == 0 {
			continue
		}
		x, y := k%width, k/width
		with := s.Colors.Map.At(float64(f.height))
		for _, other := range [2]fragment{b.fragments[y*width+min(x+1, width-1)], b.fragments[min(y+1, height-1)*width+x]} {
			// A contour passes between two dots of different bands, unless one is far behind the other,
			// as at a silhouette. The 12 dots of depth are an empirical choice.
			if band(other) != band(f) && math.Abs(float64(other.depth-f.depth)) < 12 {
				with = s.Contours[min(band(other), band(f))].Color
			}
		}
		lit := func(v uint8) uint8 { return uint8(float32(v) * f.light) }
		img.SetRGBA(x, height-1-y, color.RGBA{lit(with.R), lit(with.G), lit(with.B), 0xff})
	}
	c.DrawImage(view.dots.Rectangle, img)
}
