// Package typeset writes and sets the text of figures: numbers, superscripts and subscripts, line
// breaks, and the outlines of glyphs.
//
// Text is Unicode. A script is written with Unicode's own characters, as in 10⁻⁷, or as x^{-2} and
// λ_{max}, which may be nested. Numbers have the minus sign U+2212 in place of a hyphen. The font is
// Liberation Sans, and DejaVu Sans for the characters that it lacks. Both are embedded, so that text
// does not depend on what is installed.
package typeset
