package jupyter

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
)

// A Bundle is one value in several forms. Both maps go from a MIME type to
// JSON, as in a notebook file. The zero Bundle is empty.
type Bundle struct {
	Data     map[string]json.RawMessage `json:"data"`
	Metadata map[string]json.RawMessage `json:"metadata"`
}

// Text returns a bundle of plain text, to which richer forms can be added.
func Text(plain string) Bundle { return Bundle{}.WithText("text/plain", plain) }

// WithText returns a copy of b with a textual form, such as text/html.
func (b Bundle) WithText(mime, text string) Bundle { return b.WithJSON(mime, Encode(text)) }

// WithJSON returns a copy of b with a form that is itself JSON.
func (b Bundle) WithJSON(mime string, value json.RawMessage) Bundle {
	b.Data = with(b.Data, mime, value)
	return b
}

// WithImage returns a copy of b with a binary form, such as image/png, to be
// shown at the given size in CSS pixels. A zero size leaves that to the image.
func (b Bundle) WithImage(mime string, image []byte, width, height int) Bundle {
	if width > 0 && height > 0 {
		b.Metadata = with(b.Metadata, mime, fmt.Appendf(nil, `{"height":%d,"width":%d}`, height, width))
	}
	return b.WithJSON(mime, Encode(image))
}

// WithMetadata returns a copy of b with one more entry of metadata.
func (b Bundle) WithMetadata(key string, value json.RawMessage) Bundle {
	b.Metadata = with(b.Metadata, key, value)
	return b
}

// Empty reports whether b has no form at all.
func (b Bundle) Empty() bool { return len(b.Data) == 0 }

// Text returns the form of the given type, if b has it as a string.
// Images are in base 64.
func (b Bundle) Text(mime string) (text string, ok bool) {
	err := json.Unmarshal(b.Data[mime], &text)
	return text, err == nil
}

// wire returns b as front ends require it, with neither map null.
func (b Bundle) wire() Bundle {
	if b.Data == nil {
		b.Data = map[string]json.RawMessage{}
	}
	if b.Metadata == nil {
		b.Metadata = map[string]json.RawMessage{}
	}
	return b
}

// size returns the number of bytes in b's forms.
func (b Bundle) size() (n int) {
	for _, value := range b.Data {
		n += len(value)
	}
	return n
}

// check reports a form that is not valid JSON.
func (b Bundle) check() error {
	for _, forms := range []map[string]json.RawMessage{b.Data, b.Metadata} {
		for mime, value := range forms {
			if !json.Valid(value) {
				return fmt.Errorf("cannot display %s: %.40q is not valid JSON", mime, value)
			}
		}
	}
	return nil
}

func with(m map[string]json.RawMessage, key string, value json.RawMessage) map[string]json.RawMessage {
	c := make(map[string]json.RawMessage, len(m)+1)
	maps.Copy(c, m)
	c[key] = value
	return c
}

// Encode marshals a value whose embedded JSON, if any, is known to be valid.
// Bytes that are not UTF-8 become U+FFFD.
func Encode[T any](v T) json.RawMessage {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		panic("jupyter: " + err.Error())
	}
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n"))
}
