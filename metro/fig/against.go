package fig

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro"
)

// Against draws the target's density over a histogram; over the panels of a run in two or three
// dimensions, its marginal densities; and over [Hist2D], its contours.
// It calls the target's function before it returns.
//
// The density is normalised by the midpoint rule over the target's box, out to 200 times the width
// of the histogram. The axis is widened to show the mass found there, so a well that the run missed
// appears as a peak with no bars under it.
func (f *Figure) Against(t metro.Target) *Figure {
	if f.Err() != nil {
		return f
	}
	if err := t.Err(); err != nil {
		return f.failf("Against: %w", err)
	}
	if t.Dim() > len(resolutions) {
		return f.failf("Against cannot integrate a target of %d dimensions, only up to %d; draw a known marginal with Panel(i).Curve",
			t.Dim(), len(resolutions))
	}
	if f.hist != nil && f.hist.plane != nil {
		return f.againstPlane(t)
	}
	// The panels of one run follow each other, starting at coordinate 0.
	var panels []*Figure
	f.each(func(p *Figure) { panels = append(panels, p) })
	for group := range slices.Chunk(panels, t.Dim()) {
		shown := make([]extent, len(group))
		for i, p := range group {
			switch {
			case p.hist == nil || p.hist.plane != nil:
				return f.failf("Against needs a histogram; call it on fig.Hist or fig.Hist2D, or draw a function with Curve")
			case p.hist.dim != t.Dim():
				return f.failf("Against got a %d-D target for %d-D draws; give the target that was sampled", t.Dim(), p.hist.dim)
			case p.hist.coordinate != i || len(group) != t.Dim():
				return f.failf("Against needs all %d coordinates of the run; call it on the whole of fig.Hist(run)", t.Dim())
			}
			shown[i] = p.hist.shown
		}
		marginals, _, err := integrate(t, shown)
		if err != nil {
			return f.failf("Against: %w", err)
		}
		for i, p := range group {
			x, density := marginals[i].curve(shown[i])
			p.add(&series{x: x, y: density, about: "the target's density, highest at " + number(x[firstPeak(density)])})
			if i == len(group)-1 {
				p.hist.bars.name = "draws"
				p.Named("target")
			}
		}
	}
	return f
}

// resolutions gives for each dimension the number of equal cells under a histogram, and the ratio
// between successive cells beyond it.
var resolutions = [...]struct {
	cells  int
	growth float64
}{{1000, 1.002}, {200, 1.07}, {56, 1.4}}

const integrationReach = 200 // in widths of the histogram

// A marginal is the law of one coordinate, on cells of varying width.
type marginal struct {
	edges, mass []float64
}

func (m *marginal) centre(i int) float64 { return m.edges[i]/2 + m.edges[i+1]/2 }
func (m *marginal) width(i int) float64  { return m.edges[i+1] - m.edges[i] }

// newMarginal lays cells over the part of [lo, hi] that is within reach of shown.
func newMarginal(shown extent, lo, hi float64, dim int) marginal {
	inner := extent{lo: max(shown.lo, lo), hi: min(shown.hi, hi)}
	r := resolutions[dim-1]
	width := inner.hi - inner.lo
	outward := func(from, wall float64) []float64 {
		var edges []float64
		room := min(math.Abs(wall-from), integrationReach*width)
		for cell, gone := width/float64(r.cells), 0.0; gone < room; cell *= r.growth {
			if gone += cell; gone > room-cell/2 {
				gone = room
			}
			edges = append(edges, from+math.Copysign(gone, wall-from))
		}
		return edges
	}
	edges := outward(inner.lo, lo)
	slices.Reverse(edges)
	edges = slices.Compact(slices.Concat(edges, floats.Span(make([]float64, r.cells+1), inner.lo, inner.hi), outward(inner.hi, hi)))
	return marginal{edges, make([]float64, len(edges)-1)}
}

