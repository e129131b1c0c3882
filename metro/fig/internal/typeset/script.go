package typeset

import (
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/plot/vg"
)

// The characters of plainScripts, raised and lowered.
var (
	plainScripts = []rune("0123456789+−=()")
	superscripts = []rune("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾")
	subscripts   = []rune("₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎")
)

// loweredLetters are the usual indices, as Unicode subscripts.
var loweredLetters = map[string]string{"i": "ᵢ", "j": "ⱼ", "k": "ₖ", "m": "ₘ", "n": "ₙ", "t": "ₜ"}

// A level is the size of text and the height of its baseline, in ems of the line.
type level struct{ size, rise vg.Length }

var baseline = level{size: 1}

// script returns the level of a superscript of l, or of a subscript.
func (l level) script(super bool) level {
	const (
		size, rise, drop = 0.72, 0.38, 0.2 // in ems of l; chosen for their look
		smallest         = 0.5             // as in TeX, scripts stop shrinking at the second level
	)
	shift := vg.Length(-drop)
	if super {
		shift = rise
	}
	return level{max(size*l.size, smallest), l.rise + shift*l.size}
}

// A span is a piece of a line at one level.
type span struct {
	text string
	level
}

// spans splits a line where its level changes, and writes the scripts in ordinary characters.
func spans(line string) []span { return appendSpans(nil, []rune(line), baseline) }

func appendSpans(out []span, runes []rune, base level) []span {
	for i := 0; i < len(runes); i++ {
		r, at := runes[i], base
		if n := scriptLength(runes[i:]); n > 0 {
			out = appendSpans(out, runes[i+2:i+n-1], base.script(r == '^'))
			i += n - 1
			continue
		}
		if k := slices.Index(superscripts, r); k >= 0 {
			r, at = plainScripts[k], base.script(true)
		} else if k := slices.Index(subscripts, r); k >= 0 {
			r, at = plainScripts[k], base.script(false)
		} else if r == '-' && base != baseline {
			r = '−'
		}
		if n := len(out); n > 0 && out[n-1].level == at {
			out[n-1].text += string(r)
		} else {
			out = append(out, span{string(r), at})
		}
	}
	return out
}

// scriptLength returns the length of the ^{...} or _{...} that runes begin with, up to the matching
// brace, or 0 if they begin with none.
func scriptLength(runes []rune) int {
	if len(runes) < 2 || runes[0] != '^' && runes[0] != '_' || runes[1] != '{' {
		return 0
	}
	depth := 0
	for i, r := range runes {
		switch r {
		case '{':
			depth++
		case '}':
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

// Plain writes text without the braces of its scripts: in Unicode scripts where there are such, and
// otherwise as in λ_max and e^(-x).
func Plain(line string) string {
	var b strings.Builder
	for runes := []rune(line); len(runes) > 0; {
		n := scriptLength(runes)
		if n == 0 {
			b.WriteRune(runes[0])
			runes = runes[1:]
			continue
		}
		inner, scripts := Plain(string(runes[2:n-1])), subscripts
		if runes[0] == '^' {
			scripts = superscripts
		}
		switch signed := strings.ReplaceAll(inner, "-", "−"); {
		case strings.Trim(signed, string(plainScripts)) == "":
			b.WriteString(inScript(signed, scripts))
		case runes[0] == '_' && loweredLetters[inner] != "":
			b.WriteString(loweredLetters[inner])
		case strings.ContainsFunc(inner, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }):
			b.WriteString(string(runes[0]) + "(" + inner + ")")
		default:
			b.WriteString(string(runes[0]) + inner)
		}
		runes = runes[n:]
	}
	return b.String()
}

// inScript raises or lowers text that has only the characters of plainScripts.
func inScript(text string, scripts []rune) string {
	return strings.Map(func(r rune) rune { return scripts[slices.Index(plainScripts, r)] }, text)
}
