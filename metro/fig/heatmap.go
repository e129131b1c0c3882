package fig

import (
	"fmt"
	"image"
	"math"
	"reflect"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"
)

const maxCells = 1 << 26

// HeatMap draws a matrix as it is written, with row 0 at the top. The colours diverge from zero if
// the entries have both signs.
func HeatMap(m mat.Matrix) *Figure {
	f := New()
	if v := reflect.ValueOf(m); m == nil || v.Kind() == reflect.Pointer && v.IsNil() {
		return f.failf("HeatMap got a nil matrix; make one with mat.NewDense")
	}
	rows, columns := m.Dims()
	if rows < 1 || columns < 1 || rows > maxCells/columns {
		return f.failf("HeatMap got a %d×%d matrix; give one of 1 to %d entries", rows, columns, maxCells)
	}
	values := make([]float64, 0, rows*columns)
	for i := range rows {
		for j := range columns {
			values = append(values, m.At(i, j))
		}
	}
	f.addField(&field{
		nx: columns, ny: rows, values: values,
		x: extent{-0.5, float64(columns) - 0.5, 0.5}, y: extent{-0.5, float64(rows) - 0.5, 0.5},
	})
	f.x.integer, f.y.integer = true, true
	f.plot.Y.Scale = plot.InvertedScale{Normalizer: linearScale{}}
	return f.XLabel("column").YLabel("row")
}

// Field draws fn over the rectangle from (x0, y0) to (x1, y1) as a heat map, from its values at the
// centres of 256×256 cells. It calls fn before it returns.
func Field(fn func(x, y float64) float64, x0, x1, y0, y1 float64) *Figure {
	const n = 256
	f := New()
	if fn == nil {
		return f.failf("Field got a nil function; give a func(x, y float64) float64")
	}
	if f.interval("Field", x0, x1) == nil || f.interval("Field", y0, y1) == nil {
		return f
	}
	g := &field{nx: n, ny: n, x: extentOf([]float64{x0, x1}), y: extentOf([]float64{y0, y1})}
	for j := range n {
		for i := range n {
			g.values = append(g.values, fn(g.x.at((float64(i)+0.5)/n), g.y.at((float64(j)+0.5)/n)))
		}
	}
	return f.addField(g).XLabel("x").YLabel("y")
}

// at returns the value a fraction t of the way through e.
func (e extent) at(t float64) float64 { return e.lo*(1-t) + e.hi*t }

// A field is a rectangle of cells, each with a value.
type field struct {
	nx, ny int
	values []float64 // cell (i, j) is at j*nx + i
	x, y   extent
	scale  *colorScale

	edges    [2][]float64 // of the cells along each axis, or nil if they are equal
	periodic [2]bool      // whether the two ends of each axis are joined
}

// along returns the coordinate that lies so many cells along axis 0 or 1.
func (g *field) along(axis int, cells float64) float64 {
	if edges := g.edges[axis]; edges != nil {
		i := min(int(cells), len(edges)-2)
		return extent{lo: edges[i], hi: edges[i+1]}.at(cells - float64(i))
	}
	if axis == 0 {
		return g.x.at(cells / float64(g.nx))
	}
	return g.y.at(cells / float64(g.ny))
}

// addField takes over g and shapes the figure to it.
func (f *Figure) addField(g *field) *Figure {
	g.scale = newColorScale(g.values)
	f.bar, f.cells = g.scale, g
	f.plot.Add(layer{f, cellsLayer})
	f.x.cover(&f.plot.X, g.x)
	f.y.cover(&f.plot.Y, g.y)
	f.x.flushLo, f.x.flushHi, f.y.flushLo, f.y.flushHi = true, true, true, true

	// A rectangle much longer than it is wide would shrink to a line at equal aspect.
	ratio := (g.y.hi - g.y.lo) / (g.x.hi - g.x.lo)
	if f.equal = ratio >= 1.0/8 && ratio <= 8; f.equal {
		height := min(340, 560*ratio)
		f.width, f.height = max(int(height/ratio)+140, 300), int(max(height, 100))+80
	}
	return f.describe("%v", g)
}

