package fig

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"path/filepath"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"metrolab/notebooks/atomicfile"
)

// Image draws the figure at twice its display size.
func (f *Figure) Image() (*image.RGBA, error) {
	if err := f.Err(); err != nil {
		return nil, err
	}
	s := newRaster(f.width, f.height)
	if err := f.render(s); err != nil {
		return nil, err
	}
	return s.pixels, nil
}

// PNG draws the figure at twice its display size, which is sharp on a dense screen.
func (f *Figure) PNG() ([]byte, error) {
	img, err := f.Image()
	if err != nil {
		return nil, err
	}
	return encodePNG(img), nil
}

// SVG draws the figure as vector graphics. Heat maps and very dense series are images inside it.
func (f *Figure) SVG() ([]byte, error) {
	if err := f.Err(); err != nil {
		return nil, err
	}
	page := f.page()
	c := vgsvg.New(page.Max.X, page.Max.Y)
	if err := f.render(newVector(c)); err != nil {
		return nil, err
	}
	var b bytes.Buffer
	if _, err := c.WriteTo(&b); err != nil {
		return nil, fmt.Errorf("fig: writing SVG: %w", err)
	}
	// vgsvg labels its PNG data as JPEG, and lets a viewer keep an image's own aspect.
	return bytes.ReplaceAll(b.Bytes(),
		[]byte(`xlink:href="data:image/jpg;`), []byte(`preserveAspectRatio="none" xlink:href="data:image/png;`)), nil
}

// PDF draws the figure as one page of vector graphics. Heat maps and very dense series are images inside it.
func (f *Figure) PDF() ([]byte, error) {
	if err := f.Err(); err != nil {
		return nil, err
	}
	c := newPDF(f.page().Max)
	if err := f.render(newVector(c)); err != nil {
		return nil, err
	}
	return c.bytes(), nil
}

// Save writes the figure to a file whose name ends in .png, .svg or .pdf.
// A failure or an interrupt leaves an existing file as it was. A symbolic link is followed.
func (f *Figure) Save(path string) error {
	var encode func() ([]byte, error)
	switch strings.ToLower(filepath.Ext(path)) {
	case ".png":
		encode = f.PNG
	case ".svg":
		encode = f.SVG
	case ".pdf":
		encode = f.PDF
	default:
		return fmt.Errorf("fig: cannot tell a format from the name %q; end it in .png, .svg or .pdf", path)
	}
	data, err := encode()
	if err != nil {
		return err
	}
	return writeFile(path, data)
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

// render draws the figure on s. gonum/plot reports what it cannot draw by panicking.
func (f *Figure) render(s *surface) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case error:
			err = fmt.Errorf("fig: the plot cannot be drawn: %w", r)
		default:
			err = fmt.Errorf("fig: the plot cannot be drawn: %v", r)
		}
	}()
	c := draw.Canvas{Canvas: s, Rectangle: f.page()}
	if s.pixels == nil {
		fill(c, color.White)
	}
	return f.draw(c)
}
