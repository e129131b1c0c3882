package assist

import (
	"go/ast"
	"go/scanner"
	"go/token"
	"slices"
	"strings"

	"metrolab/kernel/eval/machine"
	"metrolab/kernel/eval/syntax"
)

// commentOn returns the comment on the name that is declared at a site: the one on
// the lines just above or, failing that, the one that ends its line. It works on
// the text, because go/parser gives a statement such as x := 1 no comment.
func commentOn(site machine.Site) string {
	text := site.Source.Text
	line, before, _ := syntax.LineAt(site)
	if !leadsLine(before) {
		return ""
	}
	file := token.NewFileSet().AddFile("", -1, len(text))
	var s scanner.Scanner
	s.Init(file, []byte(text), nil, scanner.ScanComments)
	var above, beside ast.CommentGroup
	lastCode, lastComment := 0, 0 // the lines on which they end
	for {
		at, tok, literal := s.Scan()
		first := file.PositionFor(at, false).Line
		if tok == token.EOF || first > line {
			break
		}
		last := first + strings.Count(strings.TrimSuffix(literal, "\n"), "\n")
		switch {
		case tok == token.SEMICOLON:
		case tok != token.COMMENT:
			lastCode = last
		case first == line:
			beside.List = []*ast.Comment{{Text: literal}}
		case first > lastCode:
			if first > lastComment+1 {
				above.List = nil
			}
			above.List, lastComment = append(above.List, &ast.Comment{Text: literal}), last
		}
	}
	if lastComment < line-1 || above.List == nil {
		return strings.TrimSpace(beside.Text())
	}
	return strings.TrimSpace(above.Text())
}

// leadsLine reports whether a name after this text is what its line declares,
// and not a parameter or a field of that.
func leadsLine(before string) bool {
	lexemes := syntax.Lex(before)
	inner := func(l syntax.Lexeme) bool {
		return l.Token == token.LBRACE || l.Token == token.DEFINE || l.Token == token.ASSIGN
	}
	return len(syntax.Unclosed(lexemes)) == 0 && !slices.ContainsFunc(lexemes, inner)
}
