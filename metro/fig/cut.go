package fig

import (
	"metrolab/metro"
	"metrolab/metro/fig/internal/typeset"
)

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
				x, y = append(x, at.X), append(y, at.Y)
			}
		}
	}
	f := Stationary(c).Title("Bottleneck over π: conductance " + typeset.FromLog(cut.Conductance, cut.LogConductance))
	if x == nil {
		return f
	}
	return f.Scatter(x, y).Named("cut")
}
