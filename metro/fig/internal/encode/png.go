package encode

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
)

// PNG encodes an opaque image of so many dots to the inch. It stores the difference of each dot from the
// one above it, which in a figure comes in long runs. image/png tries five filters on every row and searches
// all of the bytes for matches, which takes several times as long as drawing a figure does.
func PNG(img *image.RGBA, dpi int) []byte {
	const filterUp = 2
	width, height := img.Rect.Dx(), img.Rect.Dy()
	z := newDeflater(make([]byte, 0, width*height/8))
	above := make([]byte, 4*width)
	for y := range height {
		line := img.Pix[y*img.Stride:][:4*width]
		z.startRow(filterUp)
		addDifferences(z, line, above)
		above = line
	}
	data := z.finish()

	be := binary.BigEndian
	out := append(make([]byte, 0, len(data)+100), "\x89PNG\r\n\x1a\n"...)
	chunk := func(name string, body []byte) {
		out = be.AppendUint32(out, uint32(len(body)))
		start := len(out)
		out = append(append(out, name...), body...)
		out = be.AppendUint32(out, crc32.ChecksumIEEE(out[start:]))
	}
	dotsPerMetre := uint32(dpi * 10000 / 254)
	chunk("IHDR", append(be.AppendUint32(be.AppendUint32(nil, uint32(width)), uint32(height)), 8, 2, 0, 0, 0)) // 8-bit RGB
	chunk("pHYs", append(be.AppendUint32(be.AppendUint32(nil, dotsPerMetre), dotsPerMetre), 1))
	chunk("IDAT", data)
	chunk("IEND", nil)
	return out
}

// addDifferences adds the runs of one row of RGBA dots less another.
func addDifferences(z *deflater, line, above []byte) {
	const block = 4 * 32 // bytes that are compared at once, since most dots are like those above them
	rgb, length := uint32(0), 0
	for start := 0; start < len(line); start += block {
		end := min(start+block, len(line))
		p, q := line[start:end], above[start:end]
		if rgb == 0 && bytes.Equal(p, q) {
			length += len(p) / 4
			continue
		}
		for ; len(p) >= 4 && len(q) >= 4; p, q = p[4:], q[4:] {
			if next := difference(binary.LittleEndian.Uint32(p), binary.LittleEndian.Uint32(q)); next != rgb {
				if length > 0 {
					z.add(rgb, length)
				}
				rgb, length = next, 0
			}
			length++
		}
	}
	z.add(rgb, length)
}

// difference subtracts each of the three low bytes of q from that of p, modulo 256.
func difference(p, q uint32) uint32 {
	const high = 0x80808080 // setting these bits keeps a borrow inside its byte
	return ((p | high) - (q &^ high) ^ (p^^q)&high) & 0xffffff
}
