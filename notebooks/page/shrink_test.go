package page

import (
	"bytes"
	"encoding/base64"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"metrolab/notebooks/ipynb"
)

func TestShrinkKeepsThePicture(t *testing.T) {
	const side = 200
	rng, img := rand.New(rand.NewPCG(1, 2)), image.NewRGBA(image.Rect(0, 0, side, side))
	for y := range side {
		for x := range side {
			level := uint8(x/2 + y/2 + rng.IntN(3))
			img.SetRGBA(x, y, color.RGBA{level, 255 - level, uint8(rng.IntN(3)), 255})
		}
	}
	pictureOf := func() ipynb.Picture {
		var file bytes.Buffer
		if err := png.Encode(&file, img); err != nil {
			t.Fatal(err)
		}
		return ipynb.Picture{URI: pngPrefix + base64.StdEncoding.EncodeToString(file.Bytes()), Width: side / 2, Height: side / 2}
	}
	p := pictureOf()
	for coarse, step := range map[bool]int{false: 1, true: 2} {
		uri := shrink(p, coarse)
		got, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(uri[len(pngPrefix):])))
		if err != nil || got.Bounds().Dx() != side/step || len(uri) >= len(p.URI) {
			t.Fatalf("coarse %t: %d bytes from %d (%v)", coarse, len(uri), len(p.URI), err)
		}
		for y := range side {
			for x := range side {
				if red, _, _, _ := got.At(x/step, y/step).RGBA(); math.Abs(float64(red>>8)-float64(img.RGBAAt(x, y).R)) > 4 {
					t.Fatalf("coarse %t: (%d, %d) is %v, and was %v", coarse, x, y, got.At(x/step, y/step), img.At(x, y))
				}
			}
		}
	}
	img.SetRGBA(0, 0, color.RGBA{})
	for _, kept := range []ipynb.Picture{pictureOf(), {URI: pngPrefix + "damaged"}, {URI: "data:image/gif;base64,AAAA"}} {
		if shrink(kept, true) != kept.URI {
			t.Errorf("%.40s was changed", kept.URI)
		}
	}
}
