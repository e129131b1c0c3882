package page

import (
	"fmt"
	"html"
	"regexp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	goldhtml "github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"

	"metrolab/notebooks/page/mathml"
)

// converter speaks Jupyter's dialect: GitHub's, with raw HTML.
var converter = goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithRendererOptions(goldhtml.WithUnsafe()))

// markdown returns source as HTML.
//
// TeX is full of what Markdown takes for its own: underscores, asterisks,
// backslashes, the bars of a table, a line that starts with a minus sign. So, as
// in Jupyter, each formula is swapped for a plain word during the conversion.
func markdown(source string) (string, error) {
	stem := "formula"
	for strings.Contains(source, stem) {
		stem += "x"
	}
	formulas := findFormulas(source)
	var masked strings.Builder
	done := 0
	for i, f := range formulas {
		fmt.Fprintf(&masked, "%s%s%dx", source[done:f.start], stem, i)
		done = f.end
	}
	masked.WriteString(source[done:])

	var converted strings.Builder
	if err := converter.Convert([]byte(masked.String()), &converted); err != nil {
		return "", err
	}

	body := highlightFences(converted.String())
	var out strings.Builder
	done = 0
	for _, at := range regexp.MustCompile(stem+`(\d+)x`).FindAllStringSubmatchIndex(body, -1) {
		i, err := strconv.Atoi(body[at[2]:at[3]])
		if err != nil || i >= len(formulas) {
			continue
		}
		tex := source[formulas[i].start:formulas[i].end]
		out.WriteString(body[done:at[0]])
		if before := body[:at[0]]; strings.LastIndexByte(before, '<') > strings.LastIndexByte(before, '>') {
			out.WriteString(html.EscapeString(tex)) // in an attribute, such as a picture's description
		} else {
			out.WriteString(renderFormula(tex))
		}
		done = at[1]
	}
	return out.String() + body[done:], nil
}

// renderFormula returns the HTML for a formula, given with its delimiters. One
// that cannot be typeset is shown as it was written, with the reason as its title.
func renderFormula(tex string) string {
	inner, display := tex, true
	if strings.HasPrefix(tex, "$$") {
		inner = tex[2 : len(tex)-2]
	} else if strings.HasPrefix(tex, "$") {
		inner, display = tex[1:len(tex)-1], false
	}
	class := "math"
	if display {
		class = "math display"
	}
	body, err := mathml.Convert(inner, display)
	if err != nil {
		return fmt.Sprintf(`<span class="%s tex" title="Not typeset: %s">%s</span>`, class, html.EscapeString(err.Error()), html.EscapeString(tex))
	}
	return fmt.Sprintf("<span class=%q>%s</span>", class, body)
}

// A span is the bytes source[start:end].
type span struct{ start, end int }

var (
	opener    = regexp.MustCompile(`^(?:\$\$|\$|\\begin\{([a-zA-Z]+\*?)\})`)
	blankLine = regexp.MustCompile(`\n[ \t]*\n`)
)

// findFormulas returns, in order, the places of $...$, $$...$$ and
// \begin{name}...\end{name} outside code. None crosses a blank line.
func findFormulas(source string) []span {
	code := codeMask(source)
	var found []span
	for i := 0; i < len(source); i++ {
		if code[i] || source[i] != '$' && source[i] != '\\' {
			continue
		}
		match := opener.FindStringSubmatch(source[i:])
		if match == nil {
			i++ // An escape, such as \$.
			continue
		}
		closer := match[0]
		if match[1] != "" {
			closer = `\end{` + match[1] + `}`
		}
		inside := i + len(match[0])
		if end, ok := findCloser(source, inside, closer, code); ok {
			found = append(found, span{i, end})
			inside = end
		}
		i = inside - 1
	}
	return found
}

// findCloser returns the end of the first closer from the offset on that is
// neither escaped, nor in code, nor inside braces, as in \text{if $x$}.
func findCloser(source string, from int, closer string, code []bool) (end int, ok bool) {
	limit := len(source)
	if at := blankLine.FindStringIndex(source[from:]); at != nil {
		limit = from + at[0]
	}
	depth := 0
	for i := from; i < limit; i++ {
		if !code[i] && strings.HasPrefix(source[i:], closer) {
			if depth <= 0 {
				return i + len(closer), true
			}
			if !ok { // The best there is, should the braces never balance.
				end, ok = i+len(closer), true
			}
		}
		switch source[i] {
		case '\\':
			i++
		case '{':
			depth++
		case '}':
			depth--
		}
	}
	return end, ok
}

// codeMask reports for each byte of source whether Markdown reads it as code.
func codeMask(source string) []bool {
	mask := make([]bool, len(source))
	mark := func(segment text.Segment) {
		for i := segment.Start; i < segment.Stop; i++ {
			mask[i] = true
		}
	}
	root := converter.Parser().Parse(text.NewReader([]byte(source)))
	_ = ast.Walk(root, func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		switch node := node.(type) {
		case *ast.CodeBlock, *ast.FencedCodeBlock:
			for i := range node.Lines().Len() {
				mark(node.Lines().At(i))
			}
		case *ast.Text:
			if node.Parent().Kind() == ast.KindCodeSpan {
				mark(node.Segment)
			}
		}
		return ast.WalkContinue, nil
	})
	return mask
}
