package markov

import (
	"fmt"
	"math"
	"slices"

	"metrolab/metro/internal/network"
	"metrolab/metro/internal/wide"
)

// DependsOnWalls reports whether the network has lowered walls, and a result with the given logarithm
// may depend on their height. Lowering changes only rates below e^-MaxFall, so a result within e^(±MaxFall/2)
// is safe by a factor of e^(MaxFall/2). An exact zero or infinity is safe too.
func (c *Chain) DependsOnWalls(log float64) bool {
	return c.trueLogMass != nil && math.Abs(log) > network.MaxFall/2 && !math.IsInf(log, 0)
}

// CheckWalls fails if one of the logarithms of a result may depend on the height of a wall.
func (c *Chain) CheckWalls(what string, logs ...float64) error {
	if !slices.ContainsFunc(logs, c.DependsOnWalls) {
		return nil
	}
	return fmt.Errorf("metro: the %s depends on a wall of %.3g in the log density, which is out of reach: cap the energy, or forbid the wall with +Inf", what, -slices.Min(c.trueLogMass))
}

// CheckEigenvalue is like [Chain.CheckWalls] for an eigenvalue of I - M.
func (c *Chain) CheckEigenvalue(value wide.Float) error {
	if c.trueLogMass == nil || value.IsZero() || value.Log() > -network.MaxFall/2 {
		return nil
	}
	return fmt.Errorf("metro: the log density spans %.3g and an eigenvalue is below exp(%g), which is out of reach: cap the energy, or forbid its highest points with +Inf",
		-slices.Min(c.trueLogMass), -network.MaxFall/2)
}
