package compare

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

const (
	shownLines = 6   // of those that differ in one text
	shownWidth = 160 // of a line
)

// compareText returns the lines that differ, or nil.
func compareText(stored, fresh string) (details []string) {
	if stored == fresh {
		return nil
	}
	// What follows the last line end counts as a line, so that a lost line end is seen.
	was, is := strings.Split(stored, "\n"), strings.Split(fresh, "\n")
	// With the equal ends set aside, an added line does not shift all the others.
	first := 0
	for first < min(len(was), len(is)) && sameLine(was[first], is[first]) {
		first++
	}
	was, is = was[first:], is[first:]
	for len(was) > 0 && len(is) > 0 && sameLine(was[len(was)-1], is[len(is)-1]) {
		was, is = was[:len(was)-1], is[:len(is)-1]
	}
	differing := 0
	for i := range max(len(was), len(is)) {
		from := 0
		if i < min(len(was), len(is)) {
			if sameLine(was[i], is[i]) {
				continue
			}
			from = commonRunes(was[i], is[i])
		}
		if differing++; differing > shownLines {
			continue
		}
		if i < len(was) {
			details = append(details, "- "+visible(excerpt(was[i], from)))
		}
		if i < len(is) {
			details = append(details, "+ "+visible(excerpt(is[i], from)))
		}
	}
	if differing > shownLines {
		details = append(details, fmt.Sprintf("and %d more lines", differing-shownLines))
	}
	return details
}

// visible quotes a line that a terminal would not show as it is.
func visible(line string) string {
	if line == "" || strings.HasSuffix(line, " ") || strings.ContainsFunc(line, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return strconv.Quote(line)
	}
	return line
}

func commonRunes(a, b string) (n int) {
	x, y := []rune(a), []rune(b)
	for n < min(len(x), len(y)) && x[n] == y[n] {
		n++
	}
	return n
}

// excerpt shortens a line to the part around the given character.
func excerpt(line string, around int) string {
	runes := []rune(line)
	if start := around - shownWidth/2; start > 0 && around >= shownWidth-20 {
		runes = append([]rune("…"), runes[start:]...)
	}
	if len(runes) > shownWidth {
		return string(runes[:shownWidth]) + "…"
	}
	return string(runes)
}
