package ipynb

import (
	"cmp"
	"encoding/json"
	"strings"
)

// An Object is a JSON object whose values are kept as they were written.
type Object map[string]json.RawMessage

// A Notebook is a document of cells.
type Notebook struct {
	Minor    int // the 5 of nbformat 4.5
	Metadata Object
	Cells    []*Cell

	unknown Object
}

// A CellType says how a cell's source is to be read.
type CellType string

// The cell types of nbformat 4.
const (
	Code     CellType = "code"
	Markdown CellType = "markdown"
	Raw      CellType = "raw"
)

// A Cell is one piece of code or prose.
type Cell struct {
	Type        CellType
	ID          string // empty before nbformat 4.5
	Source      string
	Metadata    Object
	Attachments map[string]Bundle // by file name; not in code cells

	// Only in code cells.
	ExecutionCount int // 0 if the cell has not been run
	Outputs        []*Output

	unknown Object
}

// An OutputType says which fields of an [Output] apply.
type OutputType string

// The output types of nbformat 4.
const (
	Stream        OutputType = "stream"
	DisplayData   OutputType = "display_data"
	ExecuteResult OutputType = "execute_result"
	Error         OutputType = "error"
)

// An Output is one thing that a code cell printed, displayed or failed with.
type Output struct {
	Type OutputType

	// Only in a Stream.
	Name string // "stdout" or "stderr"
	Text string

	// Only in DisplayData and an ExecuteResult.
	Data     Bundle
	Metadata Object

	// Paged marks DisplayData that the kernel sent to the pager. JupyterLab stores
	// that as an output and nbclient does not. A file does not hold the mark.
	Paged bool

	// Only in an ExecuteResult.
	ExecutionCount int

	// Only in an Error.
	ErrorName  string
	ErrorValue string
	Traceback  []string

	unknown Object
}

// A Bundle holds the representations of one value, by MIME type.
type Bundle map[string]json.RawMessage

// Text returns the representation with the given MIME type, if there is one and
// it is text. Binary formats such as image/png are text in base64.
func (b Bundle) Text(mime string) (string, bool) {
	var text multiline
	if raw, ok := b[mime]; !ok || text.UnmarshalJSON(raw) != nil {
		return "", false
	}
	return string(text), true
}

// A Kernelspec names the kernel that a notebook is meant for.
type Kernelspec struct {
	Name        string `json:"name"`
	DisplayName string `json:"display_name"`
	Language    string `json:"language"`
}

// Kernelspec returns the kernel that the notebook asks for, with empty fields
// for whatever it does not say. Editors that leave the language out of the
// kernelspec record it under language_info, and it is then taken from there.
func (nb *Notebook) Kernelspec() Kernelspec {
	var spec Kernelspec
	var info struct{ Name string }
	// Metadata that is missing or has another shape says nothing.
	_ = json.Unmarshal(nb.Metadata["kernelspec"], &spec)
	_ = json.Unmarshal(nb.Metadata["language_info"], &info)
	spec.Language = cmp.Or(spec.Language, info.Name)
	return spec
}

// SetKernelspec records the kernel that the notebook is meant for.
func (nb *Notebook) SetKernelspec(spec Kernelspec) {
	nb.amend("kernelspec", func(fields Object) {
		put(fields, "name", spec.Name)
		put(fields, "display_name", spec.DisplayName)
		put(fields, "language", spec.Language)
	})
}

// PlainText returns what a terminal would be left showing of the output, less
// colours. It is empty for a value that has no text/plain form.
func (o *Output) PlainText() string { return settle(o.rawText()) }

// ColouredText is [Output.PlainText] with the escape sequences left in.
func (o *Output) ColouredText() string { return overstrike(o.rawText()) }

func (o *Output) rawText() string {
	switch {
	case o.Type == Stream:
		return o.Text
	case o.Type == Error && len(o.Traceback) == 0:
		return o.ErrorName + ": " + o.ErrorValue
	case o.Type == Error:
		return strings.Join(o.Traceback, "\n")
	}
	text, _ := o.Data.Text("text/plain")
	return text
}
