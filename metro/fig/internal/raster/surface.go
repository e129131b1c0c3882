package raster

import (
	"image/color"
	"math"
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
	Marks    []Mark
	Zoomed   bool // the mesh is made of the cells in the box alone, and is cut off at its walls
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

// A meshLine is a row or a column of vertices.
type meshLine struct {
	cells   field.Range
	place   float64 // along the floor of the box, from 0 to 1
	outside bool    // of the box, by more than rounding
}

// meshLines returns the lines across one axis of the field. They stand at the centres of the cells, but for
// the outer ones, which reach the edge.
func (s *Surface) meshLines(axis int, a *plot.Axis) []meshLine {
	place := func(cells float64) float64 { return a.Norm(s.Field.Along(axis, cells)) }
	first, end := 0, [...]int{s.Field.NX, s.Field.NY}[axis]
	hidden := func(cell int) bool {
		from, to := place(float64(cell)), place(float64(cell+1))
		return s.Zoomed && (!(from > 0 || to > 0) || from >= 1 && to >= 1)
	}
	for first < end && hidden(first) {
		first++
	}
	for first < end && hidden(end-1) {
		end--
	}
	if first == end {
		return nil
	}
	lines := make([]meshLine, max(min(end-first, meshSide), 2))
	for i := range lines {
		lo := first + i*(end-first)/len(lines)
		hi := max(first+(i+1)*(end-first)/len(lines), lo+1)
		at := float64(lo+hi) / 2
		if i == 0 {
			at = float64(first)
		} else if i == len(lines)-1 {
			at = float64(end)
		}
		if at = place(at); s.Zoomed {
			at = clamp(at)
		}
		lines[i] = meshLine{field.Range{Lo: lo, Hi: hi}, at, !(math.Abs(at-0.5) < 0.500001)}
	}
	return lines
}

// clamp returns the nearest number from 0 to 1, and 0 for NaN.
func clamp(v float64) float64 {
	if v > 1 {
		return 1
	} else if v > 0 {
		return v
	}
	return 0
}

// mesh fills in the vertices, row by row.
func (s *Surface) mesh(vertices []vertex, columns, rows []meshLine, view *Projection) {
	origin := view.Project(r3.Vec{})
	along := func(axis r3.Vec) r3.Vec { return r3.Sub(view.Project(axis), origin) }
	x, y, z := along(r3.Vec{X: 1}), along(r3.Vec{Y: 1}), along(r3.Vec{Z: 1})
	for j, row := range rows {
		start := r3.Add(origin, r3.Scale(row.place, y))
		for i, column := range columns {
			v := &vertices[j*len(columns)+i]
			if v.height = meanPosition(s.Field, s.Colors, column.cells, row.cells); column.outside || row.outside {
				v.height = math.NaN()
			}
			v.Vec = r3.Add(start, r3.Add(r3.Scale(column.place, x), r3.Scale(v.height, z)))
		}
	}
	_, mirrored := s.Y.Scale.(plot.InvertedScale)
	illuminate(vertices, len(columns), len(rows), mirrored)
}

// illuminate gives each vertex the light ambient + diffuse·cos θ, where θ is the angle between its normal,
// by central differences, and the direction of the light. The cosine is not clamped at 0, so slopes that
// face away keep their shape. The constants were chosen for their look.
func illuminate(vertices []vertex, nx, ny int, mirrored bool) {
	const ambient, diffuse = 0.68, 0.32
	toLight := r3.Vec{X: -0.45, Y: 0.6, Z: 0.66} // a unit vector, over the viewer's left shoulder
	if mirrored {
		toLight = r3.Scale(-1, toLight)
	}
	for j := range ny {
		row, below, above := vertices[j*nx:][:nx], vertices[max(j-1, 0)*nx:], vertices[min(j+1, ny-1)*nx:]
		for i := range row {
			v := &row[i]
			orHere := func(beside *vertex) r3.Vec {
				if math.IsNaN(beside.height) {
					return v.Vec
				}
				return beside.Vec
			}
			normal := r3.Cross(r3.Sub(orHere(&row[min(i+1, nx-1)]), orHere(&row[max(i-1, 0)])), r3.Sub(orHere(&above[i]), orHere(&below[i])))
			v.light = 1
			if length := math.Sqrt(r3.Dot(normal, normal)); length > 0 {
				v.light = ambient + diffuse*r3.Dot(normal, toLight)/length
			}
		}
	}
}

// Draw draws the surface as one image, by Gouraud shading with a depth buffer, and then the marks on it.
func (s *Surface) Draw(c draw.Canvas, view *Projection) {
	columns, rows := s.meshLines(0, s.X), s.meshLines(1, s.Y)
	if columns == nil || rows == nil {
		return
	}
	nx, d := len(columns), view.dots
	vertices, b := meshes.get(nx*len(rows)), depthBuffer{d.Width, d.Height, fragments.get(d.Width * d.Height)}
	defer meshes.put(vertices)
	defer fragments.put(b.fragments)
	fill(b.fragments, fragment{depth: -math.MaxFloat32})
	s.mesh(vertices, columns, rows, view)
	for j := range len(rows) - 1 {
		for k := j * nx; k < (j+1)*nx-1; k++ {
			b.triangle(&vertices[k], &vertices[k+1], &vertices[k+nx+1])
			b.triangle(&vertices[k], &vertices[k+nx+1], &vertices[k+nx])
		}
	}
	d.paint(c, func(line func(y int) []byte) {
		for y := range d.Height {
			s.shade(line(y), b.row(y), b.row(min(y+1, d.Height-1)))
		}
	})
	on := drape{s, view, columns, rows, vertices, &b}
	for _, m := range s.Marks {
		on.draw(c, m)
	}
}

// shade colours a row of dots from its fragments and those above them.
func (s *Surface) shade(dots []byte, row, above []fragment) {
	// band counts the contours below a fragment.
	band := func(f fragment) int {
		return sort.Search(len(s.Contours), func(i int) bool { return s.Contours[i].Position >= clamp(float64(f.height)) })
	}
	for x, f := range row {
		if f.light == 0 {
			continue
		}
		with := s.Colors.Map.At(clamp(float64(f.height)))
		if len(s.Contours) > 0 {
			own := band(f)
			for _, other := range [2]fragment{row[min(x+1, len(row)-1)], above[x]} {
				// A contour passes between two dots of different bands, unless one is far behind the other,
				// as at a silhouette.
				if theirs := band(other); theirs != own && math.Abs(float64(other.depth-f.depth)) < sameSheet {
					with = s.Contours[min(theirs, own)].Color
				}
			}
		}
		light := f.light
		if light > 1 {
			light = 1
		}
		lit := func(v uint8) uint8 { return uint8(float32(v) * light) }
		setDot(dots, x, color.RGBA{lit(with.R), lit(with.G), lit(with.B), 0xff})
	}
}

// sameSheet is the greatest difference in depth, in dots, between neighbouring points of a surface that
// does not fold between them. It is an empirical choice.
const sameSheet = 12
