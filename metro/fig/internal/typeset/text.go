package typeset

import (
	"math"
	"slices"
	"strings"

	_ "gonum.org/v1/plot" // adds the Liberation fonts to font.DefaultCache
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// The characters of plainScripts, raised and lowered.
var (
	plainScripts = []rune("0123456789+−=()")
	superscripts = []rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾")
	subscripts   = []rune("₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎")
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

// A span is a piece of a line at one height.
type span struct {
	text  string
	level int // 1 for a superscript, -1 for a subscript
}

// spans splits a line where its height changes, and writes the scripts in ordinary characters.
func spans(line string) []span {
	var out []span
	add := func(s string, level int) {
		if n := len(out); n > 0 && out[n-1].level == level {
			out[n-1].text += s
		} else {
			out = append(out, span{s, level})
		}
	}
	runes := []rune(line)
	for i := 0; i < len(runes); i++ {
		r := runes[i]
		if (r == '^' || r == '_') && i+1 < len(runes) && runes[i+1] == '{' {
			if n := slices.Index(runes[i:], '}'); n > 0 {
				level := 1
				if r == '_' {
					level = -1
				}
				add(strings.ReplaceAll(string(runes[i+2:i+n]), "-", "−"), level)
				i += n
				continue
			}
		}
		if k := slices.Index(superscripts, r); k >= 0 {
			add(string(plainScripts[k]), 1)
		} else if k := slices.Index(subscripts, r); k >= 0 {
			add(string(plainScripts[k]), -1)
		} else {
			add(string(r), 0)
		}
	}
	return out
}

// face returns the face of a span and the height of its baseline.
func (h Handler) face(s span, f font.Font) (font.Face, vg.Length) {
	const size, rise, drop = 0.72, 0.38, 0.2 // of a script, in ems; chosen for their look
	switch s.level {
	case 1:
		return h.Fonts.Lookup(f, size*f.Size), rise * f.Size
	case -1:
		return h.Fonts.Lookup(f, size*f.Size), -drop * f.Size
	}
	return h.Fonts.Lookup(f, f.Size), 0
}

// Box implements text.Handler.
func (h Handler) Box(line string, f font.Font) (width, height, depth vg.Length) {
	for _, s := range spans(line) {
		face, _ := h.face(s, f)
		width += face.Width(s.text)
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
		for _, s := range spans(line) {
			face, rise := h.face(s, style.Font)
			c.FillString(face, vg.Point{X: x, Y: y + vg.Length(len(lines)-1-i)*e.Height + rise}, s.text)
			x += face.Width(s.text)
		}
	}
}

// Wrap breaks text at spaces so that it fits the width.
func Wrap(txt string, style text.Style, width vg.Length) string {
	var lines []string
	for paragraph := range strings.SplitSeq(txt, "\n") {
		words := strings.Split(paragraph, " ")
		line := words[0]
		for _, word := range words[1:] {
			if style.Width(line+" "+word) > width {
				lines, line = append(lines, line), word
			} else {
				line += " " + word
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}
