package field

import (
	"math"
	"slices"

	"metrolab/metro/fig/internal/scale"
)

// WithoutWalls returns the range of the values less any walls, and whether there are such.
//
// Walls are what an energy has: the least value lies inside the rectangle, and towards the edge the
// values rise so steeply that half of them lie in the lowest eighth of the range. The range then ends at
// the median, or at the highest local maximum if that is higher, so no peak is cut off. The same holds
// upside down, as for a log density.
func (g *Field) WithoutWalls() (scale.Extent, bool) {
	if lo, hi, ok := g.basin(1); ok {
		return scale.Extent{Lo: lo, Hi: hi}, true
	}
	lo, hi, ok := g.basin(-1)
	return scale.Extent{Lo: -hi, Hi: -lo}, ok
}

// basin returns the range below the walls of sign times the field.
func (g *Field) basin(sign float64) (lo, hi float64, walled bool) {
	// A paraboloid, which needs no help, has its median at a third of its range. Below an eighth, half
	// of the picture would hold only one or two of a dozen contours.
	const steep = 1.0 / 8

	var values []float64
	rim, peak := math.Inf(1), math.Inf(-1) // the least value on the edge, and the highest local maximum
	for cell, v := range g.Values {
		if v *= sign; !scale.Finite(v) {
			continue
		}
		values = append(values, v)
		if i, j := cell%g.NX, cell/g.NX; i == 0 || j == 0 || i == g.NX-1 || j == g.NY-1 {
			rim = min(rim, v)
		} else if v > peak && g.isPeak(cell, sign) {
			peak = v
		}
	}
	if len(values) == 0 || slices.Min(values) >= rim {
		return 0, 0, false
	}
	slices.Sort(values)
	lo, hi = values[0], values[len(values)-1]
	// Exponential walls can still fill the lower half. Three halvings leave an eighth of the picture.
	for halvings := 1; halvings <= 3; halvings++ {
		top := max(values[len(values)>>halvings], peak)
		if top <= lo || (scale.Linear{}).Normalize(lo, hi, top) >= steep {
			break
		}
		hi, walled = top, true
	}
	return lo, hi, walled
}

// isPeak reports whether sign times the field is as high in an inner cell as in its eight neighbours.
func (g *Field) isPeak(cell int, sign float64) bool {
	for _, row := range [...]int{cell - g.NX, cell, cell + g.NX} {
		for _, v := range g.Values[row-1 : row+2] {
			if !(sign*v <= sign*g.Values[cell]) {
				return false
			}
		}
	}
	return true
}