func (g *field) String() string {
	text := fmt.Sprintf("heat map of %s and %s", count(g.ny, "row"), count(g.nx, "column"))
	if e := extentOf(g.values); !e.empty() {
		text += fmt.Sprintf(", values %v", e)
	}
	var missing, infinite int
	for _, v := range g.values {
		if math.IsNaN(v) {
			missing++
		} else if !finite(v) {
			infinite++
		}
	}
	if infinite > 0 {
		text += fmt.Sprintf(", %d infinite", infinite)
	}
	if missing > 0 {
		text += fmt.Sprintf(", %d without a value (grey)", missing)
	}
	return text
}

// A cellRange is the cells from lo up to hi, along one axis, that a dot shows.
type cellRange struct{ lo, hi int }

// cellsUnder returns the cells for each of the dots along an axis: those whose centres fall in the
// dot, or else the one that covers its centre.
func (g *field) cellsUnder(dots, axis int, a *plot.Axis) []cellRange {
	cells := [...]int{g.nx, g.ny}[axis]
	place := func(cell float64) float64 {
		v := a.Norm(g.along(axis, cell)) * float64(dots)
		if math.IsNaN(v) { // below a logarithmic axis
			return -1
		}
		return min(max(v, -1), float64(dots)+1)
	}
	ranges := make([]cellRange, dots)
	for i := range cells {
		from, to := place(float64(i)), place(float64(i+1))
		for d := max(int(math.Round(min(from, to))), 0); d < min(int(math.Round(max(from, to))), dots); d++ {
			ranges[d] = cellRange{i, i + 1}
		}
	}
	for i := range cells {
		from, to := place(float64(i)), place(float64(i+1))
		if d := int(math.Floor((from + to) / 2)); d >= 0 && d < dots && math.Abs(to-from) < 1 && ranges[d].hi > 0 {
			ranges[d] = cellRange{min(ranges[d].lo, i), max(ranges[d].hi, i+1)}
		}
	}
	return ranges
}

// Plot draws the field as one image with a pixel for each dot: sharp cells where they are large,
// and their mean where they are smaller than a dot.
func (g *field) Plot(c draw.Canvas, p *plot.Plot) {
	d := dotsOf(c)
	columns, rows := g.cellsUnder(d.width, 0, &p.X), g.cellsUnder(d.height, 1, &p.Y)
	img := image.NewRGBA(image.Rect(0, 0, d.width, d.height))
	for y, row := range rows {
		line := img.Pix[(d.height-1-y)*img.Stride:]
		if y > 0 && row == rows[y-1] {
			copy(line[:img.Stride], line[img.Stride:])
			continue
		}
		var pixel [4]byte
		for x, column := range columns {
			if column.hi == 0 || row.hi == 0 {
				continue
			}
			if x == 0 || column != columns[x-1] {
				with := g.scale.ramp.at(g.mean(column, row))
				pixel = [4]byte{with.R, with.G, with.B, with.A}
			}
			*(*[4]byte)(line[4*x:]) = pixel
		}
	}
	c.DrawImage(d.Rectangle, img)
	g.drawContours(c, p)
	frame(c)
}

// mean returns the mean position on the colour scale of a block of cells, or NaN if half or more have no value.
func (g *field) mean(column, row cellRange) float64 {
	sum, n := 0.0, 0
	for j := row.lo; j < row.hi; j++ {
		for _, v := range g.values[j*g.nx+column.lo : j*g.nx+column.hi] {
			if !math.IsNaN(v) {
				sum += g.scale.position(v)
				n++
			}
		}
	}
	if 2*n <= (row.hi-row.lo)*(column.hi-column.lo) {
		return math.NaN()
	}
	return sum / float64(n)
}
