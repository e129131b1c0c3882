package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"testing"

	"metrolab/notebooks"
	"metrolab/notebooks/ipynb"
)

func TestTutorialCellsCanBeRunTwice(t *testing.T) {
	slow(t)
	for _, tut := range tutorials(t) {
		t.Run(tut.name, func(t *testing.T) {
			nb := parse(t, tut.cleared)
			var doubled []*ipynb.Cell
			for _, cell := range nb.Cells {
				if cell.Type == ipynb.Code {
					again := *cell
					again.ID += "-again"
					doubled = append(doubled, cell, &again)
				}
			}
			nb.Cells = doubled

			u := newUser(t)
			path := u.write(tut.name, nb.Encode())
			u.run(binary(t), "run", path, "-o", path)
			cells, shown := parse(t, u.read(path)).Cells, false
			for i := 0; i < len(cells); i += 2 {
				first, second := results(cells[i]), results(cells[i+1])
				if first != second {
					t.Errorf("the cell\n%s\ngave\n%s\nand then\n%s", cells[i].Source, first, second)
				}
				shown = shown || first != ""
			}
			if !shown {
				t.Error("no cell gave a result")
			}
		})
	}
}

// results gives a cell's text, and the checksums of its pictures.
func results(cell *ipynb.Cell) string {
	var all strings.Builder
	for _, output := range cell.Outputs {
		all.WriteString(output.Text)
		if text, ok := output.Data.Text("text/plain"); ok {
			fmt.Fprintln(&all, text)
		}
		for _, mime := range []string{"image/png", "image/gif"} {
			if picture, ok := output.Data.Text(mime); ok {
				fmt.Fprintf(&all, "%s %x\n", mime, sha256.Sum256([]byte(picture)))
			}
		}
	}
	return all.String()
}

// tutorialLink matches a Markdown link with no scheme, and captures its file.
var tutorialLink = regexp.MustCompile(`\]\(([^):#]+)(?:#[^)]*)?\)`)

func TestTutorialsLinkToEachOther(t *testing.T) {
	course := tutorials(t)
	links := map[[2]string]bool{}
	for _, tut := range course {
		for _, cell := range parse(t, tut.cleared).Cells {
			if cell.Type != ipynb.Markdown {
				continue
			}
			for _, match := range tutorialLink.FindAllStringSubmatch(cell.Source, -1) {
				links[[2]string{tut.name, match[1]}] = true
				if _, err := fs.Stat(notebooks.Tutorials, match[1]); err != nil {
					t.Errorf("%s links to %s, which is no tutorial", tut.name, match[1])
				}
			}
		}
	}
	for i, tut := range course[1:] {
		for _, from := range []string{course[0].name, course[i].name} {
			if !links[[2]string{from, tut.name}] {
				t.Errorf("%s does not link to %s", from, tut.name)
			}
		}
	}
}
