package catalogue

import (
	"fmt"
	"math"

	"metrolab/metro"
)

// A Family is a density on the unit cube for each size of grid. A mistake in its parameters is
// reported by the function that uses its targets.
type Family struct {
	// Name gives the family and its parameters.
	Name string
	// Formula is the logarithm of the density.
	Formula string
	// Dim is the number of axes.
	Dim int
	// The gap is of order N^-Power, and smaller by a factor log N if OverLog is set.
	Power   float64
	OverLog bool

	log func(n float64, x []float64) float64
}

// Target returns the density for a grid of n cells along each axis.
func (f Family) Target(n int) metro.Target { return f.Tempered(n)(1) }

// Tempered returns the function that [metro.SweepKT] takes: it gives the density for a grid of n
// cells along each axis, raised to the power 1/kT.
func (f Family) Tempered(n int) func(kT float64) metro.Target {
	return func(kT float64) metro.Target {
		return metro.Boltzmann(func(x []float64) float64 { return -f.log(float64(n), x) }, kT).InDim(f.Dim).On(0, 1)
	}
}

// Order writes the order of the gap.
func (f Family) Order() string {
	switch {
	case f.OverLog:
		return fmt.Sprintf("1/(N^%.6g log N)", f.Power)
	case f.Power == 0:
		return "1"
	}
	return fmt.Sprintf("N^-%.6g", f.Power)
}

// String gives the name, the formula and the order.
func (f Family) String() string {
	return fmt.Sprintf("%s in %d-D: log F = %s, with a gap of order %s", f.Name, f.Dim, f.Formula, f.Order())
}

// Families is a list of families.
type Families []Family

// All returns the families that exist in a dimension, with parameters on each side of their transitions.
func All(dim int) Families {
	d := float64(dim)
	all := Families{
		Uniform(dim), SmoothExponential(dim), LatticeExponential(dim), Cone(dim), NarrowGaussian(dim),
		PowerPeak(dim, 4), TwoPeaks(dim, d/2), TwoPeaks(dim, d), TwoPeaks(dim, d+2),
		Valley(dim, 0.5), Valley(dim, 1), Valley(dim, 2), AsymmetricValley(dim, 2, 3), DoubleWell(dim, 8),
	}
	if dim >= 2 {
		all = append(all, PointValley(dim, 4))
	}
	if dim == 2 {
		all = append(all, Ridge(), ObliqueValley(), MuellerBrown(20))
	}
	return all
}

// Summary lists the families with their formulas and orders.
func (fs Families) Summary() metro.Table {
	t := metro.Table{
		Header: []string{"family", "d", "log F", "order of the gap"},
		Notes:  []string{"m is the centre of the cube, and s = Σxᵢ - d/2. The orders are measured, not proved."},
	}
	for _, f := range fs {
		t.Rows = append(t.Rows, []string{f.Name, fmt.Sprint(f.Dim), f.Formula, f.Order()})
	}
	return t
}

// String is the text of the Summary.
func (fs Families) String() string { return fs.Summary().String() }

// distance returns the distance from x to the point whose coordinates all equal c.
func distance(x []float64, c float64) float64 {
	var sum float64
	for _, v := range x {
		sum += (v - c) * (v - c)
	}
	return math.Sqrt(sum)
}
