// Package ieee deals with the bottom of the range of a float64.
package ieee

import "math"

// MinNormal is the least positive float64 that has all 53 bits. Smaller numbers are subnormal, and
// lose a bit with each halving.
const MinNormal = 0x1p-1022

// LogMinNormal is the logarithm of MinNormal.
const LogMinNormal = -1022 * math.Ln2

// LogLeast is the logarithm of the least positive float64.
const LogLeast = -1074 * math.Ln2

// Log is the natural logarithm, right for subnormal numbers too. On amd64 [math.Log] takes them
// for normal ones: it gives -709.09 for 1e-320, whose logarithm is -736.83.
func Log(x float64) float64 {
	if x < MinNormal {
		return math.Log(x*0x1p64) - 64*math.Ln2
	}
	return math.Log(x)
}
