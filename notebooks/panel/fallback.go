package panel

import (
	"cmp"
	"html"
	"strings"

	"metrolab/notebooks/ipynb"
)

// Hint is the text of the output that holds a panel's standard widgets, where the front end may not know frames.
const Hint = "Run this cell in JupyterLab to move its controls."

// IsHint reports whether an output is that one, with or without its widgets.
func IsHint(out *ipynb.Output) bool { return out.Type == ipynb.DisplayData && out.PlainText() == Hint }

// Parts returns the ordinary outputs that the frame stands for: its caption, its value and its notes.
func (f Frame) Parts() []*ipynb.Output {
	var parts []*ipynb.Output
	if f.Value == nil { // No call has completed, so the values are those of the notes.
		f.Caption = Caption(f.Controls)
	}
	if f.Caption != "" {
		parts = append(parts, &ipynb.Output{Type: ipynb.Stream, Name: "stdout", Text: "Controls: " + f.Caption})
	}
	if f.Value != nil {
		parts = append(parts, f.Value)
	}
	return append(parts, f.Notes...)
}

// PartsOf returns the parts of the frame that an output holds. If it holds none that can be read, it is its own only part.
func PartsOf(out *ipynb.Output) []*ipynb.Output {
	if f, _ := Read(out); f != nil {
		return f.Parts()
	}
	return []*ipynb.Output{out}
}

// fallback returns the forms for a front end that knows no frames. It shows only one form, and would show a picture
// without its values, so the parts are joined as HTML. If one of them is Markdown they are joined as that, which may hold HTML.
func (f Frame) fallback() ipynb.Bundle {
	var plain, rich []string
	mime := ""
	for _, part := range f.Parts() {
		text := strings.TrimRight(part.PlainText(), "\n")
		markup, isHTML := part.Data.Text("text/html")
		markdown, isMarkdown := part.Data.Text("text/markdown")
		switch picture := part.ImageElement(); {
		case isHTML || picture != "":
			markup, mime = "<div>"+cmp.Or(markup, picture)+"</div>", cmp.Or(mime, "text/html")
		case isMarkdown:
			markup, mime = markdown, "text/markdown"
		default:
			markup = "<pre>" + textEscaper.Replace(html.EscapeString(text)) + "</pre>"
		}
		plain, rich = append(plain, text), append(rich, markup)
	}
	forms := ipynb.Bundle{"text/plain": encode(strings.Join(plain, "\n"))}
	if mime != "" {
		forms[mime] = encode(strings.Join(rich, "\n\n"))
	}
	return forms
}

// JupyterLab looks for mathematics in Markdown before it parses it, even inside a pre element.
var textEscaper = strings.NewReplacer("$", "&#36;", `\`, "&#92;")
