package encode

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"hash/crc32"
	"image"
)

// PNG encodes an opaque image of so many dots to the inch. image/png tries five filters on
// every row, which takes longer than drawing a figure does; the difference from the row above suits
// a figure throughout.
func PNG(img *image.RGBA, dpi int) []byte {
	const filterUp = 2
	width, height := img.Rect.Dx(), img.Rect.Dy()
	var data bytes.Buffer
	z, _ := zlib.NewWriterLevel(&data, zlib.BestSpeed) // the level is valid
	row := make([]byte, 1+3*width)
	row[0] = filterUp
	above := make([]byte, 4*width)
	for y := range height {
		line := img.Pix[y*img.Stride:][:4*width]
		clear(row[1:])
		for x := range width {
			if p, q := line[4*x:4*x+4], above[4*x:4*x+4]; [4]byte(p) != [4]byte(q) {
				row[1+3*x], row[2+3*x], row[3+3*x] = p[0]-q[0], p[1]-q[1], p[2]-q[2]
			}
		}
		_, _ = z.Write(row) // a bytes.Buffer does not fail
		above = line
	}
	_ = z.Close()

	be := binary.BigEndian
	out := []byte("\x89PNG\r\n\x1a\n")
	chunk := func(name string, body []byte) {
		out = be.AppendUint32(out, uint32(len(body)))
		start := len(out)
		out = append(append(out, name...), body...)
		out = be.AppendUint32(out, crc32.ChecksumIEEE(out[start:]))
	}
	dotsPerMetre := uint32(dpi * 10000 / 254)
	chunk("IHDR", append(be.AppendUint32(be.AppendUint32(nil, uint32(width)), uint32(height)), 8, 2, 0, 0, 0)) // 8-bit RGB
	chunk("pHYs", append(be.AppendUint32(be.AppendUint32(nil, dotsPerMetre), dotsPerMetre), 1))
	chunk("IDAT", data.Bytes())
	chunk("IEND", nil)
	return out
}
