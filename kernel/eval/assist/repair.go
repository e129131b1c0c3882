package assist

import (
	"errors"
	"go/token"
	"regexp"
	"slices"
	"strings"

	"metrolab/kernel/eval/machine"
	"metrolab/kernel/eval/syntax"
)

// Repair parses a draft many times. These limits, which are empirical, keep an editor
// responsive.
const (
	maxRepairs     = 40             // lines that are given up
	maxDepth       = 50             // of open brackets
	maxParsedBytes = syntax.MaxSize // bytes that are parsed in all
)

// suffixes are what a construct may lack when its text is cut after a name: the
// rest of a header, of a case, of a deferred call or of a declaration.
var suffixes = []string{"", " {}", ":", "()", "; _ {}", "; {}", ";; {}", " _", "]_", " _ {}", "() {}", " _() {}", ": _", " = _"}

var (
	closerOf         = map[token.Token]string{token.LPAREN: ")", token.LBRACK: "]", token.LBRACE: "}"}
	laterDeclaration = regexp.MustCompile(`\n(func|type|const|import)\b`)
)

// A repairer makes a cell of text that is still being written.
type repairer struct {
	number int // of the cell
	parsed int // bytes so far
}

// repair returns a cell that has the identifier name at the offset len(before),
// and as much of the text around it as can be made to parse. It returns nil if
// there is none.
func (r *repairer) repair(before, name, after string) *syntax.Cell {
	if syntax.Depth(before) > maxDepth {
		return nil
	}
	if c, _ := r.parse(before + name + after); c != nil {
		return c
	}
	for range maxRepairs {
		c, failure := r.closeBrackets(before + name)
		if c != nil {
			if at := laterDeclaration.FindStringIndex(after); at != nil {
				if longer, _ := r.parse(c.Source.Text + after[at[0]:]); longer != nil {
					return longer
				}
			}
			return c
		}
		repaired := r.blankError(before, name, min(failure, len(before)))
		if repaired == before || r.parsed > maxParsedBytes {
			break
		}
		before = repaired
	}
	return nil
}

// parse returns a cell, or else the offset of its first error.
func (r *repairer) parse(text string) (c *syntax.Cell, failure int) {
	if r.parsed += len(text); r.parsed > maxParsedBytes {
		return nil, 0
	}
	c, err := syntax.Parse(r.number, &machine.Source{Label: "this cell", Text: text})
	if e := (*syntax.Error)(nil); errors.As(err, &e) {
		return nil, e.Site.Offset
	}
	return c, 0
}

// closeBrackets closes all that is open at the end of text, from the inside out. If it
// cannot, it returns the offset of the error that is in the way.
func (r *repairer) closeBrackets(text string) (c *syntax.Cell, failure int) {
	closers := []string{""} // for the cell itself
	for _, l := range syntax.Unclosed(syntax.Lex(text)) {
		closers = append(closers, closerOf[l.Token])
	}
	for _, closer := range slices.Backward(closers) {
		failure = 0
		fits := slices.IndexFunc(suffixes, func(suffix string) bool {
			var at int
			c, at = r.parse(text + suffix + closer)
			failure = max(failure, at)
			return c != nil || closer != "" && at >= len(text+suffix+closer)
		})
		if fits < 0 {
			return nil, failure
		}
		text += suffixes[fits] + closer
	}
	return c, 0
}

// blankError blanks out what is likeliest to have caused an error at an offset: a
// bracket that closes nothing; else the first token of the cursor's line, if that line
// cannot parse alone; else the nearest earlier line that has more than braces.
func (r *repairer) blankError(before, name string, failure int) string {
	lexemes := syntax.Lex(before)
	if i := slices.IndexFunc(lexemes, func(l syntax.Lexeme) bool { return l.Depth < 0 }); i >= 0 {
		return syntax.Blank(before, lexemes[i].Offset, lexemes[i].Offset+1)
	}
	lineStart := func(offset int) int { return strings.LastIndexByte(before[:offset], '\n') + 1 }
	last := lineStart(len(before))
	end := last
	if failure < last {
		end = failure + strings.IndexByte(before[failure:], '\n') + 1
	} else if alone, _ := r.closeBrackets(before[last:] + name); alone == nil {
		for _, l := range lexemes {
			if l.Offset >= last { // The line loses its first token.
				next := slices.IndexFunc(lexemes, func(n syntax.Lexeme) bool { return n.Offset > l.Offset })
				if next >= 0 {
					return syntax.Blank(before, l.Offset, lexemes[next].Offset)
				}
			}
		}
	}
	for ; end > 0; end = lineStart(end - 1) {
		start := lineStart(end - 1)
		if line := onlyBraces(before[start : end-1]); strings.TrimSpace(line) != strings.TrimSpace(before[start:end-1]) {
			return before[:start] + line + before[end-1:]
		}
	}
	return before
}

// onlyBraces blanks a line but for the braces that are matched on other lines.
func onlyBraces(line string) string {
	text := []byte(syntax.Blank(line, 0, len(line)))
	var open []int
	for _, l := range syntax.Lex(line) {
		switch {
		case l.Token == token.LBRACE:
			open = append(open, l.Offset)
		case l.Token == token.RBRACE && len(open) > 0:
			open = open[:len(open)-1]
		case l.Token == token.RBRACE:
			text[l.Offset] = '}'
		}
	}
	for _, offset := range open {
		if text[offset] = '{'; offset > 0 && text[offset-1] == ' ' && slices.Contains(text[:offset], '}') {
			text[offset-1] = ';' // in place of else
		}
	}
	return string(text)
}
