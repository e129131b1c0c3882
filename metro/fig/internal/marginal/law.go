package marginal

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/fig/internal/binning"
	"metrolab/metro/fig/internal/scale"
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

// MaxDim is the most dimensions that a target may have.
const MaxDim = len(resolutions)

// Beyond the histogram the cells reach at least minReach times its width, unless a wall comes first, and
// up to maxReach times to take in the farthest draw or a wall.
const minReach, maxReach = 200, 1e6

// A Window says where the draws of one coordinate are.
type Window struct {
	Shown scale.Extent // on a linear axis, without the long tails
	All   scale.Extent
}

// A Law is the marginal law of one coordinate, on cells of varying width.
type Law struct {
	binning.Bins
	mass   []float64
	linear []float64 // those of the edges that suit a linear axis
}

// newLaw lays cells over the part of [lo, hi] that is within reach of the draws.
func newLaw(w Window, lo, hi float64, dim int) Law {
	inner := scale.Extent{Lo: max(w.Shown.Lo, lo), Hi: min(w.Shown.Hi, hi)}
	r := resolutions[dim-1]
	// A sliver of a cell at a wall would show a density that is singular there so high as to flatten the bars.
	cell := (inner.Hi - inner.Lo) / float64(r.cells)
	if inner.Lo-lo < cell/2 {
		inner.Lo = lo
	}
	if hi-inner.Hi < cell/2 {
		inner.Hi = hi
	}
	width := inner.Hi - inner.Lo
	// outward returns the edges of growing cells, going from an end of the histogram towards a wall.
	outward := func(from, farthest, wall float64) []float64 {
		room := math.Abs(wall - from)
		if !scale.Finite(wall) {
			room = max(minReach*width, 4*math.Abs(farthest-from))
		}
		room = min(room, maxReach*width)
		var edges []float64
		for cell, gone := max(width/float64(r.cells), ieee.MinNormal), 0.0; gone < room; cell *= r.growth {
			if gone += cell; gone > room-cell/2 {
				gone = room
			}
			edges = append(edges, from+math.Copysign(gone, wall-from))
		}
		return edges
	}
	linear := outward(inner.Lo, w.All.Lo, lo)
	slices.Reverse(linear)
	linear = slices.Compact(slices.Concat(linear, scale.Spaced(inner.Lo, inner.Hi, r.cells, false), outward(inner.Hi, w.All.Hi, hi)))

	// Cells that span a large ratio are split, down to below the least positive draw. Cells 2% wide
	// look smooth on a logarithmic axis. They also resolve a density that is singular at 0.
	floor := max(w.All.Positive/4, binning.MinWidth)
	logRatio := max(0.02, (ieee.Log(max(inner.Hi, floor))-ieee.Log(floor))/float64(r.logCells))
	edges := []float64{linear[0]}
	for i, to := range linear[1:] {
		if from := max(linear[i], floor); to > from && to <= inner.Hi {
			edges = append(edges, scale.Spaced(from, to, max(int((ieee.Log(to)-ieee.Log(from))/logRatio+0.5), 1), true)...)
		}
		edges = append(edges, to)
	}
	b := binning.NewBins(edges, false, 0)
	return Law{b, make([]float64, b.Len()), linear}
}

func (m *Law) centres() []float64 {
	x := make([]float64, m.Len())
	for i := range x {
		x[i] = m.Centre(i)
	}
	return x
}

// coarsened returns the law on the cells that suit a linear axis.
func (m *Law) coarsened() *Law {
	c := &Law{Bins: binning.Bins{Edges: m.linear}, mass: make([]float64, len(m.linear)-1)}
	cell := 0
	for i, mass := range m.mass {
		if m.Edges[i] >= c.Edges[cell+1] {
			cell++
		}
		c.mass[cell] += mass
	}
	return c
}

// Curve returns the density over shown, and beyond it as far as there is visible mass, at points that
// suit a linear or a logarithmic axis.
func (m *Law) Curve(shown scale.Extent, log bool) (x, density []float64) {
	if !log {
		m = m.coarsened()
	}
	var weight []float64 // the mass in a unit of length on the axis
	offset := 0          // the cell of x[0]
	for i, mass := range m.mass {
		if log && m.Edges[i] <= 0 {
			offset++
			continue
		}
		x, density = append(x, m.Centre(i)), append(density, mass/m.Width(i))
		if weight = append(weight, mass/m.Width(i)); log {
			weight[i-offset] *= m.Centre(i)
		}
	}
	if len(x) == 0 {
		return nil, nil
	}
	visible := 0.005 * floats.Max(weight) // about two pixels of a plot that is 400 high
	hidden := func(i int) bool {
		return weight[i] < visible && (m.Edges[offset+i+1] <= shown.Lo || m.Edges[offset+i] >= shown.Hi)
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
