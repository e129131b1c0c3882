package page

import (
	"html"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"

	"metrolab/notebooks/ipynb"
)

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
			uri, _ = attachments[name].PictureURI()
		} else {
			uri = ipynb.FileURI(filepath.Join(dir, filepath.FromSlash(address)))
		}
		if uri == "" {
			return tag
		}
		return match[1] + `"` + html.EscapeString(uri) + `"`
	})
}
