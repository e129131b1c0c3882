//go:build !linux

package memlimit

import "math"

// unmapped has no limit to report: only Linux enforces ulimit -v.
func unmapped() float64 { return math.Inf(1) }
