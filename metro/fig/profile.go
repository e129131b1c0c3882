package fig

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro"
	"metrolab/metro/fig/internal/scale"
)

// Stationary draws the stationary probability of each state of a chain: a curve on a line, and a
// heat map on a square. On more axes each point of the map has the greatest value behind it. Any
// other chain is drawn against the number of the state.
func Stationary(c *metro.Chain) *Figure {
	if c == nil || c.Len() == 0 {
		return New().failf("the chain is nil or empty; make one with Grid")
	}
	return overStates(c, withoutRemoved(c, c.Pi()), "π", "")
}

// Profile draws a law, a hitting time or a committor, as [Stationary] draws π. If some value is too
// large for a float64 it draws the logarithms.
func Profile(p *metro.Profile) *Figure {
	if p == nil || p.Chain == nil {
		return New().failf("the profile is nil or empty; compute one with Evolve, HittingTime or Committor")
	}
	if scale.ExtentOf(p.LogValues).Hi < 700 { // exp overflows at 709.8
		return overStates(p.Chain, slices.Clone(p.Values), p.Name, p.Name)
	}
	name := "log₁₀ of the " + p.Name
	return overStates(p.Chain, floats.ScaleTo(make([]float64, len(p.LogValues)), 1/math.Ln10, p.LogValues), name, name)
}
