package fig

import (
	"math"
	"slices"

	"metrolab/metro"
	"metrolab/metro/fig/internal/scale"
	"metrolab/metro/fig/internal/typeset"
)

const noCongestion = "the path bound is nil or empty; compute one with PathBound"

// Congestion draws at each state the greatest load on its edges as a fraction of W, and marks the
// worst edge. Optimised weights level the loads, so a second panel then shows which edges decide
// the bound: those where a change of Q by 1% would change it most, which goes as load·Q/w⁴.
func Congestion(b *metro.Congestion) *Figure {
	if b == nil || b.Chain == nil {
		return New().failf(noCongestion)
	}
	loads := b.Loads()
	f, load := overEdges(b.Chain, loads, "Load over W, for gap ≥ "+typeset.FromLog(b.Value, b.LogValue), func(e metro.EdgeLoad) float64 { return e.LogLoad })
	at := midway(b.Chain, b.Worst.From, b.Worst.To, load)
	f.Scatter([]float64{at.X}, []float64{at.Y}).Color(seriesColors[1]).Named("worst edge")
	if b.Rounds == 0 {
		return f
	}
	shares, _ := overEdges(b.Chain, loads, "Influence on the bound", func(e metro.EdgeLoad) float64 { return e.LogLoad + e.LogQ - 4*e.LogWeight })
	return Panels(f, shares)
}

// overEdges draws at each state the greatest value on its edges, as a fraction of the greatest of
// all. It also returns those fractions.
func overEdges(c *metro.Chain, edges []metro.EdgeLoad, name string, log func(metro.EdgeLoad) float64) (*Figure, []float64) {
	values := slices.Repeat([]float64{math.NaN()}, c.Len())
	for _, e := range edges {
		for _, state := range [...]int{e.From, e.To} {
			if l := log(e); !(values[state] > l) {
				values[state] = l
			}
		}
	}
	top := scale.ExtentOf(values).Hi
	for state, l := range values {
		values[state] = math.Exp(l - top)
	}
	f := overStates(c, values, name, "share")
	if f.bar != nil {
		return f.ColorLim(0, 1), values
	}
	return f.YLim(0, 1.05), values
}
