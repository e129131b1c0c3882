package display

import (
	"image"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"metrolab/kernel/lab"
	"metrolab/metro"
	"metrolab/metro/fig"
)

type wrapper struct{ inner any }

func (w wrapper) Display() any { return w.inner }

func TestEachKindOfValueHasItsForm(t *testing.T) {
	for _, c := range []struct {
		value      any
		mime, want string
	}{
		{42, "text/plain", "42"},
		{(*fig.Figure)(nil), "text/plain", "nil"},
		{lab.LaTeX(" x^2 "), "text/latex", "$$x^2$$"},
		{wrapper{wrapper{lab.Markdown("*a*")}}, "text/markdown", "*a*"},
		{metro.Table{Rows: [][]string{{"<b>", "$1"}}}, "text/html", "<th>&lt;b&gt;</th><td><span>$</span>1</td>"},
		{mat.NewDense(100, 100, nil), "text/html", "<th>5</th><th>…</th><th>94</th>"},
		{*mat.NewVecDense(2, []float64{1, 2}), "text/plain", "2 × 1 matrix"},
		{image.NewGray(image.Rect(0, 0, 3, 2)), "text/plain", "Image of 3 × 2 pixels"},
		{fig.Line(nil, []float64{1, 2}), "image/png", "iVBORw0KGgo"}, // PNG's signature, in base 64
	} {
		shown := Value(c.value)
		if got, _ := shown.Text(c.mime); !strings.Contains(got, c.want) {
			t.Errorf("%T has the %s %.200q, which lacks %q", c.value, c.mime, got, c.want)
		}
		if _, ok := shown.Text("text/plain"); !ok {
			t.Errorf("%T has no plain text", c.value)
		}
	}
}
