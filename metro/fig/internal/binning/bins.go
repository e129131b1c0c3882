package binning

import (
	"math"
	"slices"

	"metrolab/metro/fig/internal/scale"
)

// Bins divide a range.
type Bins struct {
	// Edges ascend. On a logarithmic axis the first may be 0 or less, where the cell of a level reaches so far.
	Edges []float64
	Shown scale.Extent // what an axis must cover to show them
	Log   bool
	unit  float64 // the spacing of levels that the bins hold whole, or 0
}

// Len returns the number of bins.
func (b Bins) Len() int { return len(b.Edges) - 1 }

// Width returns the width of bin i.
func (b Bins) Width(i int) float64 { return b.Edges[i+1] - b.Edges[i] }

// Density returns the density in bin i if it holds count of total values.
func (b Bins) Density(i int, count float64, total int) float64 {
	switch width := b.Width(i); {
	case b.unit > 0: // so that equally common levels give exactly equal heights
		return count / math.Round(width/b.unit) / float64(total) / b.unit
	case scale.Finite(width):
		return count / float64(total) / width
	}
	return count / float64(total) / 2 / (b.Edges[i+1]/2 - b.Edges[i]/2)
}

// Centre returns the middle of bin i on its axis, or its level if it has just one.
func (b Bins) Centre(i int) float64 {
	if b.Log && b.Width(i) > 1.5*b.unit { // it holds two levels or more, or the values have none
		return math.Sqrt(max(b.Edges[i], b.Shown.Lo)) * math.Sqrt(b.Edges[i+1])
	}
	return b.Edges[i]/2 + b.Edges[i+1]/2
}

// Find returns the bin that holds v, or -1. The last bin holds both of its edges.
func (b *Bins) Find(v float64) int {
	n := b.Len()
	if v < b.Edges[0] || v > b.Edges[n] || b.Log && v <= 0 {
		return -1
	}
	if i := int((v - b.Edges[0]) / (b.Edges[n] - b.Edges[0]) * float64(n)); i >= 0 && i < n && b.Edges[i] <= v && v < b.Edges[i+1] {
		return i // as it is when the bins are equal
	}
	i, onEdge := slices.BinarySearch(b.Edges, v)
	if !onEdge || i == n {
		i--
	}
	return i
}

// NewBins takes over ascending edges, and drops those that coincide. On a logarithmic axis, a first
// bin that reaches 0 is shown from start.
func NewBins(edges []float64, log bool, start float64) Bins {
	edges = slices.Compact(edges)
	b := Bins{Edges: edges, Shown: scale.ExtentOf(edges), Log: log}
	if log && edges[0] <= 0 {
		b.Shown.Lo = max(start, math.SmallestNonzeroFloat64)
		b.Shown.Positive = b.Shown.Lo
	}
	return b
}
