package fig

import (
	"math"
	"math/rand/v2"
	"slices"

	"metrolab/metro"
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
	f, load := overEdges(b.Chain, loads, "Load over W, for gap ≥ "+fromLog(b.Value, b.LogValue), func(e metro.EdgeLoad) float64 { return e.LogLoad })
	at := midway(b.Chain, b.Worst.From, b.Worst.To, load)
	f.Scatter([]float64{at.x}, []float64{at.y}).Color(seriesColors[1]).Named("worst edge")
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
	top := extentOf(values).hi
	for state, l := range values {
		values[state] = math.Exp(l - top)
	}
	f := overStates(c, values, name)
	if f.bar != nil {
		return f.ColorLim(0, 1), values
	}
	return f.YLim(0, 1.05), values
}

// Paths draws some paths of a bound over π. The ends are states in pairs: from, to, from, to, and
// so on, for which see [metro.Chain.StateAt]. With none it draws four long paths between states
// drawn from π. On a line each path has a height of its own, and off a grid it is drawn step by step.
func Paths(b *metro.Congestion, ends ...int) *Figure {
	if b == nil || b.Chain == nil {
		return New().failf(noCongestion)
	}
	if len(ends)%2 != 0 {
		return New().failf("Paths got %d states; give them in pairs from, to", len(ends))
	}
	c, pi := b.Chain, b.Chain.Pi()
	for _, state := range ends {
		if state < 0 || state >= c.Len() {
			return New().failf("Paths got state %d; choose from 0 to %d", state, c.Len()-1)
		}
	}
	if len(ends) == 0 {
		ends = typicalEnds(b, pi)
	}
	f := New().XLabel("step").YLabel("state").Title("Paths")
	if c.Dim() > 0 {
		f = Stationary(c).Title("Paths over π")
	}
	for k := 0; k < len(ends); k += 2 {
		path := b.Path(ends[k], ends[k+1])
		if path == nil {
			return f.failf("the bound has no path from state %d to state %d; start where the density is positive, and end at one of its Targets", ends[k], ends[k+1])
		}
		f.trace(c, path, pi, slices.Max(pi)*float64(k+2)/float64(len(ends)+2))
	}
	return f
}

// trace adds a path, and a dot at its target. On a line it is drawn at the given height.
func (f *Figure) trace(c *metro.Chain, path []int, pi []float64, height float64) {
	var x, y []float64
	for step, state := range path {
		at := placeOf(c, state, pi)
		switch c.Dim() {
		case 0:
			at = xy{float64(step), float64(state)}
		case 1:
			at.y = height
		}
		if step > 0 {
			// A move across a seam leaves by one side of the picture and comes in by the other.
			if axis, _ := seamBetween(c, path[step-1], state); axis == 0 || axis == 1 {
				out, in := midway(c, path[step-1], state, pi), midway(c, state, path[step-1], pi)
				if c.Dim() == 1 {
					out.y, in.y = height, height
				}
				x, y = append(x, out.x, math.NaN(), in.x), append(y, out.y, math.NaN(), in.y)
			}
		}
		x, y = append(x, at.x), append(y, at.y)
	}
	with := seriesColors[1+len(f.series)/2%4] // these show on both ends of the heat map's scale
	f.Line(x, y).latest("Paths", func(s *series) { s.color, s.dashed = with, false })
	f.Scatter(x[len(x)-1:], y[len(y)-1:]).Color(with)
}

// typicalEnds returns the ends of a few paths, each the longest of some that are drawn at random.
// One state in four is drawn evenly, so that a sharp peak does not take them all.
func typicalEnds(b *metro.Congestion, pi []float64) (ends []int) {
	const paths, tries = 4, 4
	rng := rand.New(rand.NewPCG(1, 1))
	draw := func(states []int) (chosen int) {
		total, even := 0.0, rng.IntN(4) == 0
		for _, state := range states {
			weight := 1.0
			if !even {
				weight = max(pi[state], 1e-300)
			}
			if total += weight; rng.Float64()*total <= weight {
				chosen = state
			}
		}
		return chosen
	}
	var sources []int
	for state, l := range b.Chain.LogPi() {
		if !math.IsInf(l, -1) {
			sources = append(sources, state)
		}
	}
	targets := b.Targets()
	for range paths {
		var longest []int
		for range tries {
			if path := b.Path(draw(sources), draw(targets)); len(path) > len(longest) {
				longest = path
			}
		}
		ends = append(ends, longest[0], longest[len(longest)-1])
	}
	return ends
}
