package encode

import (
	"bytes"
	"compress/zlib"
	"encoding/xml"
	"image"
	"image/color"
	"image/gif"
	"image/png"
	"io"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
)

// gradient returns an opaque image with 16 colours for each column.
func gradient(width int) *image.RGBA {
	img := image.NewRGBA(image.Rect(0, 0, width, 32))
	for y := range 32 {
		for x := range width {
			img.SetRGBA(x, y, color.RGBA{uint8(2 * x), uint8(y / 2 * 4), 200, 0xff})
		}
	}
	return img
}

func TestPNGDecodesToTheImage(t *testing.T) {
	want := gradient(101)
	data := PNG(want, 254)
	got, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	if got.Bounds() != want.Rect || !bytes.Equal(got.(*image.RGBA).Pix, want.Pix) {
		t.Error("the dots differ")
	}
	if !bytes.Contains(data, []byte("pHYs\x00\x00\x27\x10")) {
		t.Error("254 dots to the inch are not 10,000 to the metre")
	}
}

// Go's decoder checks the Huffman codes and the checksum.
func TestPNGKeepsRunsOfEveryLength(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct{ width, height, longest int }{{1, 1, 1}, {1, 70000, 3}, {8192, 5, 1 << 20}, {700, 300, 300}, {331, 200, 1}, {87, 90, 4}} {
		want := image.NewRGBA(image.Rect(0, 0, c.width, c.height))
		var step [3]uint8
		for i, left := 0, 0; i < len(want.Pix); i, left = i+4, left-1 {
			if left == 0 {
				left = 1 + random.IntN(c.longest)
				for k := range step { // each size is half as common as the last, which makes the deepest tree
					step[k] = uint8(bits.TrailingZeros32(random.Uint32()) * 37)
				}
			}
			if i >= want.Stride {
				copy(want.Pix[i:i+3], want.Pix[i-want.Stride:])
			}
			want.Pix[i], want.Pix[i+1], want.Pix[i+2], want.Pix[i+3] = want.Pix[i]+step[0], want.Pix[i+1]+step[1], want.Pix[i+2]-step[2], 0xff
		}
		if got, err := png.Decode(bytes.NewReader(PNG(want, 96))); err != nil || !bytes.Equal(got.(*image.RGBA).Pix, want.Pix) {
			t.Errorf("%+v: the dots differ, with the error %v", c, err)
		}
	}
}

func TestHuffmanCodesAreCompleteAndShortEnough(t *testing.T) {
	var counts [symbols]int
	for i := range 40 { // the tree of these is 39 deep
		counts[7*i] = 1 << i
	}
	kraft := 0.0
	for symbol, c := range huffman(counts) {
		if c.length > longestCode || (c.length > 0) != (counts[symbol] > 0) {
			t.Errorf("symbol %d, counted %d times, has %d bits", symbol, counts[symbol], c.length)
		} else if c.length > 0 {
			kraft += math.Ldexp(1, -int(c.length))
		}
	}
	if kraft != 1 {
		t.Errorf("Kraft's sum is %v", kraft)
	}
}

func TestGIFKeepsFewColoursExactlyAndManyNearly(t *testing.T) {
	frames, tolerances := []*image.RGBA{gradient(16), gradient(16)}, []int{0, 8}
	for i := 2; i < len(frames[1].Pix); i += 4 {
		frames[1].Pix[i] += uint8(i / 64 % 2) // 512 colours, in close pairs
	}
	var file GIF
	file.Add(frames[0], 10)
	file.Add(frames[1], 25)
	data, err := file.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	got, err := gif.DecodeAll(bytes.NewReader(data))
	if err != nil || !slices.Equal(got.Delay, []int{10, 25}) || got.LoopCount != 0 {
		t.Fatal(got, err)
	}
	for i, want := range frames {
		for dot := range 16 * 32 {
			a, b := got.Image[i].At(dot%16, dot/16).(color.RGBA), want.RGBAAt(dot%16, dot/16)
			if off := max(max(a.R, b.R)-min(a.R, b.R), max(a.G, b.G)-min(a.G, b.G), max(a.B, b.B)-min(a.B, b.B)); int(off) > tolerances[i] {
				t.Fatalf("frame %d: dot %d is %v, want %v", i, dot, a, b)
			}
		}
	}
	if _, err := new(GIF).Bytes(); err == nil {
		t.Error("wrote a GIF of no frames")
	}
}

func TestSVGDeclaresItsImagesAsStretchedPNG(t *testing.T) {
	c := NewSVG(vg.Point{X: 30, Y: 20})
	c.DrawImage(vg.Rectangle{Max: vg.Point{X: 30, Y: 5}}, gradient(3))
	data, err := c.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	var file struct {
		Image struct {
			Href   string `xml:"href,attr"`
			Aspect string `xml:"preserveAspectRatio,attr"`
		} `xml:"g>image"`
	}
	if err := xml.Unmarshal(data, &file); err != nil || file.Image.Aspect != "none" || !strings.HasPrefix(file.Image.Href, "data:image/png;base64,iVBORw0KGgo") {
		t.Errorf("got %+v, error %v", file, err)
	}
}

func TestPDFHoldsItsPathsAndImages(t *testing.T) {
	c := NewPDF(vg.Point{X: 30, Y: 20})
	var curve, circle vg.Path
	curve.Move(vg.Point{})
	curve.QuadTo(vg.Point{X: 3, Y: 6}, vg.Point{X: 6})
	circle.Arc(vg.Point{}, 1, 0, 2*math.Pi)
	c.Stroke(curve)
	c.Fill(circle)
	c.DrawImage(vg.Rectangle{Max: vg.Point{X: 2, Y: 1}}, &image.NRGBA{Pix: []byte{1, 2, 3, 4, 5, 6, 7, 8}, Stride: 8, Rect: image.Rect(0, 0, 2, 1)})

	var streams []string
	for _, packed := range bytes.Split(c.Bytes(), []byte(">>\nstream\n"))[1:] {
		r, err := zlib.NewReader(bytes.NewReader(packed))
		if err != nil {
			t.Fatal(err)
		}
		data, err := io.ReadAll(r)
		if err != nil {
			t.Fatal(err)
		}
		streams = append(streams, string(data))
	}
	if len(streams) != 3 || streams[0] != "\x04\x08" || streams[1] != "\x01\x02\x03\x05\x06\x07" {
		t.Fatalf("want the opacities, the colours and the page, got %q", streams)
	}
	// The usual cubic for a quarter circle has tangents of length 4(√2 - 1)/3 = 0.552.
	for _, want := range []string{"2.000 4.000 4.000 4.000 6.000 0.000 c\nS\n", "1.000 0.000 m\n1.000 0.552 0.552 1.000 0.000 1.000 c\n", "/I0 Do"} {
		if !strings.Contains(streams[2], want) {
			t.Errorf("no %q in\n%s", want, streams[2])
		}
	}
}