// integrate returns the marginals of the target, and the mass of each of the cells that they span,
// the first axis varying fastest. shown is the range of the draws along each axis.
func integrate(t metro.Target, shown []extent) ([]marginal, []float64, error) {
	dim := t.Dim()
	lo, hi := t.Box()
	if lo == nil {
		lo, hi = slices.Repeat([]float64{math.Inf(-1)}, dim), slices.Repeat([]float64{math.Inf(1)}, dim)
	}
	marginals, cells := make([]marginal, dim), 1
	for a := range marginals {
		switch {
		case shown[a].hi <= lo[a] || shown[a].lo >= hi[a]:
			return nil, nil, fmt.Errorf("the draws, %v, are outside the %v; give the target that was sampled", shown[a], t)
		case !finite(2 * integrationReach * (shown[a].hi - shown[a].lo)):
			return nil, nil, fmt.Errorf("the draws, %v, are too far apart to integrate over; rescale them", shown[a])
		}
		marginals[a] = newMarginal(shown[a], lo[a], hi[a], dim)
		cells *= len(marginals[a].mass)
	}

	logMass, x := make([]float64, cells), make([]float64, dim)
	for cell := range logMass {
		volume, underBars := 1.0, true
		for a, rest := 0, cell; a < dim; a++ {
			m := &marginals[a]
			i := rest % len(m.mass)
			x[a], rest = m.centre(i), rest/len(m.mass)
			volume *= m.width(i) / (shown[a].hi - shown[a].lo)
			underBars = underBars && x[a] >= shown[a].lo && x[a] <= shown[a].hi
		}
		l, err := t.LogAt(x)
		switch {
		case err != nil && underBars:
			return nil, nil, err
		case err != nil: // a formula may overflow far from where it was meant to be used
			l = math.Inf(-1)
		}
		logMass[cell] = l + math.Log(volume)
	}
	logTotal := floats.LogSumExp(logMass)
	if !finite(logTotal) {
		return nil, nil, fmt.Errorf("the density of the %v is zero around the draws; give the target that was sampled", t)
	}
	masses := logMass
	for cell, l := range logMass {
		mass := math.Exp(l - logTotal)
		masses[cell] = mass
		for a, rest := 0, cell; a < dim; a++ {
			m := marginals[a].mass
			m[rest%len(m)] += mass
			rest /= len(m)
		}
	}
	for a := range marginals {
		if marginals[a].escapes(lo[a], hi[a]) {
			return nil, nil, fmt.Errorf("the %v does not decay along %s, so it cannot be normalised; give it a box near the draws with On", t, axisNames[a])
		}
	}
	return marginals, masses, nil
}

// escapes reports whether much of the mass lies in the far half of the cells' reach, on a side where
// they end before the box does.
func (m *marginal) escapes(lo, hi float64) bool {
	all := extent{lo: m.edges[0], hi: m.edges[len(m.mass)]}
	far, slack := 0.0, (all.hi-all.lo)*1e-9
	for i, mass := range m.mass {
		if c := m.centre(i); all.lo > lo+slack && c < all.at(0.25) && m.width(i) > m.width(i+1) ||
			all.hi < hi-slack && c > all.at(0.75) && m.width(i) > m.width(i-1) {
			far += mass
		}
	}
	return far > 0.02
}

// curve returns the density over shown, and beyond it as far as there is visible mass.
func (m *marginal) curve(shown extent) (x, density []float64) {
	for i, mass := range m.mass {
		x, density = append(x, m.centre(i)), append(density, mass/m.width(i))
	}
	visible := 0.005 * floats.Max(density)
	hidden := func(i int) bool { return density[i] < visible && (m.edges[i+1] <= shown.lo || m.edges[i] >= shown.hi) }
	first, last := 0, len(x)-1
	for hidden(first) {
		first++
	}
	for hidden(last) {
		last--
	}
	return x[first : last+1], density[first : last+1]
}

// firstPeak returns the first place where a density is greatest to within rounding, so that every
// processor picks the same one of two symmetric peaks.
func firstPeak(density []float64) int {
	nearly := floats.Max(density) * (1 - 1e-9)
	return max(0, slices.IndexFunc(density, func(v float64) bool { return v >= nearly }))
}
