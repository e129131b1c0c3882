package kernel

import (
	"context"
	"io"
	"strings"
	"testing"

	"metrolab/kernel/jupyter"
)

// dialKernel serves a fresh kernel and returns a client of it.
func dialKernel(t *testing.T) *jupyter.Client {
	t.Helper()
	conn, err := jupyter.NewConnection(jupyter.TCP, "")
	if err != nil {
		t.Fatal(err)
	}
	served := make(chan error)
	go func() { served <- jupyter.Serve(t.Context(), conn, newLanguage()) }()
	t.Cleanup(func() {
		if err := <-served; err != nil {
			t.Error(err)
		}
	})
	client, err := jupyter.Dial(t.Context(), conn)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { client.Close() })
	return client
}

// converse runs a cell and returns its text, value and error as one. It
// interrupts the cell once that has printed "go", or a goroutine's panic has been reported.
func converse(t *testing.T, client *jupyter.Client, request jupyter.Request) string {
	t.Helper()
	var text strings.Builder
	interrupted := false
	_, err := client.Execute(t.Context(), request, func(e jupyter.Event) {
		value, _ := e.Bundle.Text("text/plain")
		if text.WriteString(e.Text + value); e.Error != nil {
			text.WriteString(strings.Join(e.Error.Traceback, "\n"))
		}
		if (strings.HasPrefix(e.Text, "go\n") || strings.Contains(e.Text, "(in a goroutine)")) && !interrupted {
			interrupted = true
			go func() { _ = client.Interrupt(t.Context()) }() // If it fails, the cell never ends.
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestSurvivalThroughTheProtocol(t *testing.T) {
	client := dialKernel(t)
	answer := func(context.Context, string, bool) (string, error) { return "41", nil }
	ended := func(context.Context, string, bool) (string, error) { return "", io.EOF }
	for _, c := range []struct {
		request jupyter.Request
		want    string
	}{
		{jupyter.Request{Code: "var n int\nfmt.Scan(&n)\nnext := func() int { return n + 1 }\nnext()", Input: answer}, "42"},
		{jupyter.Request{Code: "fmt.Scan(&n)", Input: ended}, "EOF"},
		{jupyter.Request{Code: "fmt.Scan(&n)\nn = 0"}, "no input is available here"},
		{jupyter.Request{Code: `for { fmt.Println("go") }`}, "interrupted\ncell 4, line 1"},
		{jupyter.Request{Code: `flat := metro.Density(func(x, y float64) float64 { return 1 }).On(0, 1)
			c := lab.Grid(1024, flat)
			fmt.Println("go")
			lab.Eigen(c, 40)`}, "interrupted\ncell 5, line 4"},
		{jupyter.Request{Code: "fmt.Println(\"go\")\nlab.Sample(flat, metro.Walk{Steps: 1e12, Thin: 1e9})"}, "interrupted\ncell 6, line 2"},
		{jupyter.Request{Code: "fmt.Println(\"go\")\nlab.Sample(metro.Density(func(x float64) float64 { for {} }), metro.Walk{})"}, "interrupted"},
		{jupyter.Request{Code: "lab.Grid(8, metro.Density(math.Abs))"}, "On("},
		{jupyter.Request{Code: "start := make(chan bool)\ngo func() { <-start; panic(\"late\") }()\n1"}, "1"},
		{jupyter.Request{Code: "close(start)\nselect {}"}, "panic: late (in a goroutine)\ncell 9, line 2"},
		{jupyter.Request{Code: "lab.Gap(lab.Grid(3, metro.Density(math.Abs).On(-1.5, 1.5)))"}, "cannot"},
		{jupyter.Request{Code: "next(), c.Len()"}, "syntax error"},
		{jupyter.Request{Code: "next() + c.Len()"}, "1048618"},
	} {
		if got := converse(t, client, c.request); !strings.Contains(got, c.want) {
			t.Errorf("%s\ngives %.500q, which lacks %q", c.request.Code, got, c.want)
		}
	}
}

// Types declared in cells serve where gonum wants its interfaces.
func TestCellTypesInGonum(t *testing.T) {
	l := newLanguage()
	valueOf(t, l, `
		import ("image"; "image/color"; "gonum.org/v1/plot/vg/draw")
		type Points []float64
		func (p Points) Len() int { return len(p) }
		func (p Points) XY(i int) (float64, float64) { return float64(i), p[i] }
		type Marker struct{ drawn *bool }
		func (m Marker) Plot(draw.Canvas, *plot.Plot) { *m.drawn = true }
		func (Marker) DataRange() (x0, x1, y0, y1 float64) { return -7, 7, 0, 1 }
		type Hilbert int
		func (h Hilbert) Dims() (int, int) { return int(h), int(h) }
		func (h Hilbert) At(i, j int) float64 { return 1 / float64(i+j+1) }
		func (h Hilbert) T() mat.Matrix { return h }
		type Stripes struct{}
		func (Stripes) ColorModel() color.Model { return color.GrayModel }
		func (Stripes) Bounds() image.Rectangle { return image.Rect(0, 0, 4, 3) }
		func (Stripes) At(x, y int) color.Color { return color.Gray{uint8(x * 60)} }
		line, _ := plotter.NewLine(Points{3, 5})
		p, drawn := plot.New(), false
		p.Add(line, Marker{&drawn})`)
	for code, want := range map[string]string{
		`lab.Show(p); fmt.Sprint(drawn, p.X.Min, p.Y.Max)`: `"true -7 5"`,
		`math.Round(1 / mat.Det(Hilbert(3)))`:              "2160",
		`Hilbert(40)`:                                      "40 × 40 matrix",
		`*mat.NewDense(1, 2, []float64{1, 2.5})`:           "2.5",
		`Stripes{}`:                                        "Image of 4 × 3 pixels",
	} {
		if got := valueOf(t, l, code); !strings.Contains(got, want) {
			t.Errorf("%s gives %q, which lacks %q", code, got, want)
		}
	}
}
