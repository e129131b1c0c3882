package kernel

import (
	"bytes"
	"encoding/json"
	"fmt"
	"html"
	"image"
	"image/png"
	"reflect"
	"strings"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot"

	"metrolab/kernel/eval"
	"metrolab/kernel/eval/dyn"
	"metrolab/kernel/eval/format"
	"metrolab/kernel/jupyter"
	"metrolab/kernel/lab/host"
	"metrolab/metro"
	"metrolab/metro/fig"
)

// maxPixels is the limit on an image that is displayed.
const maxPixels = 1 << 26

// ProgressMIME marks the display of a progress bar, which is no result.
const ProgressMIME = "application/vnd.metrolab.progress+json"

// render returns the forms in which a value is displayed. It runs on the cell's
// goroutine, and fails the cell if the value cannot be drawn.
func render(value any) jupyter.Bundle {
	if v := dyn.Unbox(value); v.T == nil || v.T.Kind() == reflect.Pointer && v.V.IsNil() {
		return jupyter.Text(format.Brief(value))
	}
	switch v := value.(type) {
	case *fig.Figure:
		return renderFigure(v)
	case *plot.Plot:
		return renderFigure(fig.FromPlot(v))
	case metro.Table:
		return renderTable(v)
	case interface{ Summary() metro.Table }:
		return renderTable(v.Summary())
	case host.Progress:
		return renderProgress(v)
	case eval.Tuple:
		texts := make([]string, len(v))
		for i, part := range v {
			texts[i] = format.Brief(part)
		}
		return jupyter.Text(strings.Join(texts, ", "))
	case mat.Dense, mat.SymDense, mat.VecDense, mat.TriDense: // whose methods take pointers
		return render(dyn.Unbox(v).Addressable().Addr().Any())
	}
	if picture, ok := dyn.As[image.Image](value); ok {
		return renderImage(picture)
	}
	if matrix, ok := dyn.As[mat.Matrix](value); ok {
		return renderTable(matrixTable(matrix))
	}
	return jupyter.Text(format.Brief(value))
}

func renderFigure(f *fig.Figure) jupyter.Bundle {
	picture, err := f.PNG()
	if err != nil {
		eval.Fail(err)
	}
	width, height := f.Size()
	return jupyter.Text(f.String()).WithImage("image/png", picture, width, height)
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

func renderProgress(p host.Progress) jupyter.Bundle {
	bar := jupyter.Text("").WithText("text/html", "")
	if !p.Done {
		bar = jupyter.Text(fmt.Sprintf("%s: %.0f%%", p.Stage, 100*p.Fraction)).
			WithText("text/html", fmt.Sprintf(`<progress value="%.3f"></progress> %s`, p.Fraction, html.EscapeString(p.Stage)))
	}
	return bar.WithJSON(ProgressMIME, json.RawMessage("{}"))
}
