package network

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// MaxFall is the greatest fall between successive levels that [LowerWalls] leaves in a wall.
const MaxFall = 1e5

// LowerWalls brings log masses that fall below -1e14, as at a hard wall, within the range of the
// solvers, whose numbers end at e^±1e15. It changes them in place and returns the originals, or nil
// if there is no need.
//
// The levels below -1e9 keep their order and their differences up to MaxFall. So the only rates
// that change are below e^-MaxFall before and after, and no eigenvalue much above that can tell.
// With fewer than 1e9 levels, none ends below about -1e14.
func LowerWalls(logMass []float64) (original []float64) {
	const foot = -1e9
	if floats.Min(logMass) >= -1e14 {
		return nil
	}
	original = slices.Clone(logMass)
	levels := slices.Compact(slices.Sorted(slices.Values(logMass)))
	lowered := slices.Clone(levels)
	for i := len(levels) - 2; i >= 0; i-- {
		if levels[i] < foot {
			lowered[i] = lowered[i+1] - min(levels[i+1]-levels[i], MaxFall)
		}
	}
	for state, l := range logMass {
		i, _ := slices.BinarySearch(levels, l)
		logMass[state] = lowered[i]
	}
	return original
}
