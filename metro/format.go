package metro

import (
	"fmt"
	"math"

	"metrolab/metro/internal/ieee"
	"metrolab/metro/internal/wide"
	"metrolab/metro/numfmt"
)

// inRange returns x, or NaN if a float64 cannot hold it to full precision.
func inRange(x wide.Float) float64 {
	if v := x.Float64(); v >= ieee.MinNormal || x.IsZero() {
		return v
	}
	return math.NaN()
}

// signedInRange is like inRange for a number of either sign.
func signedInRange(v wide.Float) float64 { return math.Copysign(inRange(v.Abs()), v.Float64()) }

// formatLog gives six digits of the number that has a given logarithm, whatever its size.
func formatLog(log float64) string {
	return numfmt.FromLog(log, 'g', 6)
}

// formatWide gives ten digits of a number that is not negative, whatever its size.
func formatWide(x wide.Float) string {
	if x.IsZero() {
		return "0"
	}
	if v := inRange(x); !math.IsNaN(v) {
		return fmt.Sprintf("%.9e", v)
	}
	return numfmt.FromLog(x.Log(), 'e', 9)
}
