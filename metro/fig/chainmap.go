package fig

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro"
)

// Stationary draws the stationary probability of each state of a chain: a curve on a line, and a
// heat map on a square. On more axes each point of the map has the greatest value behind it. Any
// other chain is drawn against the number of the state.
func Stationary(c *metro.Chain) *Figure {
	if c == nil || c.Len() == 0 {
		return New().failf("the chain is nil or empty; make one with Grid")
	}
	pi := c.Pi()
	for state, l := range c.LogPi() {
		if math.IsInf(l, -1) {
			pi[state] = math.NaN()
		}
	}
	return overStates(c, pi, "π")
}

// Profile draws a law, a hitting time or a committor, as [Stationary] draws π. If some value is too
// large for a float64 it draws the logarithms.
func Profile(p *metro.Profile) *Figure {
	if p == nil || p.Chain == nil {
		return New().failf("the profile is nil or empty; compute one with Evolve, HittingTime or Committor")
	}
	if extentOf(p.LogValues).hi < 700 {
		return overStates(p.Chain, slices.Clone(p.Values), p.Name)
	}
	return overStates(p.Chain, floats.ScaleTo(make([]float64, len(p.LogValues)), 1/math.Ln10, p.LogValues), "log₁₀ of the "+p.Name)
}

// Cut draws a bottleneck over π, by marking the edges that leave its set. On more than two axes it
// marks those in the plane of the most probable state's later coordinates.
func Cut(cut *metro.Cut) *Figure {
	if cut == nil || cut.Chain == nil {
		return New().failf("the cut is nil or empty; compute one with Bottleneck")
	}
	c := cut.Chain
	pi, inside := c.Pi(), make([]bool, c.Len())
	for _, state := range cut.States {
		inside[state] = true
	}
	behind := depthOf(c)
	layer := firstPeak(pi) % behind
	var x, y []float64
	for _, from := range cut.States {
		for to := range c.LogMoves(from) {
			if !inside[to] && (from%behind == layer || to%behind == layer) {
				at := midway(c, from, to, pi)
				x, y = append(x, at.x), append(y, at.y)
			}
		}
	}
	f := Stationary(c).Title("Bottleneck over π: conductance " + fromLog(cut.Conductance, cut.LogConductance))
	if x == nil {
		return f
	}
	return f.Scatter(x, y).Named("cut")
}

// overStates draws a value for each state of a chain.
func overStates(c *metro.Chain, values []float64, name string) *Figure {
	lo, hi := c.Box()
	switch c.Dim() {
	case 0:
		return Scatter(nil, values).XLabel("state").Title(name)
	case 1:
		return Line(c.Centres(0), values).XLabel("x").XLim(lo[0], hi[0]).Title(name)
	}
	shape, behind := c.Shape(), depthOf(c)
	g := &field{nx: shape[0], ny: shape[1], x: extentOf([]float64{lo[0], hi[0]}), y: extentOf([]float64{lo[1], hi[1]})}
	g.joinEnds(c, 2)
	g.values = slices.Repeat([]float64{math.NaN()}, g.nx*g.ny)
	for state, v := range values {
		column := state / behind
		if cell := &g.values[column%g.ny*g.nx+column/g.ny]; v > *cell || math.IsNaN(*cell) {
			*cell = v
		}
	}
	if c.Dim() > 2 {
		name += " (greatest over the other axes)"
	}
	return New().addField(g).XLabel("x").YLabel("y").Title(name)
}

// depthOf returns the number of states that share a point of a chain's picture.
func depthOf(c *metro.Chain) int {
	if shape := c.Shape(); len(shape) > 2 {
		return c.Len() / (shape[0] * shape[1])
	}
	return 1
}

// placeOf returns where overStates puts a state, given the values that it draws.
func placeOf(c *metro.Chain, state int, values []float64) xy {
	switch point := c.Point(state); len(point) {
	case 0:
		return xy{float64(state), values[state]}
	case 1:
		return xy{point[0], values[state]}
	default:
		return xy{point[0], point[1]}
	}
}

// midway returns the place of the middle of an edge. That of an edge across a periodic seam is on the
// side of its first end, and off a grid it is the first end itself.
func midway(c *metro.Chain, from, to int, values []float64) xy {
	a, b := placeOf(c, from, values), placeOf(c, to, values)
	if c.Dim() == 0 {
		return a
	}
	middle := xy{a.x/2 + b.x/2, a.y/2 + b.y/2}
	switch axis, wall := seamBetween(c, from, to); axis {
	case 0:
		middle.x = wall
	case 1:
		middle.y = wall
	}
	return middle
}
