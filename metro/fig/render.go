package fig

import (
	"fmt"
	"image"
	"image/color"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"metrolab/metro/fig/internal/encode"
	"metrolab/metro/fig/internal/raster"
	"metrolab/notebooks/atomicfile"
)

// Image draws the figure at twice its display size.
func (f *Figure) Image() (*image.RGBA, error) {
	if err := f.Err(); err != nil {
		return nil, err
	}
	c := raster.NewImage(f.width, f.height)
	if _, err := f.render(c); err != nil {
		return nil, err
	}
	return c.Pixels, nil
}

// PNG draws the figure at twice its display size, which is sharp on a dense screen.
func (f *Figure) PNG() ([]byte, error) {
	if err := f.Err(); err != nil {
		return nil, err
	}
	data, _, err := f.png()
	return data, err
}

// png draws a figure that has no error, and also returns its layout.
func (f *Figure) png() ([]byte, *sheet, error) {
	c := raster.NewImage(f.width, f.height)
	defer c.Release()
	s, err := f.render(c)
	if err != nil {
		return nil, nil, err
	}
	return encode.PNG(c.Pixels, raster.ScreenDPI), s, nil
}

// SVG draws the figure as vector graphics. Heat maps and very dense series are images inside it.
func (f *Figure) SVG() ([]byte, error) {
	if err := f.Err(); err != nil {
		return nil, err
	}
	c := encode.NewSVG(f.page().Max)
	if _, err := f.render(raster.NewVector(c)); err != nil {
		return nil, err
	}
	return encoded(c.Bytes())
}

// PDF draws the figure as one page of vector graphics. Heat maps and very dense series are images inside it.
func (f *Figure) PDF() ([]byte, error) {
	if err := f.Err(); err != nil {
		return nil, err
	}
	c := encode.NewPDF(f.page().Max)
	if _, err := f.render(raster.NewVector(c)); err != nil {
		return nil, err
	}
	return c.Bytes(), nil
}

// Save writes the figure to a file whose name ends in .png, .svg or .pdf.
// A failure or an interrupt leaves an existing file as it was. A symbolic link is followed.
func (f *Figure) Save(path string) error {
	var format func() ([]byte, error)
	switch strings.ToLower(filepath.Ext(path)) {
	case ".png":
		format = f.PNG
	case ".svg":
		format = f.SVG
	case ".pdf":
		format = f.PDF
	default:
		return fmt.Errorf("fig: cannot tell a format from the name %q; end it in .png, .svg or .pdf", path)
	}
	data, err := format()
	if err != nil {
		return err
	}
	return writeFile(path, data)
}

// encoded passes on the result of an encoder, with the package's name on its error.
func encoded(data []byte, err error) ([]byte, error) {
	if err != nil {
		return nil, fmt.Errorf("fig: %w", err)
	}
	return data, nil
}

func writeFile(path string, data []byte) error {
	if err := atomicfile.Write(path, data); err != nil {
		return fmt.Errorf("fig: %w", err)
	}
	return nil
}

func (f *Figure) page() vg.Rectangle {
	return vg.Rectangle{Max: vg.Point{X: vg.Length(f.width) * px, Y: vg.Length(f.height) * px}}
}

// A canvas is what a figure is drawn on.
type canvas struct {
	raster.Canvas
	figure *Figure // whose plot is being drawn
}

// canvasOf returns the canvas under c, or nil if the caller is drawing the plot on one of their own.
func canvasOf(c draw.Canvas) *canvas {
	base, _ := raster.Base(c).(*canvas)
	return base
}

// render draws the figure on base, and returns its layout. gonum/plot reports what it cannot draw by panicking.
func (f *Figure) render(base raster.Canvas) (s *sheet, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case error:
			err = fmt.Errorf("fig: the plot cannot be drawn: %w", r)
		default:
			err = fmt.Errorf("fig: the plot cannot be drawn: %v", r)
		}
	}()
	if s, err = f.fit(); err != nil {
		return nil, err
	}
	c := &canvas{Canvas: base}
	if base.Pixels == nil { // a bitmap is white already
		raster.Fill(draw.Canvas{Canvas: c, Rectangle: f.page()}, color.White)
	}
	c.Zoom(s.zoom)
	return s, s.draw(c)
}
