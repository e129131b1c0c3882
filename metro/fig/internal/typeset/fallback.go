package typeset

import (
	"sync"
	"unicode"

	"codeberg.org/go-fonts/dejavu/dejavusans"
	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot/font"
)

// fallback is DejaVu Sans, which has Unicode's mathematical operators, arrows and letterlike symbols.
// It is parsed when a text first needs it.
var fallback = sync.OnceValue(func() *sfnt.Font {
	f, err := sfnt.Parse(dejavusans.TTF)
	if err != nil {
		panic("typeset: the embedded font is corrupt: " + err.Error())
	}
	return f
})

// faceFor returns own, or the fallback at the same size if only that has a glyph for r.
func faceFor(r rune, own font.Face) font.Face {
	if r <= unicode.MaxASCII || hasGlyph(own.Face, r) || !hasGlyph(fallback(), r) {
		return own
	}
	return font.Face{Font: font.Font{Typeface: "DejaVu", Variant: "Sans", Size: own.Font.Size}, Face: fallback()}
}

func hasGlyph(f *sfnt.Font, r rune) bool {
	glyph, err := f.GlyphIndex(nil, r)
	return err == nil && glyph != 0
}
