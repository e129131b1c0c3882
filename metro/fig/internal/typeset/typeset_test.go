package typeset

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

func TestScriptsUseGlyphsThatTheFontHas(t *testing.T) {
	got := spans("√π·φ₁₀ = 2×10⁻⁹⁰ N^{-2} λ_{max} a_b^{")
	up, down := level{0.72, 0.38}, level{0.72, -0.2}
	want := []span{
		{"√π·φ", baseline}, {"10", down}, {" = 2×10", baseline}, {"−90", up}, {" N", baseline}, {"−2", up},
		{" λ", baseline}, {"max", down}, {" a_b^{", baseline},
	}
	if !slices.Equal(got, want) {
		t.Errorf("spans %v, want %v", got, want)
	}
	face := font.DefaultCache.Lookup(Font(9), 9)
	for _, s := range got {
		for _, r := range s.text {
			if glyph, err := face.Face.GlyphIndex(nil, r); glyph == 0 || err != nil {
				t.Errorf("the font lacks %q", r)
			}
		}
	}
}

func TestEigenvaluesBelowTheFloatRangeKeepTheirDigits(t *testing.T) {
	for want, log := range map[string]float64{
		"3×10⁻⁴³³": math.Log(3) - 433*math.Ln10, "1×10⁻⁴⁰⁰": -400*math.Ln10 - 1e-9, "0": math.Inf(-1), "2.082×10⁻⁷": math.Log(2.08186926e-07),
	} {
		if got := FromLog(math.Exp(log), log); got != want {
			t.Errorf("exp(%v) is written %s, want %s", log, got, want)
		}
	}
}

func TestNumbers(t *testing.T) {
	for want, got := range map[string]string{
		"0": Number(0), "−0.25": Number(-0.25), "0.001": Number(0.001), "9.99×10⁻⁴": Number(0.000999), "1235": Number(1234.6),
		"1×10⁴": Number(1e4), "−Inf": Number(math.Inf(-1)), "4.941×10⁻³²⁴": Number(5e-324),
		"−1.5×10³": Scientific(-1500, 6), "⁻¹²": Superscript(-12), "₉₀": Subscript(90),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestPlainTextIsAsWideAsGonumSetsIt(t *testing.T) {
	width := func(h text.Handler, line string) vg.Length {
		w, _, _ := h.Box(line, Font(10))
		return w
	}
	if got, want := width(Default, "AVERAGE gap"), width(Default.Plain, "AVERAGE gap"); got != want {
		t.Errorf("width %v, want %v", got, want)
	}
	if got, want := width(Default, "^{123}"), 0.72*width(Default.Plain, "123"); math.Abs(float64(got-want)) > 1e-9 {
		t.Errorf("a superscript has the width %v, want %v", got, want)
	}
}

func TestScriptsNest(t *testing.T) {
	up := baseline.script(true)
	want := []span{{"e", baseline}, {"−x", up}, {"2", up.script(true)}, {"/2", up}, {" {a}", baseline}}
	for _, line := range []string{"e^{-x^{2}/2} {a}", "e^{-x²/2} {a}"} {
		if got := spans(line); !slices.Equal(got, want) {
			t.Errorf("%s has the spans %v, want %v", line, got, want)
		}
	}
}

func TestMathematicalSymbolsHaveGlyphs(t *testing.T) {
	for _, r := range Default.runs("⟨E⟩ ∇U x ∈ ℝ ∝ ℤ^{ℕ} ≪ ∀ ⊂ ↦ ‖ ℓ ħ 𝔼 xᵢ ϕ ∼ ⊗", Font(10)) {
		for _, c := range r.text {
			if !hasGlyph(r.face.Face, c) {
				t.Errorf("%q is set in a font that lacks it", c)
			}
		}
	}
	if runs := Default.runs("√π·φ ≤ λ", Font(10)); len(runs) != 1 || runs[0].face.Face == fallback() {
		t.Errorf("text that the first font has is set as %v", runs)
	}
}

func TestWrapSplitsOnlyWordsLongerThanALine(t *testing.T) {
	style := text.Style{Font: Font(10), Handler: Default}
	for _, c := range []struct {
		text, want string
		split      bool
	}{
		{"aa aa aa aaaa\naa", "aa aa\naa\naaaa\naa", false},
		{"aa aaaaaa a", "aa\naaaa\naa a", true},
		{"aa a^{a a a}", "aa\na^{a a a}", false},
		{"aaaa²²", "aaa\na²²", true},
	} {
		if got, split := Wrap(c.text, style, style.Width("aa aa")); got != c.want || split != c.split {
			t.Errorf("%q wraps as %q, split %v", c.text, got, split)
		}
	}
}

func TestWrapListKeepsItemsWhole(t *testing.T) {
	style := text.Style{Font: Font(10), Handler: Default}
	if got := WrapList("a, a = a, a = a\na, a", style, style.Width("a, a = a, a =")); got != "a, a = a,\na = a\na, a" {
		t.Errorf("got %q", got)
	}
}

func TestOutlineStandsOnTheBaselineWithinTheWidth(t *testing.T) {
	face, at := font.DefaultCache.Lookup(Font(100), 100), vg.Point{X: 7, Y: 11}
	var x, y []float64
	for _, part := range Outline(face, at, "HIH") {
		x, y = append(x, float64(part.Pos.X-at.X)), append(y, float64(part.Pos.Y-at.Y))
	}
	// Capitals are about 0.7 em high, and their side bearings are under 0.1 em.
	if width := float64(face.Width("HIH")); slices.Min(y) != 0 || math.Abs(slices.Max(y)-70) > 3 || slices.Min(x) < 0 || math.Abs(slices.Max(x)-width+5) > 5 {
		t.Errorf("x from %v to %v in a width of %v, y from %v to %v", slices.Min(x), slices.Max(x), width, slices.Min(y), slices.Max(y))
	}
	if path := Outline(face, at, " "); len(path) != 0 {
		t.Errorf("a space has the outline %v", path)
	}
}

func TestPlainDropsTheBraces(t *testing.T) {
	for text, want := range map[string]string{"λ_{j}": "λⱼ", "M^{t}": "M^t", "x^{-2} λ_{12}": "x⁻² λ₁₂", "e^{-x^{2}}": "e^(-x²)", "π/π_{max}": "π/π_max", "a_{b": "a_{b"} {
		if got := Plain(text); got != want {
			t.Errorf("Plain(%q) = %q, want %q", text, got, want)
		}
	}
}
