package fig

import (
	"math"
	"math/rand/v2"
	"slices"

	"metrolab/metro"
	"metrolab/metro/fig/internal/polyline"
)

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
		f.addPath(c, path, pi, slices.Max(pi)*float64(k+2)/float64(len(ends)+2))
	}
	return f
}

// addPath adds a path, and a dot at its target. On a line it is drawn at the given height.
func (f *Figure) addPath(c *metro.Chain, path []int, pi []float64, height float64) {
	var x, y []float64
	for step, state := range path {
		at := placeOf(c, state, pi)
		switch c.Dim() {
		case 0:
			at = polyline.Point{X: float64(step), Y: float64(state)}
		case 1:
			at.Y = height
		}
		if step > 0 {
			// A move across a periodic boundary leaves by one side of the picture and comes in by the other.
			if axis, _ := periodicCrossing(c, path[step-1], state); axis == 0 || axis == 1 {
				out, in := midway(c, path[step-1], state, pi), midway(c, state, path[step-1], pi)
				if c.Dim() == 1 {
					out.Y, in.Y = height, height
				}
				x, y = append(x, out.X, math.NaN(), in.X), append(y, out.Y, math.NaN(), in.Y)
			}
		}
		x, y = append(x, at.X), append(y, at.Y)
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
	// draw chooses a state in one pass, by weighted reservoir sampling.
	draw := func(states []int) (chosen int) {
		total, even := 0.0, rng.IntN(4) == 0
		for _, state := range states {
			weight := 1.0
			if !even {
				weight = max(pi[state], 1e-300) // a state whose π has underflowed can still be drawn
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
