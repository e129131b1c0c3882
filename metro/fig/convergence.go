package fig

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"metrolab/metro"
	"metrolab/metro/fig/internal/scale"
)

// Convergence draws the distance from π that the dynamics name against time, under its bound from the gap.
// Beside total variation it draws the L² distance. Time is on a logarithmic axis unless it spans less than a factor of 100.
func Convergence(r *metro.Convergence) *Figure {
	if r == nil || len(r.Times) == 0 {
		return New().failf("the convergence is nil or empty; compute one with Converge")
	}
	d := r.Dynamics.Distance
	if d != metro.TotalVariation {
		f := distanceCurve(d, r.Times, r.Values, r.Bound, boundName(r.Dynamics))
		return f.Title(fmt.Sprintf("%s %v", f.Plot().Title.Text, r.Dynamics))
	}
	variation := slices.Clone(r.TV)
	for k, v := range variation {
		if math.IsNaN(v) { // it is below 1e-10, which a linear axis cannot tell from 0
			variation[k] = 0
		}
	}
	tv, l2 := distanceCurve(d, r.Times, variation, r.TVBound, "bound"), distanceCurve(metro.L2, r.Times, r.L2, r.L2Bound, "bound")
	return Panels(tv, l2).Resize(pageWidth, 380).Title(fmt.Sprintf("Distance from π %v", r.Dynamics))
}

// boundName gives the bound's formula where it is the well-known one.
func boundName(d metro.Dynamics) string {
	if d.Distance == metro.Sup && d.String() == (metro.Dynamics{}).String() {
		return "exp(−λt)/π*"
	}
	return "bound"
}

func distanceCurve(d metro.Distance, times, values, bound []float64, boundName string) *Figure {
	title := strings.ToUpper(d.String()[:1]) + d.String()[1:]
	f := New().XLabel("time").Title(title)
	if scale.ExtentOf(values).Empty() {
		return f.XLim(0, 1).YLim(0, 1).Title(title + " is out of range")
	}
	if len(times) == 1 {
		f.Scatter(times, values)
	} else {
		f.Line(times, values)
	}
	if f.Named("exact"); !scale.ExtentOf(bound).Empty() {
		f.Line(times, bound).Dashed().Named(boundName)
	}
	if e := scale.ExtentOf(times); e.Hi >= 100*e.Positive {
		f.LogX()
	}
	if d == metro.TotalVariation || d == metro.Separation {
		return f.YLim(0, 1.04)
	}
	if scale.ExtentOf(values).Hi > 0 {
		f.LogY()
	}
	return f
}
