package ipynb

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const svg = "image/svg+xml"

type pictureFormat struct {
	mime       string
	extensions []string
}

// pictureFormats lists what browsers show, in order of preference.
var pictureFormats = []pictureFormat{
	{"image/png", []string{".png"}},
	{svg, []string{".svg"}},
	{"image/jpeg", []string{".jpg", ".jpeg"}},
	{"image/gif", []string{".gif"}},
	{"image/webp", []string{".webp"}},
}

// ImageElement returns the output's picture as an img element, or "" if it has none.
// The output's plain text becomes the description.
func (o *Output) ImageElement() string {
	uri, mime := o.Data.PictureURI()
	if uri == "" {
		return ""
	}
	var attributes string
	var size struct{ Width, Height float64 }
	if json.Unmarshal(o.Metadata[mime], &size) == nil && size.Width > 0 && size.Height > 0 {
		attributes = fmt.Sprintf(` width="%.0f" height="%.0f"`, size.Width, size.Height)
	}
	return fmt.Sprintf(`<img alt="%s"%s src="%s">`, html.EscapeString(o.PlainText()), attributes, html.EscapeString(uri))
}

// PictureURI returns the bundle's picture as a data URI, or empty strings.
func (b Bundle) PictureURI() (uri, mime string) {
	for _, format := range pictureFormats {
		text, ok := b.Text(format.mime)
		if !ok {
			continue
		}
		// SVG is stored as text in an output, but JupyterLab attaches it in base64.
		if format.mime == svg && strings.Contains(text, "<") {
			return dataURI(svg, []byte(text)), svg
		}
		return "data:" + format.mime + ";base64," + strings.Join(strings.Fields(text), ""), format.mime
	}
	return "", ""
}

func dataURI(mime string, content []byte) string {
	return "data:" + mime + ";base64," + base64.StdEncoding.EncodeToString(content)
}

// FileURI returns the picture at path as a data URI, or "" if there is none.
func FileURI(path string) string {
	for _, format := range pictureFormats {
		if slices.Contains(format.extensions, strings.ToLower(filepath.Ext(path))) {
			if content, err := os.ReadFile(path); err == nil {
				return dataURI(format.mime, content)
			}
		}
	}
	return ""
}
