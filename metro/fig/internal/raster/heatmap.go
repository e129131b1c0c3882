package raster

import (
	"image"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg/draw"

	"metrolab/metro/fig/internal/colormap"
	"metrolab/metro/fig/internal/field"
)

// HeatMap draws a field on the axes of p as one image: sharp cells where they are large, and their
// mean where they are smaller than a dot.
func HeatMap(c draw.Canvas, p *plot.Plot, g *field.Field, colors *colormap.Scale) {
	d := DotsOf(c)
	columns, rows := g.CellsUnder(d.Width, 0, &p.X), g.CellsUnder(d.Height, 1, &p.Y)
	img := image.NewRGBA(image.Rect(0, 0, d.Width, d.Height))
	for y, row := range rows {
		line := img.Pix[(d.Height-1-y)*img.Stride:]
		if y > 0 && row == rows[y-1] { // the same cells as the line below
			copy(line[:img.Stride], line[img.Stride:])
			continue
		}
		var pixel [4]byte
		for x, column := range columns {
			if column.Hi == 0 || row.Hi == 0 {
				continue
			}
			if x == 0 || column != columns[x-1] {
				with := colors.Map.At(meanPosition(g, colors, column, row))
				pixel = [4]byte{with.R, with.G, with.B, with.A}
			}
			*(*[4]byte)(line[4*x:]) = pixel
		}
	}
	c.DrawImage(d.Rectangle, img)
}

// meanPosition returns the mean position on the colour scale of a block of cells, or NaN if half or
// more have no value.
func meanPosition(g *field.Field, colors *colormap.Scale, column, row field.Range) float64 {
	sum, n := 0.0, 0
	for j := row.Lo; j < row.Hi; j++ {
		for _, v := range g.Values[j*g.NX+column.Lo : j*g.NX+column.Hi] {
			if !math.IsNaN(v) {
				sum += colors.Position(v)
				n++
			}
		}
	}
	if 2*n <= (row.Hi-row.Lo)*(column.Hi-column.Lo) {
		return math.NaN()
	}
	return sum / float64(n)
}

// Gradient fills c with the colours of a map, from the bottom up.
func Gradient(c draw.Canvas, m *colormap.Map) {
	d := DotsOf(c)
	img := image.NewRGBA(image.Rect(0, 0, d.Width, d.Height))
	for y := range d.Height {
		for x := range d.Width {
			img.SetRGBA(x, y, m.At(1-(float64(y)+0.5)/float64(d.Height)))
		}
	}
	c.DrawImage(d.Rectangle, img)
}
