package fig

import (
	"math"
	"slices"
	"strconv"
	"strings"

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

// scriptText sets superscripts and subscripts as small ordinary characters. The font lacks several
// of Unicode's, and gonum's LaTeX handler panics on a subscript.
type scriptText struct{ text.Plain }

var typesetter = scriptText{text.Plain{Fonts: font.DefaultCache}}

// A span is a piece of a line at one height.
type span struct {
	text  string
	level int // 1 for a superscript, -1 for a subscript
}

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
func (h scriptText) face(s span, f font.Font) (font.Face, vg.Length) {
	switch s.level {
	case 1:
		return h.Fonts.Lookup(f, 0.72*f.Size), 0.38 * f.Size
	case -1:
		return h.Fonts.Lookup(f, 0.72*f.Size), -0.2 * f.Size
	}
	return h.Fonts.Lookup(f, f.Size), 0
}

func (h scriptText) Box(line string, f font.Font) (width, height, depth vg.Length) {
	for _, s := range spans(line) {
		face, _ := h.face(s, f)
		width += face.Width(s.text)
	}
	e := h.Extents(f)
	return width, e.Ascent, e.Descent
}

// Draw places lines where text.Plain would, since plot's axes allow for its offsets.
func (h scriptText) Draw(c vg.Canvas, txt string, style text.Style, at vg.Point) {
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

// wrap breaks text at spaces so that it fits the width.
func wrap(txt string, style text.Style, width vg.Length) string {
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

// script writes n in superscripts or subscripts.
func script(n int, digits []rune) string {
	return strings.Map(func(r rune) rune {
		return digits[slices.Index(plainScripts, r)]
	}, minus(strconv.Itoa(n)))
}

func minus(s string) string { return strings.Replace(s, "-", "−", 1) }

// number writes v to four significant digits, as in 0.25 and 2.082×10⁻⁷.
func number(v float64) string {
	if a := math.Abs(v); a == 0 || !finite(v) || a >= 1e-3 && a < 1e4 {
		return minus(strconv.FormatFloat(v, 'g', 4, 64))
	}
	return scientific(v, 4)
}

// scientific writes a finite v with a power of ten and no trailing zeros.
func scientific(v float64, digits int) string {
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(v, 'e', max(digits, 1)-1, 64), "e")
	if strings.Contains(mantissa, ".") {
		mantissa = strings.TrimRight(strings.TrimRight(mantissa, "0"), ".")
	}
	e, _ := strconv.Atoi(exponent) // FormatFloat wrote it
	return minus(mantissa) + "×10" + script(e, superscripts)
}

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }
