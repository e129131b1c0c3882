package page

import (
	"bytes"
	_ "embed"
	"fmt"
	"html"
	"html/template"
	"regexp"
	"strings"

	"metrolab/notebooks/ipynb"
	"metrolab/notebooks/panel"
)

var (
	//go:embed page.html
	layoutText string
	layout     = template.Must(template.New("page").Parse(layoutText))

	//go:embed page.css
	style string
)

// Options says where a notebook came from, and what has been drawn for its controls.
type Options struct {
	// Name is the page's title if the notebook has no top-level heading.
	Name string
	// Dir is the folder against which the paths of pictures in Markdown are
	// resolved, so that they can be embedded.
	Dir string
	// Albums holds frames for the notebook's panels. One that has none shows its saved frame, without controls.
	Albums map[*ipynb.Output]*Album
}

type document struct {
	Title  string
	Style  template.CSS
	Cells  []section
	Script *script // nil if nothing moves
}

// A section is one cell, ready for the layout.
type section struct {
	Type    ipynb.CellType
	Count   int
	Body    template.HTML
	Outputs []template.HTML
}

// Render returns the page for nb. Equal notebooks give equal bytes.
func Render(nb *ipynb.Notebook, opts Options) ([]byte, error) {
	doc := document{Style: template.CSS(style), Script: newScript(nb, opts.Albums)}
	for i, cell := range nb.Cells {
		s, err := renderCell(cell, opts.Dir, doc.Script)
		if err != nil {
			return nil, fmt.Errorf("cell %d: %w", i+1, err)
		}
		if s.Body == "" && len(s.Outputs) == 0 {
			continue
		}
		if doc.Title == "" && s.Type == ipynb.Markdown {
			doc.Title = heading(string(s.Body))
		}
		doc.Cells = append(doc.Cells, s)
	}
	if doc.Title == "" {
		doc.Title = opts.Name
	}
	var page bytes.Buffer
	if err := layout.Execute(&page, doc); err != nil {
		return nil, err
	}
	return page.Bytes(), nil
}

func renderCell(cell *ipynb.Cell, dir string, script *script) (section, error) {
	s := section{Type: cell.Type, Count: cell.ExecutionCount}
	source := strings.ReplaceAll(cell.Source, "\r\n", "\n")
	switch {
	case strings.TrimSpace(source) == "":
	case cell.Type == ipynb.Markdown:
		body, err := markdown(source)
		if err != nil {
			return s, err
		}
		s.Body = template.HTML(embedPictures(disarm(body), cell.Attachments, dir))
	case cell.Type == ipynb.Code:
		s.Body = template.HTML(highlight(strings.TrimRight(source, "\n")))
	default:
		s.Body = template.HTML(preformatted("raw", source))
	}
	for _, output := range cell.Outputs {
		body, err := renderOutputs(panel.PartsOf(output))
		if err != nil {
			return s, err
		}
		if body != "" && !panel.IsHint(output) {
			s.Outputs = append(s.Outputs, template.HTML(script.mount(output, body)))
		}
	}
	return s, nil
}

func renderOutputs(outputs []*ipynb.Output) (string, error) {
	var bodies []string
	for _, output := range outputs {
		body, err := renderOutput(output)
		if err != nil {
			return "", err
		}
		if body != "" {
			bodies = append(bodies, disarm(body))
		}
	}
	if len(bodies) > 1 {
		return "<div>" + strings.Join(bodies, "</div><div>") + "</div>", nil
	}
	return strings.Join(bodies, ""), nil
}

// reachesOut matches the tags that can leave the page or look up a host in spite of its content security policy.
var reachesOut = regexp.MustCompile(`(?i)<(?:meta|link)\b`)

// disarm turns those into an element that is as empty, and does nothing.
func disarm(markup string) string { return reachesOut.ReplaceAllString(markup, "<wbr") }

func renderOutput(output *ipynb.Output) (string, error) {
	class := "text"
	switch {
	case output.Type == ipynb.Error:
		class = "error"
	case output.Type == ipynb.Stream && output.Name == "stderr":
		class = "stderr"
	}
	if text, ok := output.Data.Text("text/html"); ok {
		return text, nil
	}
	if picture := output.ImageElement(); picture != "" {
		return picture, nil
	}
	if text, ok := output.Data.Text("text/markdown"); ok {
		return markdown(text)
	}
	return preformatted(class, output.PlainText()), nil
}

func preformatted(class, text string) string {
	if text == "" {
		return ""
	}
	// A browser drops the first newline of a pre element, so it is given one.
	return fmt.Sprintf("<pre class=%q>\n%s</pre>", class, html.EscapeString(text))
}

var (
	topHeading = regexp.MustCompile(`(?s)<h1[^>]*>(.*?)</h1>`)
	annotation = regexp.MustCompile(`(?s)<annotation.*?</annotation>`)
	anyTag     = regexp.MustCompile(`<[^>]*>`)
)

// heading returns the text of the first top-level heading in body, if any.
func heading(body string) string {
	match := topHeading.FindStringSubmatch(body)
	if match == nil {
		return ""
	}
	return html.UnescapeString(anyTag.ReplaceAllString(annotation.ReplaceAllString(match[1], ""), ""))
}
