package raster

import (
	"image"
	"image/color"
	imagedraw "image/draw"
	"math"

	"gonum.org/v1/plot/vg"

	"metrolab/metro/fig/internal/memo"
)

// A shape is a small outline about the origin that figures have many copies of. It must be comparable.
type shape interface{ Outline(at vg.Point) vg.Path }

// A disc is the shape of a marker, given by its radius.
type disc vg.Length

func (r disc) Outline(at vg.Point) (p vg.Path) {
	p.Move(vg.Point{X: at.X + vg.Length(r), Y: at.Y})
	p.Arc(at, vg.Length(r), 0, 2*math.Pi)
	p.Close()
	return p
}

const (
	stampPhases  = 4  // the places in the side of a dot at which a stamp can start
	largestStamp = 64 // dots of radius
)

// A stamp is a shape on a bitmap, at one of the phases.
type stamp struct {
	shape shape
	reach int // dots from the origin within which it lies
	dot   vg.Length
	phase image.Point
}

var maskOf = memo.Func(8192, stamp.mask)

// mask returns how much of each dot the stamp covers. The origin is in the dot above and to the right of (0, 0).
func (s stamp) mask() *image.Alpha {
	c := NewImage(2*s.reach/ScreenDots, 2*s.reach/ScreenDots)
	defer c.Release()
	c.Zoom(c.dot / s.dot)
	offset := func(phase int) vg.Length { return (vg.Length(s.reach) + vg.Length(phase)/stampPhases) * s.dot }
	c.Fill(s.shape.Outline(vg.Point{X: offset(s.phase.X), Y: offset(s.phase.Y)})) // black on white
	mask := image.NewAlpha(c.Pixels.Rect.Sub(image.Pt(s.reach, s.reach)))
	var inked image.Rectangle
	for i := range mask.Pix {
		if mask.Pix[i] = ^c.Pixels.Pix[4*i]; mask.Pix[i] > 0 {
			at := mask.Rect.Min.Add(image.Pt(i%mask.Stride, i/mask.Stride))
			inked = inked.Union(image.Rectangle{at, at.Add(image.Pt(1, 1))})
		}
	}
	trimmed := image.NewAlpha(inked)
	imagedraw.Draw(trimmed, inked, mask, inked.Min, imagedraw.Src)
	return trimmed
}

// stamps reports whether [Canvas.stamp] can draw a shape of this reach.
func (c *Canvas) stamps(reach vg.Length) bool {
	return c != nil && c.direct() && reach > 0 && reach <= largestStamp*c.dot
}

// stamp fills a shape, which reaches so far from its origin, from a mask that is made once.
func (c *Canvas) stamp(s shape, reach vg.Length, at vg.Point, with color.Color) {
	c.checked(vg.Path{{Pos: at}})
	split := func(l vg.Length) (dot, phase int) {
		n := math.Round(float64(l/c.dot) * stampPhases)
		whole := math.Floor(n / stampPhases)
		return int(whole), int(n - whole*stampPhases)
	}
	x, phaseX := split(at.X)
	y, phaseY := split(at.Y)
	mask := maskOf(stamp{s, int(reach/c.dot) + 3, c.dot, image.Pt(phaseX, phaseY)})
	to := mask.Rect.Add(image.Pt(x, c.Pixels.Rect.Dy()-y))
	imagedraw.DrawMask(c.Pixels, to, image.NewUniform(with), image.Point{}, mask, mask.Rect.Min, imagedraw.Over)
}
