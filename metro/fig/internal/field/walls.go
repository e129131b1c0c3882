package field

import (
	"math"
	"slices"

	"metrolab/metro/fig/internal/scale"
)

// WithoutWalls returns the range of the values less any walls, and whether there are such.
//
// Walls are what an energy has: the least value lies inside the region of finite values, and towards its
// edge they rise so steeply that half of them lie in the lowest eighth of the range. The range then ends at
// the median, or at the highest peak if that is higher, so none is cut off. The same holds upside down,
// as for a log density.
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
	rim, peak := math.Inf(1), math.Inf(-1) // the least value on the edge, and the highest peak
	for cell, v := range g.Values {
		if v *= sign; !scale.Finite(v) {
			continue
		}
		values = append(values, v)
		i, j := cell%g.NX, cell/g.NX
		if v < rim && g.onEdge(i, j) {
			rim = v
		}
		if v > peak && g.isPeak(i, j, sign) {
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

// sides are the steps to the four neighbours that share a side with a cell.
var sides = [...][2]int{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}

// finiteAt returns the value in column i of row j, or NaN if there is no such cell or it is not finite.
func (g *Field) finiteAt(i, j int) float64 {
	if i < 0 || j < 0 || i >= g.NX || j >= g.NY || !scale.Finite(g.Values[j*g.NX+i]) {
		return math.NaN()
	}
	return g.Values[j*g.NX+i]
}

// onEdge reports whether a cell has a side beyond which there is no finite value.
func (g *Field) onEdge(i, j int) bool {
	return slices.ContainsFunc(sides[:], func(d [2]int) bool { return math.IsNaN(g.finiteAt(i+d[0], j+d[1])) })
}

// isPeak reports whether sign times the field is as high in a cell as in any of its eight neighbours. On the
// edge the top of a wall is so too, but a peak levels off towards the edge, as that of a periodic density does.
func (g *Field) isPeak(i, j int, sign float64) bool {
	const rounding = 1e-6 // of a slope, so that a straight wall does not seem to level off
	at := func(di, dj int) float64 { return sign * g.finiteAt(i+di, j+dj) }
	top := at(0, 0)
	for n := range 9 {
		if at(n%3-1, n/3-1) > top {
			return false
		}
	}
	for _, d := range sides {
		beyond, below, further := at(d[0], d[1]), at(-d[0], -d[1]), at(-2*d[0], -2*d[1])
		if levelsOff := top-below <= (1-rounding)*(below-further); math.IsNaN(beyond) && !levelsOff {
			return false
		}
	}
	return true
}
