// Package display decides how a value is shown: as text, a table or a picture. Each display is a
// MIME bundle that also holds plain text. It also draws the kernel's own progress bars and timings.
package display

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"reflect"
	"strings"
	"time"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"

	"metrolab/kernel/eval"
	"metrolab/kernel/eval/dyn"
	"metrolab/kernel/eval/format"
	"metrolab/kernel/jupyter"
	"metrolab/kernel/lab"
	"metrolab/metro"
	"metrolab/metro/fig"
	"metrolab/notebooks/ipynb"
)

// maxPixels is the limit on an image that is displayed.
const maxPixels = 1 << 26 // 8192², whose 256 MB are a cell's whole allowance of displays

// Value returns the forms in which a value is displayed. It runs on the cell's
// goroutine, and fails the cell if the value cannot be drawn.
func Value(value any) jupyter.Bundle {
	forms, _ := OnScreen(value, nil)
	return forms
}

// OnScreen is [Value] for one that the user can point at. A figure is zoomed and turned
// as looks say, and comes with its screen. That of any other value is nil.
func OnScreen(value any, looks map[string]fig.Look) (jupyter.Bundle, *fig.Screen) {
	if value = chosenForm(value); isNil(value) {
		return jupyter.Text(format.Brief(value)), nil
	}
	switch v := value.(type) {
	case *fig.Figure:
		return renderFigure(v, looks)
	case *plot.Plot:
		return renderFigure(fig.FromPlot(v), looks)
	}
	return render(value), nil
}

// render returns the forms of a value that is not nil, nor a figure.
func render(value any) jupyter.Bundle {
	switch v := value.(type) {
	case *fig.Animation:
		return renderAnimation(v)
	case lab.Markdown:
		return jupyter.Text(string(v)).WithText("text/markdown", string(v))
	case lab.HTML:
		return jupyter.Text(string(v)).WithText("text/html", string(v))
	case lab.LaTeX:
		formula := "$$" + strings.TrimSpace(string(v)) + "$$"
		return jupyter.Text(string(v)).WithText("text/latex", formula).WithText("text/markdown", formula)
	case *metro.Spectrum:
		return renderTable(spectrumTable(v)).WithText("text/plain", v.String())
	case metro.Table:
		return renderTable(v)
	case eval.Tuple:
		texts := make([]string, len(v))
		for i, part := range v {
			texts[i] = format.Brief(part)
		}
		return jupyter.Text(strings.Join(texts, ", "))
	case mat.Dense, mat.SymDense, mat.VecDense, mat.TriDense: // whose methods take pointers
		return Value(dyn.Unbox(v).Addressable().Addr().Any())
	}
	if summary, ok := dyn.MethodOf[func() metro.Table](value, "Summary"); ok {
		return renderTable(summary())
	}
	if picture, ok := dyn.As[image.Image](value); ok {
		return renderImage(picture)
	}
	if matrix, ok := dyn.As[mat.Matrix](value); ok {
		return renderTable(matrixTable(matrix))
	}
	return jupyter.Text(format.Brief(value))
}

func isNil(value any) bool {
	v := dyn.Unbox(value)
	return v.T == nil || v.T.Kind() == reflect.Pointer && v.V.IsNil()
}

// chosenForm follows the Display methods by which a value names another to be
// shown in its place.
func chosenForm(value any) any {
	const most = 16 // deeper than any real nesting, so it ends only a cycle
	for range most {
		if isNil(value) {
			return value
		}
		display, ok := dyn.MethodOf[func() any](value, "Display")
		if !ok {
			return value
		}
		value = display()
	}
	eval.Fail(fmt.Errorf("the Display method of %s leads to another Display method %d times over; return a figure, a table, text or lab.Markdown",
		dyn.Unbox(value).T.Name, most))
	return nil
}

func renderAnimation(a *fig.Animation) jupyter.Bundle {
	film, err := a.GIF()
	if err != nil {
		eval.Fail(err)
	}
	width, height := a.Size()
	return jupyter.Text(a.String()).WithImage("image/gif", film, width, height)
}

func renderFigure(f *fig.Figure, looks map[string]fig.Look) (jupyter.Bundle, *fig.Screen) {
	screen, err := f.Screen(looks)
	if err != nil {
		eval.Fail(err)
	}
	width, height := f.Size()
	return jupyter.Text(f.String()).WithImage("image/png", screen.PNG, width, height), screen
}

func renderImage(picture image.Image) jupyter.Bundle {
	size := picture.Bounds().Size()
	if float64(size.X)*float64(size.Y) > maxPixels {
		eval.Fail(fmt.Errorf("an image of %d × %d pixels is too large to display; the limit is %d pixels, so show a part of it", size.X, size.Y, maxPixels))
	}
	text := jupyter.Text(fmt.Sprintf("Image of %d × %d pixels", size.X, size.Y))
	if picture.Bounds().Empty() {
		return text
	}
	var data bytes.Buffer
	if err := png.Encode(&data, picture); err != nil {
		eval.Fail(err)
	}
	return text.WithImage("image/png", data.Bytes(), 0, 0)
}

// Timing returns the display of the time that a cell took.
func Timing(wall time.Duration) jupyter.Bundle {
	return jupyter.Text("Wall time: "+wall.String()).WithJSON(ipynb.TimingMIME, json.RawMessage("{}"))
}
