package typeset

import (
	"golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	plotfont "gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
)

// Outline returns the outlines of the glyphs of text, kerned, with the baseline starting at a point.
func Outline(face plotfont.Face, at vg.Point, text string) vg.Path {
	var (
		buf      sfnt.Buffer
		path     vg.Path
		previous sfnt.GlyphIndex
		em       = fixed.Int26_6(face.Face.UnitsPerEm())
		scale    = face.Font.Size / vg.Length(em)
	)
	point := func(p fixed.Point26_6) vg.Point {
		return vg.Point{X: at.X + vg.Length(p.X)*scale, Y: at.Y - vg.Length(p.Y)*scale}
	}
	for i, r := range text {
		// A glyph that the font cannot supply is drawn as its box for a missing one, or not at all.
		glyph, _ := face.Face.GlyphIndex(&buf, r)
		if kern, err := face.Face.Kern(&buf, previous, glyph, em, font.HintingNone); i > 0 && err == nil {
			at.X += vg.Length(kern) * scale
		}
		segments, _ := face.Face.LoadGlyph(&buf, glyph, em, nil)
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
		advance, _ := face.Face.GlyphAdvance(&buf, glyph, em, font.HintingNone)
		at.X += vg.Length(advance) * scale
		previous = glyph
	}
	return path
}
