package ipynb

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"strconv"
	"strings"
)

// Encode returns the notebook's file, ending in a newline.
func (nb *Notebook) Encode() []byte {
	top := copyOf(nb.unknown)
	put(top, "nbformat", 4)
	put(top, "nbformat_minor", nb.Minor)
	put(top, "metadata", copyOf(nb.Metadata))
	cells := make([]Object, len(nb.Cells))
	for i, cell := range nb.Cells {
		cells[i] = cell.object()
	}
	put(top, "cells", cells)
	return layOut(marshal(top))
}

func (c *Cell) object() Object {
	o := copyOf(c.unknown)
	put(o, "cell_type", c.Type)
	put(o, "metadata", copyOf(c.Metadata))
	if c.ID != "" {
		put(o, "id", c.ID)
	}
	switch c.Type {
	case Code:
		outputs := make([]Object, len(c.Outputs))
		for i, output := range c.Outputs {
			outputs[i] = output.object()
		}
		put(o, "source", splitLines(c.Source))
		put(o, "execution_count", countOrNull(c.ExecutionCount))
		put(o, "outputs", outputs)
	case Markdown, Raw:
		put(o, "source", splitLines(c.Source))
		if c.Attachments != nil {
			attachments := Object{}
			for name, bundle := range c.Attachments {
				put(attachments, name, bundle.object())
			}
			put(o, "attachments", attachments)
		}
	}
	return o
}

// MarshalJSON returns the output as a file holds it.
func (out *Output) MarshalJSON() ([]byte, error) { return json.Marshal(out.object()) }

func (out *Output) object() Object {
	o := copyOf(out.unknown)
	put(o, "output_type", out.Type)
	switch out.Type {
	case Stream:
		put(o, "name", out.Name)
		put(o, "text", splitLines(out.Text))
	case ExecuteResult:
		put(o, "execution_count", countOrNull(out.ExecutionCount))
		fallthrough
	case DisplayData:
		put(o, "data", out.Data.object())
		put(o, "metadata", copyOf(out.Metadata))
	case Error:
		put(o, "ename", out.ErrorName)
		put(o, "evalue", out.ErrorValue)
		put(o, "traceback", append([]string{}, out.Traceback...))
	}
	return o
}

// object splits readable formats into lines, joins other text, and leaves JSON
// formats as they are.
func (b Bundle) object() Object {
	o := copyOf(Object(b))
	for mime := range b {
		isJSON := mime == "application/json" || strings.HasPrefix(mime, "application/") && strings.HasSuffix(mime, "+json")
		text, ok := b.Text(mime)
		switch {
		case isJSON || !ok:
		case strings.HasPrefix(mime, "text/") || mime == "image/svg+xml" || mime == "application/javascript":
			put(o, mime, splitLines(text))
		default:
			put(o, mime, text)
		}
	}
	return o
}

func countOrNull(count int) *int {
	if count == 0 {
		return nil
	}
	return &count
}

// copyOf returns a copy that is never nil, and so is never written as null.
func copyOf(o Object) Object {
	c := make(Object, len(o))
	maps.Copy(c, o)
	return c
}

func put[T any](o Object, key string, value T) {
	o[key] = marshal(value)
}

func marshal[T any](value T) json.RawMessage {
	data, err := json.Marshal(value)
	must(err)
	return data
}

// must holds unless a caller has put something other than JSON into an Object
// or a Bundle.
func must(err error) {
	if err != nil {
		panic(fmt.Errorf("ipynb: %w", err))
	}
}

// Go escapes these two characters and Python does not. The first pair keeps an
// escaped backslash from being read as the start of an escape.
var unescapeSeparators = strings.NewReplacer(`\\`, `\\`, `\u2028`, "\u2028", `\u2029`, "\u2029")

// layOut formats JSON as Python's json.dumps does for nbformat. Passing through
// maps sorts the keys at every depth. Numbers keep their digits.
func layOut(data json.RawMessage) []byte {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var tree any
	must(decoder.Decode(&tree))

	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	must(encoder.Encode(respell(tree)))
	return []byte(unescapeSeparators.Replace(text.String()))
}

// respell gives a small number that Go has written, as 1e-7 or 0.00001, the form that Python would: 1e-07 or 1e-05.
func respell(tree any) any {
	switch node := tree.(type) {
	case map[string]any:
		for key, child := range node {
			node[key] = respell(child)
		}
	case []any:
		for i, child := range node {
			node[i] = respell(child)
		}
	case json.Number:
		x, _ := node.Float64()
		if ours, _ := json.Marshal(x); x != 0 && math.Abs(x) < 1e-4 && string(ours) == string(node) {
			return json.Number(strconv.FormatFloat(x, 'e', -1, 64))
		}
	}
	return tree
}
