package page

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html/template"
	"slices"

	"metrolab/notebooks/ipynb"
	"metrolab/notebooks/web"
)

// A script is what makes a page's controls move.
type script struct {
	Code template.JS
	Hash string
	// Token starts the ids by which the code finds its data and its panels. It is a checksum of
	// the notebook, so no markup in that can hold it.
	Token  string
	Albums []albumData

	outputs []*ipynb.Output // that the albums are for
}

// newScript returns nil if no panel has a frame to move to.
func newScript(nb *ipynb.Notebook, albums map[*ipynb.Output]*Album) *script {
	s := &script{Code: template.JS(web.Page)}
	for _, cell := range nb.Cells {
		for _, output := range cell.Outputs {
			if album := albums[output]; album != nil && album.Len() > 1 {
				s.outputs, s.Albums = append(s.outputs, output), append(s.Albums, album.data)
			}
		}
	}
	if s.Albums == nil {
		return nil
	}
	hash := sha256.Sum256([]byte(web.Page))
	s.Hash, s.Token = base64.StdEncoding.EncodeToString(hash[:]), fmt.Sprintf("%.16x", sha256.Sum256(nb.Encode()))
	return s
}

// mount marks an output's markup as the place of its panel, if it has an album. Without scripts the markup stays.
func (s *script) mount(output *ipynb.Output, body string) string {
	if s == nil || !slices.Contains(s.outputs, output) {
		return body
	}
	return fmt.Sprintf(`<div id="%s-%d">%s</div>`, s.Token, slices.Index(s.outputs, output), body)
}
