package eval

import (
	"errors"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"metrolab/kernel/eval/machine"
)

// Mending parses a draft many times. These limits keep an editor responsive.
const (
	maxRepairs    = 40          // lines that are given up
	maxDepth      = 50          // of open brackets
	maxMendedText = maxCellSize // bytes that are parsed in all
)

// fillers are what a construct may lack when its text is cut after a name: the
// rest of a header, of a case, of a deferred call or of a declaration.
var fillers = []string{"", " {}", ":", "()", "; _ {}", "; {}", ";; {}", " _", "]_", " _ {}", "() {}", " _() {}", ": _", " = _"}

var (
	closerOf         = map[token.Token]string{token.LPAREN: ")", token.LBRACK: "]", token.LBRACE: "}"}
	laterDeclaration = regexp.MustCompile(`\n(func|type|const|import)\b`)
)

// A mender makes a cell of text that is still being written.
type mender struct {
	number int // of the cell
	parsed int // bytes so far
}

// mend returns a cell that has the identifier name at the offset len(before),
// and as much of the text around it as can be made to parse. It returns nil if
// there is none.
func (m *mender) mend(before, name, after string) *cell {
	if Depth(before) > maxDepth {
		return nil
	}
	if c, _ := m.parse(before + name + after); c != nil {
		return c
	}
	for range maxRepairs {
		c, failure := m.finish(before + name)
		if c != nil {
			if at := laterDeclaration.FindStringIndex(after); at != nil {
				if longer, _ := m.parse(c.source.Text + after[at[0]:]); longer != nil {
					return longer
				}
			}
			return c
		}
		repaired := m.repair(before, name, min(failure, len(before)))
		if repaired == before || m.parsed > maxMendedText {
			break
		}
		before = repaired
	}
	return nil
}

// parse returns a cell, or else the offset of its first error.
func (m *mender) parse(text string) (c *cell, failure int) {
	if m.parsed += len(text); m.parsed > maxMendedText {
		return nil, 0
	}
	c, err := parseCell(m.number, &machine.Source{Label: "this cell", Text: text})
	if e := (*Error)(nil); errors.As(err, &e) {
		return nil, e.site.Offset
	}
	return c, 0
}

// finish closes all that is open at the end of text, from the inside out. If it
// cannot, it returns the offset of the error that is in the way.
func (m *mender) finish(text string) (c *cell, failure int) {
	closers := []string{""} // for the cell itself
	for _, l := range unclosed(lex(text)) {
		closers = append(closers, closerOf[l.token])
	}
	for _, closer := range slices.Backward(closers) {
		failure = 0
		fits := slices.IndexFunc(fillers, func(filler string) bool {
			var at int
			c, at = m.parse(text + filler + closer)
			failure = max(failure, at)
			return c != nil || closer != "" && at >= len(text+filler+closer)
		})
		if fits < 0 {
			return nil, failure
		}
		text += fillers[fits] + closer
	}
	return c, 0
}

// repair blanks out what is likeliest to have caused an error at an offset.
func (m *mender) repair(before, name string, failure int) string {
	lexemes := lex(before)
	if i := slices.IndexFunc(lexemes, func(l lexeme) bool { return l.depth < 0 }); i >= 0 {
		return blankOut(before, lexemes[i].offset, lexemes[i].offset+1)
	}
	lineStart := func(offset int) int { return strings.LastIndexByte(before[:offset], '\n') + 1 }
	last := lineStart(len(before))
	end := last
	if failure < last {
		end = failure + strings.IndexByte(before[failure:], '\n') + 1
	} else if alone, _ := m.finish(before[last:] + name); alone == nil {
		for _, l := range lexemes {
			if l.offset >= last { // The line loses its first token.
				next := slices.IndexFunc(lexemes, func(n lexeme) bool { return n.offset > l.offset })
				if next >= 0 {
					return blankOut(before, l.offset, lexemes[next].offset)
				}
			}
		}
	}
	for ; end > 0; end = lineStart(end - 1) {
		start := lineStart(end - 1)
		if line := onlyBlocks(before[start : end-1]); strings.TrimSpace(line) != strings.TrimSpace(before[start:end-1]) {
			return before[:start] + line + before[end-1:]
		}
	}
	return before
}

// onlyBlocks blanks a line but for the braces that are matched on other lines.
func onlyBlocks(line string) string {
	kept := []byte(blankOut(line, 0, len(line)))
	var open []int
	for _, l := range lex(line) {
		switch {
		case l.token == token.LBRACE:
			open = append(open, l.offset)
		case l.token == token.RBRACE && len(open) > 0:
			open = open[:len(open)-1]
		case l.token == token.RBRACE:
			kept[l.offset] = '}'
		}
	}
	for _, offset := range open {
		if kept[offset] = '{'; offset > 0 && kept[offset-1] == ' ' && slices.Contains(kept[:offset], '}') {
			kept[offset-1] = ';' // in place of else
		}
	}
	return string(kept)
}

func blankOut(text string, from, to int) string {
	return text[:from] + strings.Repeat(" ", to-from) + text[to:]
}

// unclosed returns the brackets that are still open, outermost first.
func unclosed(lexemes []lexeme) (open []lexeme) {
	for _, l := range lexemes {
		if open = open[:min(len(open), max(l.depth, 0))]; closerOf[l.token] != "" {
			open = append(open, l)
		}
	}
	return open
}

// Depth returns the number of brackets that are open at the end of code.
func Depth(code string) int { return len(unclosed(lex(code))) }
