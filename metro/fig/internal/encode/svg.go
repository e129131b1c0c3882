package encode

import (
	"bytes"
	"fmt"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgsvg"
)

// An SVG is a vg.Canvas that records a drawing. It is vgsvg's, with its embedded images corrected.
type SVG struct{ *vgsvg.Canvas }

// NewSVG returns an empty drawing.
func NewSVG(size vg.Point) SVG { return SVG{vgsvg.New(size.X, size.Y)} }

// Bytes returns the finished file.
func (c SVG) Bytes() ([]byte, error) {
	var b bytes.Buffer
	if _, err := c.WriteTo(&b); err != nil {
		return nil, fmt.Errorf("writing SVG: %w", err)
	}
	// vgsvg labels its PNG data as JPEG, and lets a viewer keep an image's own aspect.
	return bytes.ReplaceAll(b.Bytes(),
		[]byte(`xlink:href="data:image/jpg;`), []byte(`preserveAspectRatio="none" xlink:href="data:image/png;`)), nil
}
