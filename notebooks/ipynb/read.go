package ipynb

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadFile reads the notebook at path.
func ReadFile(path string) (*Notebook, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	nb, err := Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return nb, nil
}

// Parse reads a notebook in nbformat 4. The text is UTF-8, unless a byte order
// mark says otherwise. An error names the cause and, if it can, the place.
//
// Cell ids are mended as Jupyter mends them: in a notebook that has or needs
// ids, a cell whose id is missing, malformed or taken gets a new one.
func Parse(data []byte) (*Notebook, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil || !utf8.Valid(data) && !endsEarly(data) {
		return nil, errors.New("the file is not UTF-8 text: save it again as UTF-8")
	}
	var top Object
	if err := json.Unmarshal(data, &top); err != nil {
		return nil, diagnose(data, err)
	}

	f := fields{rest: top}
	nb := &Notebook{unknown: top}
	var major int
	var cells []json.RawMessage
	if !take(&f, "nbformat", "a whole number", &major) && f.err == nil {
		return nil, errNotNotebook
	}
	if f.err == nil && major != 4 {
		return nil, fmt.Errorf(`the file is in nbformat %d, and only 4 is read: convert it with "jupyter nbconvert --to notebook --nbformat 4"`, major)
	}
	take(&f, "nbformat_minor", "a whole number", &nb.Minor)
	take(&f, "metadata", "an object", &nb.Metadata)
	need(&f, "cells", "a list", &cells)
	if f.err != nil {
		return nil, f.err
	}
	for i, raw := range cells {
		cell, err := parseCell(raw, nb.Minor)
		if err != nil {
			return nil, fmt.Errorf("cell %d: %w", i+1, err)
		}
		nb.Cells = append(nb.Cells, cell)
	}
	nb.mendIDs()
	return nb, nil
}

// lastKnownMinor is the newest revision of nbformat 4 that is known here. A
// later one may have further types of cell.
const lastKnownMinor = 5

func parseCell(raw json.RawMessage, minor int) (*Cell, error) {
	f := fieldsOf(raw)
	cell := &Cell{unknown: f.rest}
	need(&f, "cell_type", "a string", &cell.Type)
	take(&f, "id", "a string", &cell.ID)
	take(&f, "metadata", "an object", &cell.Metadata)
	var outputs []json.RawMessage
	switch cell.Type {
	case Code:
		need(&f, "source", textShape, (*multiline)(&cell.Source))
		take(&f, "execution_count", "a whole number or null", &cell.ExecutionCount)
		take(&f, "outputs", "a list", &outputs)
	case Markdown, Raw:
		need(&f, "source", textShape, (*multiline)(&cell.Source))
		take(&f, "attachments", "an object of objects", &cell.Attachments)
	default:
		if f.err == nil && minor <= lastKnownMinor {
			return nil, fmt.Errorf(`"cell_type" is %q, but must be "code", "markdown" or "raw"`, cell.Type)
		}
	}
	for i, raw := range outputs {
		output, err := parseOutput(raw)
		if err != nil {
			return nil, fmt.Errorf("output %d: %w", i+1, err)
		}
		cell.Outputs = append(cell.Outputs, output)
	}
	return cell, f.err
}

// UnmarshalJSON reads an output as a file holds it.
func (o *Output) UnmarshalJSON(data []byte) error {
	parsed, err := parseOutput(data)
	*o = *parsed
	return err
}

func parseOutput(raw json.RawMessage) (*Output, error) {
	f := fieldsOf(raw)
	out := &Output{unknown: f.rest}
	need(&f, "output_type", "a string", &out.Type)
	switch out.Type {
	case Stream:
		take(&f, "name", "a string", &out.Name)
		take(&f, "text", textShape, (*multiline)(&out.Text))
	case ExecuteResult:
		take(&f, "execution_count", "a whole number or null", &out.ExecutionCount)
		fallthrough
	case DisplayData:
		take(&f, "data", "an object", &out.Data)
		take(&f, "metadata", "an object", &out.Metadata)
	case Error:
		take(&f, "ename", "a string", &out.ErrorName)
		take(&f, "evalue", "a string", &out.ErrorValue)
		take(&f, "traceback", "a list of strings", &out.Traceback)
	}
	return out, f.err
}

const textShape = "a string or a list of strings"

// fields is a JSON object that is being taken apart. What has not been taken
// stays in rest, and the first error in err.
type fields struct {
	rest Object
	err  error
}

func fieldsOf(raw json.RawMessage) fields {
	var f fields
	if json.Unmarshal(raw, &f.rest) != nil {
		f.err = fmt.Errorf("%s is not an object", excerpt(raw))
	}
	return f
}

// take moves the field key, which must have the shape described, into dst. It
// reports whether the field was there and not null.
func take[T any](f *fields, key, shape string, dst *T) bool {
	raw, ok := f.rest[key]
	if !ok || f.err != nil {
		return false
	}
	delete(f.rest, key)
	if json.Unmarshal(raw, dst) != nil {
		f.err = fmt.Errorf("%q is %s, but must be %s", key, excerpt(raw), shape)
	}
	return f.err == nil && string(raw) != "null"
}

// need is take for a field that must be there.
func need[T any](f *fields, key, shape string, dst *T) {
	if !take(f, key, shape, dst) && f.err == nil {
		f.err = fmt.Errorf("%q is missing: it must be %s", key, shape)
	}
}

func excerpt(raw json.RawMessage) string {
	const limit = 40
	text := []rune(string(bytes.Join(bytes.Fields(raw), []byte(" "))))
	if len(text) > limit {
		return string(text[:limit]) + "..."
	}
	return string(text)
}

var (
	errNotNotebook = errors.New(`the file is not a Jupyter notebook: that is a JSON object with "nbformat" and "cells"`)

	// No line of valid JSON can begin like this.
	mergeMarker = regexp.MustCompile(`(?m)^(<{7}|={7}|>{7}|\|{7})`)
)

// diagnose explains why data did not parse as a JSON object.
func diagnose(data []byte, err error) error {
	lineAt := func(offset int) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }
	content := bytes.TrimSpace(data)
	if len(content) == 0 {
		return errors.New("the file is empty")
	}
	if at := mergeMarker.FindIndex(data); at != nil {
		return fmt.Errorf("line %d has the merge marker %s: resolve the conflict first", lineAt(at[0]), data[at[0]:at[1]])
	}
	var syntax *json.SyntaxError
	switch {
	case content[0] != '{' || !errors.As(err, &syntax):
		return errNotNotebook
	case endsEarly(content):
		return fmt.Errorf("the file is truncated: it stops at line %d, before the notebook ends; restore it or copy it again",
			lineAt(len(bytes.TrimRight(data, " \t\r\n"))))
	}
	return fmt.Errorf("line %d is not valid JSON: %w", lineAt(max(0, int(syntax.Offset)-1)), err)
}

// endsEarly reports whether data is a proper beginning of a JSON value. The cut
// may fall inside a character.
func endsEarly(data []byte) bool {
	var value json.RawMessage
	return errors.Is(json.NewDecoder(bytes.NewReader(data)).Decode(&value), io.ErrUnexpectedEOF)
}
