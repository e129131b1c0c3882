package page

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"metrolab/notebooks/ipynb"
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

// outputPicture returns an img element for the output, if it has a picture. The
// output's plain text becomes the description.
func outputPicture(output *ipynb.Output) (string, bool) {
	uri, mime := bundleURI(output.Data)
	if uri == "" {
		return "", false
	}
	var attributes string
	var size struct{ Width, Height float64 }
	if json.Unmarshal(output.Metadata[mime], &size) == nil && size.Width > 0 && size.Height > 0 {
		attributes = fmt.Sprintf(` width="%.0f" height="%.0f"`, size.Width, size.Height)
	}
	return fmt.Sprintf(`<img alt="%s"%s src="%s">`, html.EscapeString(output.PlainText()), attributes, html.EscapeString(uri)), true
}

// bundleURI returns the bundle's picture as a data URI, or empty strings.
func bundleURI(bundle ipynb.Bundle) (uri, mime string) {
	for _, format := range pictureFormats {
		text, ok := bundle.Text(format.mime)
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

var pictureSource = regexp.MustCompile(`(?i)(<img\b[^>]*?\ssrc=)("[^"]*"|'[^']*')`)

// embedPictures replaces, in the HTML of a Markdown cell, the addresses of
// attachments and of picture files by their content. Other addresses stay, and
// the page shows the picture's description.
func embedPictures(body string, attachments map[string]ipynb.Bundle, dir string) string {
	return pictureSource.ReplaceAllStringFunc(body, func(tag string) string {
		match := pictureSource.FindStringSubmatch(tag)
		address := html.UnescapeString(match[2][1 : len(match[2])-1])
		if unescaped, err := url.PathUnescape(address); err == nil {
			address = unescaped
		}
		var uri string
		if name, ok := strings.CutPrefix(address, "attachment:"); ok {
			uri, _ = bundleURI(attachments[name])
		} else {
			uri = fileURI(filepath.Join(dir, filepath.FromSlash(address)))
		}
		if uri == "" {
			return tag
		}
		return match[1] + `"` + html.EscapeString(uri) + `"`
	})
}

// fileURI returns the picture at path as a data URI, or "" if there is none.
func fileURI(path string) string {
	for _, format := range pictureFormats {
		if slices.Contains(format.extensions, strings.ToLower(filepath.Ext(path))) {
			if content, err := os.ReadFile(path); err == nil {
				return dataURI(format.mime, content)
			}
		}
	}
	return ""
}
