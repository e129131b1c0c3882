package fig

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro"
	"metrolab/metro/internal/ieee"
)

// resolutions gives for each dimension the number of equal cells under a histogram, the ratio
// between successive cells beyond it, and the most cells that are added for a logarithmic axis.
// They keep the target's evaluations to a few million.
var resolutions = [...]struct {
	cells    int
	growth   float64
	logCells int
}{{1000, 1.002, 1000}, {200, 1.07, 100}, {56, 1.4, 24}}

// The cells reach so many widths of the histogram beyond it: at least the first, and up to the
// second to take in the farthest draw or a wall of the box.
const leastReach, greatestReach = 200, 1e6

// A window says where the draws of one coordinate are.
type window struct {
	shown extent // on a linear axis, without the long tails
	all   extent
}

func (v *variable) window() window { return window{v.divide(axis{}, 0, maxBars).shown, v.all} }

// A marginal is the law of one coordinate, on cells of varying width.
type marginal struct {
	bins
	mass   []float64
	linear []float64 // those of the edges that suit a linear axis
}

// newMarginal lays cells over the part of [lo, hi] that is within reach of the draws.
func newMarginal(w window, lo, hi float64, dim int) marginal {
	inner := extent{lo: max(w.shown.lo, lo), hi: min(w.shown.hi, hi)}
	r := resolutions[dim-1]
	// A sliver of a cell at a wall would show a density that is singular there so high as to flatten the bars.
	cell := (inner.hi - inner.lo) / float64(r.cells)
	if inner.lo-lo < cell/2 {
		inner.lo = lo
	}
	if hi-inner.hi < cell/2 {
		inner.hi = hi
	}
	width := inner.hi - inner.lo
	outward := func(from, farthest, wall float64) []float64 {
		room := math.Abs(wall - from)
		if !finite(wall) {
			room = max(leastReach*width, 4*math.Abs(farthest-from))
		}
		room = min(room, greatestReach*width)
		var edges []float64
		for cell, gone := max(width/float64(r.cells), ieee.MinNormal), 0.0; gone < room; cell *= r.growth {
			if gone += cell; gone > room-cell/2 {
				gone = room
			}
			edges = append(edges, from+math.Copysign(gone, wall-from))
		}
		return edges
	}
	linear := outward(inner.lo, w.all.lo, lo)
	slices.Reverse(linear)
	linear = slices.Compact(slices.Concat(linear, spaced(inner.lo, inner.hi, r.cells, false), outward(inner.hi, w.all.hi, hi)))

	// Cells that span a large ratio are split, down to below the least positive draw. Cells 2% wide
	// look smooth on a logarithmic axis. They also resolve a density that is singular at 0.
	floor := max(w.all.positive/4, narrowest)
	logRatio := max(0.02, (ieee.Log(max(inner.hi, floor))-ieee.Log(floor))/float64(r.logCells))
	edges := []float64{linear[0]}
	for i, to := range linear[1:] {
		if from := max(linear[i], floor); to > from && to <= inner.hi {
			edges = append(edges, spaced(from, to, max(int((ieee.Log(to)-ieee.Log(from))/logRatio+0.5), 1), true)...)
		}
		edges = append(edges, to)
	}
	b := newBins(edges, false, 0)
	return marginal{b, make([]float64, b.len()), linear}
}

// coarsened returns the law on the cells that suit a linear axis.
func (m *marginal) coarsened() *marginal {
	c := &marginal{bins: bins{edges: m.linear}, mass: make([]float64, len(m.linear)-1)}
	cell := 0
	for i, mass := range m.mass {
		if m.edges[i] >= c.edges[cell+1] {
			cell++
		}
		c.mass[cell] += mass
	}
	return c
}

// integrate returns the marginals of the target, and the mass of each of the cells that they span,
// the first axis varying fastest.
func integrate(t metro.Target, windows []window) ([]marginal, []float64, error) {
	dim := t.Dim()
	lo, hi := t.Box()
	if lo == nil {
		lo, hi = slices.Repeat([]float64{math.Inf(-1)}, dim), slices.Repeat([]float64{math.Inf(1)}, dim)
	}
	marginals, logWidths, cells := make([]marginal, dim), make([][]float64, dim), 1
	for a, w := range windows {
		switch {
		case w.shown.hi <= lo[a] || w.shown.lo >= hi[a]:
			return nil, nil, fmt.Errorf("the draws, %v, are outside the %v; give the target that was sampled", w.shown, t)
		case !finite(2*greatestReach*(w.shown.hi-w.shown.lo) + max(-w.shown.lo, w.shown.hi)):
			return nil, nil, fmt.Errorf("the draws, %v, are too far apart to integrate over; rescale them", w.shown)
		}
		marginals[a] = newMarginal(w, lo[a], hi[a], dim)
		for i := range marginals[a].len() {
			logWidths[a] = append(logWidths[a], ieee.Log(marginals[a].width(i)))
		}
		cells *= marginals[a].len()
	}

	logMass, x := make([]float64, cells), make([]float64, dim)
	for cell := range logMass {
		logVolume, underBars := 0.0, true
		for a, rest := 0, cell; a < dim; a++ {
			m, shown := &marginals[a], windows[a].shown
			i := rest % len(m.mass)
			x[a], rest = m.centre(i), rest/len(m.mass)
			logVolume += logWidths[a][i]
			underBars = underBars && x[a] >= shown.lo && x[a] <= shown.hi
		}
		l, err := t.LogAt(x)
		switch {
		case err != nil && underBars:
			return nil, nil, err
		case err != nil: // a formula may overflow far from where it was meant to be used
			l = math.Inf(-1)
		}
		logMass[cell] = l + logVolume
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
		if marginals[a].escapes(windows[a].shown, lo[a], hi[a]) {
			return nil, nil, fmt.Errorf("the %v does not decay along %s, so it cannot be normalised; give it a box near the draws with On", t, axisNames[a])
		}
	}
	return marginals, masses, nil
}

// escapes reports whether over 2% of the mass lies in the far half of the cells' reach beyond shown,
// on a side where they end before the box does.
func (m *marginal) escapes(shown extent, lo, hi float64) bool {
	first, last := m.edges[0], m.edges[m.len()]
	far, slack := 0.0, (last-first)*1e-9
	for i, mass := range m.mass {
		if c := m.centre(i); first > lo+slack && c < first/2+shown.lo/2 || last < hi-slack && c > last/2+shown.hi/2 {
			far += mass
		}
	}
	return far > 0.02
}

// curve returns the density over shown, and beyond it as far as there is visible mass, at points that
// suit a linear or a logarithmic axis.
func (m *marginal) curve(shown extent, log bool) (x, density []float64) {
	if !log {
		m = m.coarsened()
	}
	var weight []float64 // the mass in a unit of length on the axis
	offset := 0          // the cell of x[0]
	for i, mass := range m.mass {
		if log && m.edges[i] <= 0 {
			offset++
			continue
		}
		x, density = append(x, m.centre(i)), append(density, mass/m.width(i))
		if weight = append(weight, mass/m.width(i)); log {
			weight[i-offset] *= m.centre(i)
		}
	}
	if len(x) == 0 {
		return nil, nil
	}
	visible := 0.005 * floats.Max(weight) // about two pixels
	hidden := func(i int) bool {
		return weight[i] < visible && (m.edges[offset+i+1] <= shown.lo || m.edges[offset+i] >= shown.hi)
	}
	first, last := 0, len(x)-1
	for hidden(first) {
		first++
	}
	for hidden(last) {
		last--
	}
	return x[first : last+1], density[first : last+1]
}
