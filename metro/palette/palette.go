// Package palette gives a picture a palette of its own.
package palette

import (
	"cmp"
	"image"
	"image/color"
	"maps"
	"slices"
)

// Reduce returns an opaque image in at most 256 colours. Its rows must be contiguous.
//
// A fixed palette would dither a colour scale. Here colours are taken commonest first, each
// unless one near it has been, so that the background stays exact.
func Reduce(img *image.RGBA) *image.Paletted {
	// runs calls f for each run of dots of one colour.
	runs := func(f func(with color.RGBA, from, to int)) {
		for from, to := 0, 0; from < len(img.Pix); from = to {
			p := [4]byte(img.Pix[from:])
			for to < len(img.Pix) && [4]byte(img.Pix[to:]) == p {
				to += 4
			}
			f(color.RGBA{p[0], p[1], p[2], 0xff}, from/4, to/4)
		}
	}
	counts := map[color.RGBA]int{}
	runs(func(with color.RGBA, from, to int) { counts[with] += to - from })
	colors := slices.SortedFunc(maps.Keys(counts), func(a, b color.RGBA) int {
		return cmp.Or(counts[b]-counts[a], int(a.R)-int(b.R), int(a.G)-int(b.G), int(a.B)-int(b.B))
	})
	var chosen []color.RGBA
	for near := 0; ; near += 1 + near/3 { // geometric, so that few tolerances are tried
		if chosen = spreadColors(colors, near); chosen != nil {
			break
		}
	}
	out := image.NewPaletted(img.Rect, nil)
	for _, c := range chosen {
		out.Palette = append(out.Palette, c)
	}
	index := make(map[color.RGBA]uint8, len(colors))
	for _, c := range colors {
		index[c] = uint8(out.Palette.Index(c))
	}
	runs(func(with color.RGBA, from, to int) {
		for i := index[with]; from < to; from++ {
			out.Pix[from] = i
		}
	})
	return out
}

// spreadColors keeps each colour that differs from all those kept by more than near in some
// channel. It returns nil if they are more than 256.
func spreadColors(colors []color.RGBA, near int) (kept []color.RGBA) {
	apart := func(a, b uint8) int { return int(max(a, b) - min(a, b)) }
	for _, c := range colors {
		if slices.ContainsFunc(kept, func(k color.RGBA) bool { return max(apart(c.R, k.R), apart(c.G, k.G), apart(c.B, k.B)) <= near }) {
			continue
		}
		if kept = append(kept, c); len(kept) > 256 {
			return nil
		}
	}
	return kept
}
