package isoline

import (
	"math"

	"metrolab/metro/fig/internal/scale"
)

// Segments returns a level line as separate segments, one or two for each square that it crosses. The
// value at (across[i], up[j]) is values[j*len(across)+i], and all are finite. Unlike [Trace], it takes
// points at any spacing, and pairs the crossings of a saddle in the order of its sides.
func Segments(across, up, values []float64, level float64) (x, y []float64) {
	nx := len(across)
	corners := [...]struct{ i, j int }{{0, 0}, {1, 0}, {1, 1}, {0, 1}, {0, 0}}
	for j := range len(up) - 1 {
		for i := range nx - 1 {
			for side, a := range corners[:4] {
				b := corners[side+1]
				from, to := values[(j+a.j)*nx+i+a.i], values[(j+b.j)*nx+i+b.i]
				if (from > level) == (to > level) {
					continue
				}
				t := (level - from) / (to - from)
				x = append(x, scale.Lerp(across[i+a.i], across[i+b.i], t))
				y = append(y, scale.Lerp(up[j+a.j], up[j+b.j], t))
				if len(x)%3 == 2 { // a square is crossed an even number of times
					x, y = append(x, math.NaN()), append(y, math.NaN())
				}
			}
		}
	}
	return x, y
}
