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
)

var (
	//go:embed page.html
	layoutText string
	layout     = template.Must(template.New("page").Parse(layoutText))

	//go:embed page.css
	style string
)

// Options says where a notebook came from.
type Options struct {
	// Name is the page's title if the notebook has no top-level heading.
	Name string
	// Dir is the folder against which the paths of pictures in Markdown are
	// resolved, so that they can be embedded.
	Dir string
}

type document struct {
	Title string
	Style template.CSS
	Cells []section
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
	doc := document{Style: template.CSS(style)}
	for i, cell := range nb.Cells {
		s, err := renderCell(cell, opts.Dir)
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

func renderCell(cell *ipynb.Cell, dir string) (section, error) {
	s := section{Type: cell.Type, Count: cell.ExecutionCount}
	source := strings.ReplaceAll(cell.Source, "\r\n", "\n")
	switch {
	case strings.TrimSpace(source) == "":
	case cell.Type == ipynb.Markdown:
		body, err := markdown(source)
		if err != nil {
			return s, err
		}
		s.Body = template.HTML(embedPictures(body, cell.Attachments, dir))
	case cell.Type == ipynb.Code:
		s.Body = template.HTML(highlight(strings.TrimRight(source, "\n")))
	default:
		s.Body = template.HTML(preformatted("raw", source))
	}
	for _, output := range cell.Outputs {
		body, err := renderOutput(output)
		if err != nil {
			return s, err
		}
		if body != "" {
			s.Outputs = append(s.Outputs, template.HTML(body))
		}
	}
	return s, nil
}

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
