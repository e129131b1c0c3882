package raster

import (
	"fmt"
	"image"
	"image/color"
	imagedraw "image/draw"
	"math"
	"slices"

	"git.sr.ht/~sbinet/gg"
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
	dot    vg.Length   // the side of a dot
	pen    vg.Length   // multiplies the widths and dashes of lines
	Pixels *image.RGBA // nil in a vector format
	states []state     // for each level of Push
}

// A state is what Push saves, as far as drawing straight on the pixels depends on it.
type state struct {
	transformed bool      // the coordinates are
	matrix      gg.Matrix // of a bitmap: the same as that of its gg.Context, which does not give it out
	color       color.Color
}

func (c *Canvas) state() *state { return &c.states[len(c.states)-1] }

// NewVector wraps the canvas of a vector format.
func NewVector(base vg.Canvas) Canvas {
	return Canvas{Canvas: base, dot: Pixel / printDots, pen: 1, states: []state{{color: color.Black}}}
}

// NewImage returns a white bitmap of a size in CSS pixels.
func NewImage(width, height int) Canvas {
	width, height = width*ScreenDots, height*ScreenDots
	img := &image.RGBA{Pix: pages.get(4 * width * height), Stride: 4 * width, Rect: image.Rect(0, 0, width, height)}
	pen := gg.NewContextForRGBA(img) // one of vgimg's making would draw on a copy
	pen.SetLineCapButt()
	pen.InvertY()
	base := vgimg.NewWith(vgimg.UseImageWithContext(img, pen), vgimg.UseDPI(ScreenDPI))
	upright := gg.Identity().Translate(0, float64(height)).Scale(1, -1)
	return Canvas{Canvas: base, dot: Pixel / ScreenDots, pen: 1, Pixels: img, states: []state{{matrix: upright, color: color.Black}}}
}

// Release gives the memory of a bitmap to the next one. Neither the canvas nor its pixels may be used again.
func (c *Canvas) Release() { pages.put(c.Pixels.Pix) }

// Zoom scales all that is drawn from now on about the origin. Unlike Scale, it keeps images on the dots.
func (c *Canvas) Zoom(factor vg.Length) {
	if factor == 1 {
		return
	}
	c.Canvas.Scale(float64(factor), float64(factor))
	c.state().matrix = c.state().matrix.Scale(float64(factor), float64(factor))
	c.dot /= factor
	if c.Pixels != nil { // vgimg transforms a path, but not its pen
		c.pen *= factor
	}
}

func (c *Canvas) SetColor(to color.Color) {
	if c.state().color = to; to == nil {
		c.state().color = color.Black
	}
	c.Canvas.SetColor(to)
}

func (c *Canvas) SetLineWidth(width vg.Length) { c.Canvas.SetLineWidth(c.pen * width) }

func (c *Canvas) SetLineDash(pattern []vg.Length, offset vg.Length) {
	scaled := slices.Clone(pattern)
	for i := range scaled {
		scaled[i] *= c.pen
	}
	c.Canvas.SetLineDash(scaled, c.pen*offset)
}

func (c *Canvas) self() *Canvas { return c }

func (c *Canvas) Push() {
	c.states = append(c.states, *c.state())
	c.Canvas.Push()
}

func (c *Canvas) Pop() {
	c.states = c.states[:len(c.states)-1]
	c.Canvas.Pop()
}

func (c *Canvas) transform(to gg.Matrix) { c.state().matrix, c.state().transformed = to, true }

func (c *Canvas) Rotate(angle float64) {
	c.transform(c.state().matrix.Rotate(angle))
	c.Canvas.Rotate(angle)
}

func (c *Canvas) Translate(by vg.Point) {
	c.transform(c.state().matrix.Translate(by.X.Dots(ScreenDPI), by.Y.Dots(ScreenDPI)))
	c.Canvas.Translate(by)
}

func (c *Canvas) Scale(x, y float64) {
	c.transform(c.state().matrix.Scale(x, y))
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
	if !c.direct() {
		c.Canvas.DrawImage(r, img)
		return
	}
	switch to, from := c.dotsUnder(r), img.Bounds(); {
	case to.Size() == from.Size():
		imagedraw.Draw(c.Pixels, to, img, from.Min, imagedraw.Over)
	case to.Dx() >= from.Dx() && to.Dy() >= from.Dy():
		xdraw.NearestNeighbor.Scale(c.Pixels, to, img, from, imagedraw.Over, nil)
	default:
		xdraw.BiLinear.Scale(c.Pixels, to, img, from, imagedraw.Over, nil)
	}
}

// direct reports whether c is a bitmap whose coordinates still run along its dots.
func (c *Canvas) direct() bool { return c.Pixels != nil && !c.state().transformed }

// dotsUnder returns the part of a bitmap that a rectangle covers.
func (c *Canvas) dotsUnder(r vg.Rectangle) image.Rectangle {
	at := func(l vg.Length) int { return int(math.Round(float64(l / c.dot))) }
	height := c.Pixels.Rect.Dy()
	return image.Rect(at(r.Min.X), height-at(r.Max.Y), at(r.Max.X), height-at(r.Min.Y))
}

// FillString draws text as outlines.
func (c *Canvas) FillString(face font.Face, at vg.Point, text string) {
	if c.stampText(face, at, text) {
		return
	}
	if path := typeset.Outline(face, at, text); len(path) > 0 {
		c.Fill(path)
	}
}
