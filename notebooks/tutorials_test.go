package notebooks

import (
	"io/fs"
	"regexp"
	"testing"

	"metrolab/notebooks/ipynb"
	"metrolab/notebooks/page"
)

func TestEveryFormulaIsTypeset(t *testing.T) {
	names, err := fs.Glob(Tutorials, "*.ipynb")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		nb, err := ipynb.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		html, err := page.Render(nb, page.Options{})
		if err != nil {
			t.Fatal(err)
		}
		for _, failure := range regexp.MustCompile(`Not typeset: [^<]*`).FindAll(html, -1) {
			t.Errorf("%s: %s", name, failure)
		}
	}
}
