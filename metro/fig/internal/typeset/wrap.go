package typeset

import (
	"slices"
	"strings"
	"unicode"

	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
)

// Wrap breaks text into lines that fit the width. It breaks at spaces, and inside a word only if that
// is longer than a line, which split then reports. A script stays with its base.
func Wrap(txt string, style text.Style, width vg.Length) (wrapped string, split bool) {
	var lines []string
	for paragraph := range strings.SplitSeq(txt, "\n") {
		line := ""
		for i, word := range words(paragraph) {
			if i > 0 && style.Width(line+" "+strings.Join(word, "")) > width {
				lines, line = append(lines, line), ""
			} else if i > 0 {
				line += " "
			}
			for j, cluster := range word {
				if j > 0 && style.Width(line+cluster) > width {
					lines, line, split = append(lines, line), "", true
				}
				line += cluster
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n"), split
}

// WrapList breaks text after commas, where the next item would not fit the width.
func WrapList(txt string, style text.Style, width vg.Length) string {
	var lines []string
	for paragraph := range strings.SplitSeq(txt, "\n") {
		for i, item := range strings.SplitAfter(paragraph, ", ") {
			if last := len(lines) - 1; i > 0 && style.Width(strings.TrimSpace(lines[last]+item)) <= width {
				lines[last] += item
			} else {
				lines = append(lines, item)
			}
		}
	}
	return strings.ReplaceAll(strings.Join(lines, "\n"), " \n", "\n")
}

// words splits a line at the spaces outside its scripts, and each word into clusters: a character
// with its scripts and accents.
func words(line string) [][]string {
	out := [][]string{nil}
	for runes := []rune(line); len(runes) > 0; {
		r, n, word := runes[0], max(scriptLength(runes), 1), &out[len(out)-1]
		attached := n > 1 || unicode.IsMark(r) || slices.Contains(superscripts, r) || slices.Contains(subscripts, r)
		switch {
		case r == ' ':
			out = append(out, nil)
		case attached && len(*word) > 0:
			(*word)[len(*word)-1] += string(runes[:n])
		default:
			*word = append(*word, string(runes[:n]))
		}
		runes = runes[n:]
	}
	return out
}
