package marginal

import (
	"cmp"
	"slices"

	"metrolab/metro/fig/internal/isoline"
)

// A Joint is the marginal law of two coordinates, on cells of varying size.
type Joint struct {
	x, y          *Law
	mass, density []float64 // cell (i, k) is at k*len(x.mass) + i
}

// NewJoint sums the results of [Integrate] over every axis but across and up.
func NewJoint(marginals []Law, masses []float64, across, up int) *Joint {
	j := &Joint{x: &marginals[across], y: &marginals[up]}
	nx := len(j.x.mass)
	j.mass = make([]float64, nx*len(j.y.mass))
	index := make([]int, len(marginals))
	for cell, mass := range masses {
		for a := range index {
			index[a], cell = cell%len(marginals[a].mass), cell/len(marginals[a].mass)
		}
		j.mass[index[up]*nx+index[across]] += mass
	}
	for cell, mass := range j.mass {
		j.density = append(j.density, mass/j.x.Width(cell%nx)/j.y.Width(cell/nx))
	}
	return j
}

// Level returns the density above which lies the given share of the mass. It is lowered a little, so
// that a contour passes round a plateau and not through its rounding errors.
func (j *Joint) Level(share float64) (density float64) {
	order := make([]int, len(j.mass))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(j.density[b], j.density[a]) })
	for _, cell := range order {
		if density, share = j.density[cell], share-j.mass[cell]; share <= 0 {
			break
		}
	}
	return density * (1 - 1e-9)
}

// Contour returns the line on which the density has a level, as segments with NaN between them.
func (j *Joint) Contour(level float64) (x, y []float64) {
	return isoline.Segments(j.x.centres(), j.y.centres(), j.density, level)
}
