package isoline

import (
	"math"

	"metrolab/metro/fig/internal/scale"
)

// Segments returns a level line as separate segments, one or two for each square that it crosses. The
// value at (across[i], up[j]) is values[j*len(across)+i], and all are finite. Unlike [Trace], it takes
// points at any spacing, and pairs the crossings of a saddle in the order of its sides.
func Segments(across, up, values []float64, level float64) (x, y []float64) {
	for s := range crossedSquares(len(across), len(up), values, level) {
		left, right, bottom, top := across[s.i], across[s.i+1], up[s.j], up[s.j+1]
		cornerX, cornerY := [4]float64{left, right, right, left}, [4]float64{bottom, bottom, top, top}
		for from := range 4 {
			to := (from + 1) % 4
			if s.high[from] == s.high[to] {
				continue
			}
			t := scale.Linear{}.Normalize(s.values[from], s.values[to], level)
			x, y = append(x, scale.Lerp(cornerX[from], cornerX[to], t)), append(y, scale.Lerp(cornerY[from], cornerY[to], t))
			if len(x)%3 == 2 { // a segment is complete; a square is crossed an even number of times
				x, y = append(x, math.NaN()), append(y, math.NaN())
			}
		}
	}
	return x, y
}
