package page

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/png"
	"strings"

	"metrolab/metro/palette"
	"metrolab/notebooks/ipynb"
)

const pngPrefix = "data:image/png;base64,"

// shrink returns the URI of an opaque PNG in 256 colours, which for a figure takes a third of the bytes.
// If coarse is set, one that has two dots to a CSS pixel gets one, which halves that. Other pictures stay as they are.
func shrink(p ipynb.Picture, coarse bool) string {
	text, ok := strings.CutPrefix(p.URI, pngPrefix)
	if !ok {
		return p.URI
	}
	decoded, _ := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(text)))
	img, ok := decoded.(*image.RGBA)
	if !ok || !img.Opaque() {
		return p.URI
	}
	if coarse && p.Width > 0 && float64(img.Rect.Dx()) >= 2*p.Width-1 && min(img.Rect.Dx(), img.Rect.Dy()) > 1 {
		img = halve(img)
	}
	var small bytes.Buffer
	if png.Encode(&small, palette.Reduce(img)) != nil || base64.StdEncoding.EncodedLen(small.Len()) >= len(text) {
		return p.URI
	}
	return pngPrefix + base64.StdEncoding.EncodeToString(small.Bytes())
}

// halve returns the means of squares of four dots. The scalers of x/image/draw take several times as long.
func halve(img *image.RGBA) *image.RGBA {
	half := image.NewRGBA(image.Rect(0, 0, img.Rect.Dx()/2, img.Rect.Dy()/2))
	for y := range half.Rect.Dy() {
		upper, lower := img.Pix[2*y*img.Stride:], img.Pix[(2*y+1)*img.Stride:]
		for i := range half.Stride {
			at := 2*i - i%4
			half.Pix[y*half.Stride+i] = uint8((int(upper[at]) + int(upper[at+4]) + int(lower[at]) + int(lower[at+4]) + 2) / 4)
		}
	}
	return half
}
