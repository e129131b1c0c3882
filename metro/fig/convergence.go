package fig

import (
	"fmt"
	"math"
	"slices"

	"metrolab/metro"
	"metrolab/metro/fig/internal/scale"
)

// Convergence draws the total-variation and L² distances from π against time, each beside its bound
// from the gap. Time is on a logarithmic axis unless it spans less than a factor of 100.
func Convergence(r *metro.Convergence) *Figure {
	if r == nil || len(r.Times) == 0 {
		return New().failf("the convergence is nil or empty; compute one with Converge")
	}
	panel := func(title string, distance, bound []float64) *Figure {
		f := New().XLabel("time").Title(title)
		if scale.ExtentOf(distance).Empty() {
			return f.XLim(0, 1).YLim(0, 1).Title(title + " is out of range")
		}
		if len(r.Times) == 1 {
			f.Scatter(r.Times, distance)
		} else {
			f.Line(r.Times, distance)
		}
		if f.Named("exact"); !scale.ExtentOf(bound).Empty() {
			f.Line(r.Times, bound).Dashed().Named("bound")
		}
		if e := scale.ExtentOf(r.Times); e.Hi >= 100*e.Positive {
			f.LogX()
		}
		return f
	}
	variation := slices.Clone(r.TV)
	for k, v := range variation {
		if math.IsNaN(v) { // it is below 1e-10, which a linear axis cannot tell from 0
			variation[k] = 0
		}
	}
	tv, l2 := panel("Total variation", variation, r.TVBound).YLim(0, 1.04), panel("L² distance", r.L2, r.L2Bound)
	if scale.ExtentOf(r.L2).Hi > 0 {
		l2.LogY()
	}
	return Panels(tv, l2).Resize(pageWidth, 380).Title(fmt.Sprintf("Distance from π %v", r.Dynamics))
}
