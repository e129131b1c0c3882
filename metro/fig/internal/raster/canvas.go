package raster

import (
	"fmt"
	"image"
	imagedraw "image/draw"
	"math"
	"slices"

	xdraw "golang.org/x/image/draw"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgimg"

	"metrolab/metro/fig/internal/scale"
	"metrolab/metro/fig/internal/typeset"
)

// Pixel is one CSS pixel.
const Pixel = vg.Inch / 96

// Dots to a CSS pixel, in a PNG and in the images inside an SVG or PDF file.
const (
	ScreenDots = 2
	printDots  = 3
)

// ScreenDPI is the resolution of a bitmap, in dots to the inch.
const ScreenDPI = 96 * ScreenDots

// A Canvas wraps the canvas of a bitmap or of a vector format. It draws text as outlines, so that
// every format shows the same glyphs with no fonts installed.
type Canvas struct {
	vg.Canvas
	dot         vg.Length   // the side of a dot
	pen         vg.Length   // multiplies the widths and dashes of lines
	Pixels      *image.RGBA // nil in a vector format
	transformed []bool      // for each level of Push, whether coordinates are transformed
}

// NewVector wraps the canvas of a vector format.
func NewVector(base vg.Canvas) Canvas {
	return Canvas{Canvas: base, dot: Pixel / printDots, pen: 1, transformed: []bool{false}}
}

// NewImage returns a white bitmap of a size in CSS pixels.
func NewImage(width, height int) Canvas {
	base := vgimg.NewWith(vgimg.UseWH(vg.Length(width)*Pixel, vg.Length(height)*Pixel), vgimg.UseDPI(ScreenDPI))
	return Canvas{Canvas: base, dot: Pixel / ScreenDots, pen: 1, Pixels: base.Image().(*image.RGBA), transformed: []bool{false}}
}

// Zoom scales all that is drawn from now on about the origin. Unlike Scale, it keeps images on the dots.
func (c *Canvas) Zoom(factor vg.Length) {
	if factor == 1 {
		return
	}
	c.Canvas.Scale(float64(factor), float64(factor))
	c.dot /= factor
	if c.Pixels != nil { // vgimg transforms a path, but not its pen
		c.pen *= factor
	}
}

func (c *Canvas) SetLineWidth(width vg.Length) { c.Canvas.SetLineWidth(c.pen * width) }

func (c *Canvas) SetLineDash(pattern []vg.Length, offset vg.Length) {
	scaled := slices.Clone(pattern)
	for i := range scaled {
		scaled[i] *= c.pen
	}
	c.Canvas.SetLineDash(scaled, c.pen*offset)
}

func (c *Canvas) dotSide() vg.Length { return c.dot }

func (c *Canvas) Push() {
	c.transformed = append(c.transformed, c.transformed[len(c.transformed)-1])
	c.Canvas.Push()
}

func (c *Canvas) Pop() {
	c.transformed = c.transformed[:len(c.transformed)-1]
	c.Canvas.Pop()
}

func (c *Canvas) Rotate(angle float64) {
	c.transformed[len(c.transformed)-1] = true
	c.Canvas.Rotate(angle)
}

func (c *Canvas) Translate(by vg.Point) {
	c.transformed[len(c.transformed)-1] = true
	c.Canvas.Translate(by)
}

func (c *Canvas) Scale(x, y float64) {
	c.transformed[len(c.transformed)-1] = true
	c.Canvas.Scale(x, y)
}

func (c *Canvas) Stroke(p vg.Path) { c.Canvas.Stroke(c.checked(p)) }
func (c *Canvas) Fill(p vg.Path)   { c.Canvas.Fill(c.checked(p)) }

// checked panics, as gonum/plot does on what it cannot draw, if a point of a path is not a number or
// overflows the rasteriser's coordinates, which have 26 bits before the point. The rasteriser might
// never return from such a path.
func (c *Canvas) checked(p vg.Path) vg.Path {
	const farthest = 1 << 24 // dots
	for _, part := range p {
		if x, y := float64(part.Pos.X/c.dot), float64(part.Pos.Y/c.dot); !scale.Finite(x+y) || c.Pixels != nil && max(x, -x, y, -y) > farthest {
			panic(fmt.Sprintf("a line reaches (%g, %g), far off the page; rescale the data, or widen the axes", x, y))
		}
	}
	return p
}

// DrawImage copies pixels where it can: vgimg always interpolates, which is slow and blurs cells.
func (c *Canvas) DrawImage(r vg.Rectangle, img image.Image) {
	if c.Pixels == nil || c.transformed[len(c.transformed)-1] {
		c.Canvas.DrawImage(r, img)
		return
	}
	at := func(l vg.Length) int { return int(math.Round(float64(l / c.dot))) }
	height := c.Pixels.Rect.Dy()
	to, from := image.Rect(at(r.Min.X), height-at(r.Max.Y), at(r.Max.X), height-at(r.Min.Y)), img.Bounds()
	switch {
	case to.Size() == from.Size():
		imagedraw.Draw(c.Pixels, to, img, from.Min, imagedraw.Over)
	case to.Dx() >= from.Dx() && to.Dy() >= from.Dy():
		xdraw.NearestNeighbor.Scale(c.Pixels, to, img, from, imagedraw.Over, nil)
	default:
		xdraw.BiLinear.Scale(c.Pixels, to, img, from, imagedraw.Over, nil)
	}
}

// FillString draws text as outlines.
func (c *Canvas) FillString(face font.Face, at vg.Point, text string) {
	if path := typeset.Outline(face, at, text); len(path) > 0 {
		c.Fill(path)
	}
}
