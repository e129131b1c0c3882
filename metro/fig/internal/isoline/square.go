package isoline

import (
	"iter"
	"math"
	"slices"
)

// A square has four neighbouring points of a grid at its corners. They are numbered anticlockwise
// from the lower left, and side k runs from corner k to the next.
type square struct {
	i, j   int // of corner 0
	values [4]float64
	high   [4]bool // whether each value is above the level
}

// crossedSquares yields, row by row, the squares that have corners on both sides of a level and none
// without a value. Point (i, j) has the value values[j*nx+i].
func crossedSquares(nx, ny int, values []float64, level float64) iter.Seq[square] {
	return func(yield func(square) bool) {
		for j := range ny - 1 {
			below, above := values[j*nx:][:nx], values[(j+1)*nx:][:nx]
			for i := range nx - 1 {
				v := [4]float64{below[i], below[i+1], above[i+1], above[i]}
				high := [4]bool{v[0] > level, v[1] > level, v[2] > level, v[3] > level}
				if high[0] == high[1] && high[1] == high[2] && high[2] == high[3] || slices.ContainsFunc(v[:], math.IsNaN) {
					continue
				}
				if !yield(square{i, j, v, high}) {
					return
				}
			}
		}
	}
}
