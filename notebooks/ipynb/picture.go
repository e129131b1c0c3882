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

// A Picture is the image that an output holds.
type Picture struct {
	URI         string
	Description string // the output's plain text
	// The size is in CSS pixels, or zero if the image's own is meant.
	Width, Height float64
}

// Picture returns the output's picture, and whether it has one.
func (o *Output) Picture() (Picture, bool) {
	uri, mime := o.Data.PictureURI()
	if uri == "" {
		return Picture{}, false
	}
	picture := Picture{URI: uri, Description: o.PlainText()}
	var size struct{ Width, Height float64 }
	if json.Unmarshal(o.Metadata[mime], &size) == nil && size.Width > 0 && size.Height > 0 {
		picture.Width, picture.Height = size.Width, size.Height
	}
	return picture, true
}

// ImageElement returns the output's picture as an img element, or "" if it has none.
func (o *Output) ImageElement() string {
	p, ok := o.Picture()
	if !ok {
		return ""
	}
	var size string
	if p.Width > 0 {
		size = fmt.Sprintf(` width="%.0f" height="%.0f"`, p.Width, p.Height)
	}
	return fmt.Sprintf(`<img alt="%s"%s src="%s">`, html.EscapeString(p.Description), size, html.EscapeString(p.URI))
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
