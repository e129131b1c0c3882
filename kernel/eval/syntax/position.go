package syntax

import (
	"go/ast"
	"go/token"
	"strings"

	"metrolab/kernel/eval/lower/ir"
	"metrolab/kernel/eval/machine"
)

// CellNumber identifies the cell that a position lies in. It is 0 for others.
func CellNumber(pos token.Pos) int { return int(pos) / ir.CellSpan }

// Pos returns the position of a byte offset in the cell's text.
func (c *Cell) Pos(offset int) token.Pos { return token.Pos(c.File.Base() + len(declPrefix) + offset) }

// Site returns the place of a position in the cell's text.
func (c *Cell) Site(pos token.Pos) machine.Site {
	return siteAt(c.Source, int(pos)-c.File.Base())
}

func siteAt(source *machine.Source, offsetInFile int) machine.Site {
	end := len(strings.TrimRight(source.Text, " \t\r\n"))
	return machine.Site{Source: source, Offset: min(max(offsetInFile-len(declPrefix), 0), end)}
}

// LineAt returns the number of a site's line, and its text on either side.
func LineAt(site machine.Site) (number int, before, after string) {
	before = site.Source.Text[:site.Offset]
	number = 1 + strings.Count(before, "\n")
	after, _, _ = strings.Cut(site.Source.Text[site.Offset:], "\n")
	return number, before[strings.LastIndexByte(before, '\n')+1:], strings.TrimRight(after, "\r")
}

// Contains reports whether pos is in n or at its end.
func Contains(n ast.Node, pos token.Pos) bool {
	return n.Pos() <= pos && pos <= n.End() && pos.IsValid()
}
