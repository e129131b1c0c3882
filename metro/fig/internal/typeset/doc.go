// Package typeset writes and sets the text of figures: numbers, superscripts and subscripts, line
// breaks, and the outlines of glyphs.
//
// Text is Unicode. A script is written with Unicode's own characters, as in 10⁻⁷, or as x^{-2} and
// λ_{max}. Numbers have the minus sign U+2212 in place of a hyphen. The one font is Liberation Sans,
// which gonum/plot embeds, so that text does not depend on what is installed.
package typeset
