package typeset

import (
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	plotfont "gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"

	"metrolab/metro/fig/internal/memo"
)

// A Glyph is a character of a font, at a size.
type Glyph struct {
	font  *sfnt.Font
	size  vg.Length
	index sfnt.GlyphIndex
}

// A Placed glyph starts at X along the baseline of its text.
type Placed struct {
	Glyph
	X vg.Length
}

// Glyphs returns the glyphs of text, kerned. The caller must not change them.
func Glyphs(face plotfont.Face, text string) []Placed { return glyphsOf(setting{text, face}) }

var glyphsOf = memo.Func(4096, setting.glyphs)

func (l setting) glyphs() (placed []Placed) {
	var (
		buf sfnt.Buffer
		x   vg.Length
		g   = Glyph{font: l.face.Face, size: l.face.Font.Size}
	)
	em, scale := g.units()
	for i, r := range l.line {
		// A glyph that the font cannot supply is drawn as its box for a missing one, or not at all.
		previous := g.index
		g.index, _ = g.font.GlyphIndex(&buf, r)
		if kern, err := g.font.Kern(&buf, previous, g.index, em, font.HintingNone); i > 0 && err == nil {
			x += vg.Length(kern) * scale
		}
		placed = append(placed, Placed{g, x})
		advance, _ := g.font.GlyphAdvance(&buf, g.index, em, font.HintingNone)
		x += vg.Length(advance) * scale
	}
	return placed
}

// units returns the number of the font's units in an em, and the length of one.
func (g Glyph) units() (em fixed.Int26_6, length vg.Length) {
	em = fixed.Int26_6(g.font.UnitsPerEm())
	return em, g.size / vg.Length(em)
}

// Outline returns the outline of the glyph, with its baseline starting at a point.
func (g Glyph) Outline(at vg.Point) (path vg.Path) {
	em, scale := g.units()
	point := func(p fixed.Point26_6) vg.Point {
		return vg.Point{X: at.X + vg.Length(p.X)*scale, Y: at.Y - vg.Length(p.Y)*scale}
	}
	segments, _ := g.font.LoadGlyph(nil, g.index, em, nil)
	for _, seg := range segments {
		switch seg.Op {
		case sfnt.SegmentOpMoveTo:
			path.Move(point(seg.Args[0]))
		case sfnt.SegmentOpLineTo:
			path.Line(point(seg.Args[0]))
		case sfnt.SegmentOpQuadTo:
			path.QuadTo(point(seg.Args[0]), point(seg.Args[1]))
		case sfnt.SegmentOpCubeTo:
			path.CubeTo(point(seg.Args[0]), point(seg.Args[1]), point(seg.Args[2]))
		}
	}
	return path
}

// Outline returns the outlines of the glyphs of text, with the baseline starting at a point.
func Outline(face plotfont.Face, at vg.Point, text string) (path vg.Path) {
	for _, g := range Glyphs(face, text) {
		path = append(path, g.Outline(vg.Point{X: at.X + g.X, Y: at.Y})...)
	}
	return path
}
