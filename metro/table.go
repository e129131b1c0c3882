package metro

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// A Table is a result laid out for reading. Every string in it is plain text, not markup.
type Table struct {
	// Title says what the table is of. It may be empty.
	Title string
	// Header names the columns.
	Header []string
	// Rows holds the cells. The first of each row names it.
	Rows [][]string
	// Notes are sentences that belong beneath the table, the most important first.
	Notes []string
}

// String lays the table out in columns: the first aligned left, and the others right.
func (t Table) String() string {
	rows := t.Rows
	if len(t.Header) > 0 {
		rows = slices.Concat([][]string{t.Header}, rows)
	}
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	var lines []string
	if t.Title != "" {
		lines = append(lines, t.Title)
	}
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			space := strings.Repeat(" ", widths[i]-utf8.RuneCountInString(cell))
			if i == 0 {
				line.WriteString(cell + space)
			} else {
				line.WriteString("  " + space + cell)
			}
		}
		lines = append(lines, strings.TrimRight(line.String(), " "))
	}
	return strings.Join(append(lines, t.Notes...), "\n")
}
