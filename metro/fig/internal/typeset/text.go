package typeset

import (
	"math"

	_ "gonum.org/v1/plot" // adds the Liberation fonts to font.DefaultCache
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"metrolab/metro/fig/internal/memo"
)

// Handler sets superscripts and subscripts as small ordinary characters. The font lacks several
// of Unicode's, and gonum's LaTeX handler panics on a subscript.
type Handler struct{ text.Plain }

// Font returns the font of figures at a size.
func Font(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

// Default is the handler for gonum/plot's own fonts.
var Default = Handler{text.Plain{Fonts: font.DefaultCache}}

// A run is a piece of a line that is set in one face.
type run struct {
	text  string
	face  font.Face
	rise  vg.Length // of its baseline
	width vg.Length
}

// A setting is a line in a font.
type setting struct {
	line string
	face font.Face
}

// Laying a figure out measures each label many times, and reading a font's tables is slow.
var (
	runsOf    = memo.Func(4096, setting.runs)
	extentsOf = memo.Func(256, func(f font.Face) font.Extents { return f.Extents() })
)

// runs splits a line where its height or its font changes.
func (l setting) runs() []run {
	var out []run
	for _, s := range spans(l.line) {
		own := l.face
		own.Font.Size *= s.size
		for i, r := range s.text {
			if face := faceFor(r, own); i > 0 && out[len(out)-1].face.Face == face.Face {
				out[len(out)-1].text += string(r)
			} else {
				out = append(out, run{text: string(r), face: face, rise: s.rise * l.face.Font.Size})
			}
		}
	}
	for i := range out {
		out[i].width = out[i].face.Width(out[i].text)
	}
	return out
}

func (h Handler) runs(line string, f font.Font) []run {
	return runsOf(setting{line, h.Fonts.Lookup(f, f.Size)})
}

// Extents implements text.Handler.
func (h Handler) Extents(f font.Font) font.Extents { return extentsOf(h.Fonts.Lookup(f, f.Size)) }

// Box implements text.Handler.
func (h Handler) Box(line string, f font.Font) (width, height, depth vg.Length) {
	for _, r := range h.runs(line, f) {
		width += r.width
	}
	e := h.Extents(f)
	return width, e.Ascent, e.Descent
}

// Draw places lines where text.Plain would, since plot's axes allow for its offsets.
func (h Handler) Draw(c vg.Canvas, txt string, style text.Style, at vg.Point) {
	c.SetColor(style.Color)
	if style.Rotation != 0 {
		c.Push()
		defer c.Pop()
		c.Rotate(style.Rotation)
		sin, cos := math.Sincos(style.Rotation)
		at = vg.Point{X: at.Y*vg.Length(sin) + at.X*vg.Length(cos), Y: at.Y*vg.Length(cos) - at.X*vg.Length(sin)}
	}
	lines, e := h.Lines(txt), h.Extents(style.Font)
	y := at.Y + style.Height(txt)*vg.Length(style.YAlign) - e.Ascent + style.Font.Size
	for i, line := range lines {
		width, _, _ := h.Box(line, style.Font)
		x := at.X + vg.Length(style.XAlign)*width
		for _, r := range h.runs(line, style.Font) {
			c.FillString(r.face, vg.Point{X: x, Y: y + vg.Length(len(lines)-1-i)*e.Height + r.rise}, r.text)
			x += r.width
		}
	}
}
