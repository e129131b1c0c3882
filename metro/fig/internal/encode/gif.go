package encode

import (
	"bytes"
	"fmt"
	"image"
	"image/gif"

	"metrolab/metro/palette"
)

// A GIF collects the frames of an animation that repeats for ever. The zero value has none.
type GIF struct{ frames gif.GIF }

// Add appends an opaque image, to be shown for so many hundredths of a second. It keeps a byte for each dot.
func (g *GIF) Add(img *image.RGBA, delay int) {
	g.frames.Image, g.frames.Delay = append(g.frames.Image, palette.Reduce(img)), append(g.frames.Delay, delay)
}

// Bytes returns the finished file.
func (g *GIF) Bytes() ([]byte, error) {
	var b bytes.Buffer
	if err := gif.EncodeAll(&b, &g.frames); err != nil {
		return nil, fmt.Errorf("writing GIF: %w", err)
	}
	return b.Bytes(), nil
}
