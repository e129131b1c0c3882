package fig

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/font"
)

func TestTickLabels(t *testing.T) {
	for _, c := range []struct {
		ticker ticker
		lo, hi float64
		want   string
	}{
		{ticker{}, 0, 0.3, "0 0.05 0.10 0.15 0.20 0.25 0.30"},
		{ticker{most: 4}, -1, 1, "−1.0 −0.5 0 0.5 1.0"},
		{ticker{most: 3}, 1e-7, 2.1e-7, "1×10⁻⁷ 1.5×10⁻⁷ 2×10⁻⁷"},
		{ticker{most: 3}, 1000.001, 1000.003, "1000.001 1000.002 1000.003"},
		{ticker{most: 4}, -math.MaxFloat64, math.MaxFloat64, "−1×10³⁰⁸ 0 1×10³⁰⁸"},
		{ticker{integer: true}, -0.5, 1.5, "0 1"},
		{ticker{log: true}, 16, 256, "20 50 100 200"},
		{ticker{log: true}, 3, 6, "3.0 3.5 4.0 4.5 5.0 5.5 6.0"},
		{ticker{log: true}, 1e-9, 1e-6, "10⁻⁹ 10⁻⁸ 10⁻⁷ 10⁻⁶"},
		{ticker{log: true, most: 4}, 1e-200, 1, "10⁻²⁰⁰ 10⁻¹⁵⁰ 10⁻¹⁰⁰ 10⁻⁵⁰ 10⁰"},
	} {
		var labels []string
		for _, tick := range c.ticker.Ticks(c.lo, c.hi) {
			if !tick.IsMinor() {
				labels = append(labels, tick.Label)
			}
		}
		if got := strings.Join(labels, " "); got != c.want {
			t.Errorf("%+v from %v to %v: %s, want %s", c.ticker, c.lo, c.hi, got, c.want)
		}
	}
}

func TestEveryAxisGetsTwoLabels(t *testing.T) {
	for lo := 0.11; lo < 12; lo *= 1.17 {
		for ratio := 1.001; ratio < 1e12; ratio = math.Pow(ratio, 1.3) {
			for _, k := range []ticker{{most: 3}, {most: 3, log: true}, {most: 12, log: true}} {
				labels := 0
				for _, tick := range k.Ticks(lo, lo*ratio) {
					if !tick.IsMinor() {
						labels++
					}
				}
				if labels < 2 || labels > 2*k.most+1 {
					t.Fatalf("%+v from %v to %v has %d labels", k, lo, lo*ratio, labels)
				}
			}
		}
	}
}

func TestScriptsUseGlyphsThatTheFontHas(t *testing.T) {
	got := spans("√π·φ₁₀ = 2×10⁻⁹⁰ N^{-2} λ_{max} a_b^{")
	want := []span{{"√π·φ", 0}, {"10", -1}, {" = 2×10", 0}, {"−90", 1}, {" N", 0}, {"−2", 1}, {" λ", 0}, {"max", -1}, {" a_b^{", 0}}
	if !slices.Equal(got, want) {
		t.Errorf("spans %v, want %v", got, want)
	}
	face := font.DefaultCache.Lookup(textStyle(tickSize, 0, 0).Font, tickSize)
	for _, s := range got {
		for _, r := range s.text {
			if glyph, err := face.Face.GlyphIndex(nil, r); glyph == 0 || err != nil {
				t.Errorf("the font lacks %q", r)
			}
		}
	}
}
