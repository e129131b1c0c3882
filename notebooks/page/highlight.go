package page

import (
	"go/scanner"
	"go/token"
	"html"
	"regexp"
	"strings"
)

// highlight returns Go source as HTML. Only tags are added, so source that is
// not valid Go comes through whole.
func highlight(source string) string {
	file := token.NewFileSet().AddFile("", -1, len(source))
	var s scanner.Scanner
	s.Init(file, []byte(source), nil, scanner.ScanComments)

	var out strings.Builder
	done := 0
	for {
		pos, tok, literal := s.Scan()
		if tok == token.EOF {
			break
		}
		start, class := file.Offset(pos), tokenClass(tok)
		if class == "" || start < done || !strings.HasPrefix(source[start:], literal) {
			continue
		}
		out.WriteString(html.EscapeString(source[done:start]))
		out.WriteString(`<span class="` + class + `">` + html.EscapeString(literal) + "</span>")
		done = start + len(literal)
	}
	return out.String() + html.EscapeString(source[done:])
}

var goFence = regexp.MustCompile(`(<pre><code class="language-(?i:go|golang)">)([^<]*)`)

// highlightFences highlights the blocks of Go in the HTML of some Markdown.
func highlightFences(body string) string {
	return goFence.ReplaceAllStringFunc(body, func(block string) string {
		match := goFence.FindStringSubmatch(block)
		return match[1] + highlight(html.UnescapeString(match[2]))
	})
}

func tokenClass(tok token.Token) string {
	switch tok {
	case token.COMMENT:
		return "comment"
	case token.STRING, token.CHAR:
		return "string"
	case token.INT, token.FLOAT, token.IMAG:
		return "number"
	}
	if tok.IsKeyword() {
		return "keyword"
	}
	return ""
}
