package network

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Cliff is the greatest fall between successive levels that [Tame] leaves in a wall.
const Cliff = 1e5

// Tame brings log masses that fall below -1e14, as at a hard wall, within the range of the
// solvers, whose numbers end at e^±1e15. It changes them in place and returns the originals, or nil
// if there is no need.
//
// The levels below -1e9 keep their order and their differences up to Cliff. So the only rates
// that change are below e^-Cliff before and after, and no eigenvalue much above that can tell.
// With fewer than 1e9 levels, none ends below about -1e14.
func Tame(logMass []float64) (original []float64) {
	const foot = -1e9
	if floats.Min(logMass) >= -1e14 {
		return nil
	}
	original = slices.Clone(logMass)
	levels := slices.Compact(slices.Sorted(slices.Values(logMass)))
	tamed := slices.Clone(levels)
	for i := len(levels) - 2; i >= 0; i-- {
		if levels[i] < foot {
			tamed[i] = tamed[i+1] - min(levels[i+1]-levels[i], Cliff)
		}
	}
	for state, l := range logMass {
		i, _ := slices.BinarySearch(levels, l)
		logMass[state] = tamed[i]
	}
	return original
}
