package fig

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"

	"metrolab/metro"
)

// Scaling draws the gap between its best bounds, with their fitted slopes in the legend: against N
// on logarithmic axes, or against 1/kT as an Arrhenius plot. If some value is too small for a
// float64, the vertical axis shows logarithms.
func Scaling(s *metro.Scaling) *Figure {
	if s == nil || len(s.Bounds) == 0 {
		return New().failf("the sweep is nil or empty; compute one with SweepN or SweepKT")
	}
	f, x := New().Resize(720, 400).Title("The gap and its bounds"), slices.Clone(s.Values)
	if s.Arrhenius {
		for k, kT := range x {
			x[k] = 1 / kT
		}
		f.XLabel("1/kT")
	} else {
		f.sizeAxis(x)
	}
	height := math.Exp
	if slices.ContainsFunc(s.Bounds, func(b *metro.Bounds) bool { return b.Lower.LogValue < -690 }) {
		height = func(log float64) float64 { return log / math.Ln10 }
		f.YLabel("log₁₀ gap")
	} else {
		f.LogY().YLabel("gap")
	}
	var upper, gap, lower []float64
	for _, b := range s.Bounds {
		upper, gap, lower = append(upper, height(b.Upper.LogValue)), append(gap, height(b.LogGap)), append(lower, height(b.Lower.LogValue))
	}
	name := func(what string, slope float64) string { return what + ", slope " + minus(fmt.Sprintf("%.2f", slope)) }
	f.Line(x, upper).Color(seriesColors[1]).Dashed().Named(name("upper", s.UpperSlope))
	f.Line(x, gap).Color(seriesColors[0]).Named(name("gap", s.Slope))
	f.Line(x, lower).Color(seriesColors[2]).Dashed().Named(name("lower", s.LowerSlope))
	return f.Scatter(x, gap).Color(seriesColors[0])
}

// Quadrature draws the size of the error of each grid against N, on logarithmic axes, with the order.
func Quadrature(q *metro.Quadrature) *Figure {
	if q == nil || len(q.Sizes) == 0 {
		return New().failf("the quadrature is nil or empty; compute one with NormalisingConstant or Expectation")
	}
	var sizes, errs []float64
	for k, n := range q.Sizes {
		sizes, errs = append(sizes, float64(n)), append(errs, math.Abs(q.Errors[k]))
	}
	if extentOf(errs).empty() {
		return New().failf("one grid shows no error; give more sizes, or the exact value with Against")
	}
	f := Line(sizes, errs).Scatter(sizes, errs).Color(seriesColors[0]).YLabel("size of the error")
	if f.sizeAxis(sizes); extentOf(errs).hi > 0 {
		f.LogY()
	}
	title := "Error of the " + q.Name
	if !math.IsNaN(q.Order) {
		title += ", of order N^{" + minus(fmt.Sprintf("%.2f", -q.Order)) + "}"
	}
	return f.Title(title)
}

// sizeAxis makes the horizontal axis logarithmic in N, with ticks at the ascending sizes
// themselves, as far as their labels have room.
func (f *Figure) sizeAxis(sizes []float64) {
	const room = 0.08 // of the axis, for a label
	f.XLabel("N")
	first, last := sizes[0], sizes[len(sizes)-1]
	if first == last {
		return
	}
	var ticks plot.ConstantTicks
	labelled := 0.0
	for _, n := range sizes {
		tick := plot.Tick{Value: n}
		if math.Log(n/labelled) >= room*math.Log(last/first) {
			tick.Label, labelled = strconv.Itoa(int(n)), n
		}
		ticks = append(ticks, tick)
	}
	margin := math.Pow(last/first, 0.04)
	f.XLim(first/margin, last*margin)
	f.plot.X.Scale, f.plot.X.Tick.Marker = logScale{}, ticks
}

// Convergence draws the total-variation and L² distances from π against time, each beside its bound
// from the gap. Time is on a logarithmic axis unless it spans less than a factor of 100.
func Convergence(r *metro.Convergence) *Figure {
	if r == nil || len(r.Times) == 0 {
		return New().failf("the convergence is nil or empty; compute one with Converge")
	}
	panel := func(title string, distance, bound []float64) *Figure {
		f := New().XLabel("time").Title(title)
		if extentOf(distance).empty() {
			return f.XLim(0, 1).YLim(0, 1).Title(title + " is out of range")
		}
		if len(r.Times) == 1 {
			f.Scatter(r.Times, distance)
		} else {
			f.Line(r.Times, distance)
		}
		if f.Named("exact"); !extentOf(bound).empty() {
			f.Line(r.Times, bound).Dashed().Named("bound")
		}
		if e := extentOf(r.Times); e.hi >= 100*e.positive {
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
	if extentOf(r.L2).hi > 0 {
		l2.LogY()
	}
	return Panels(tv, l2).Resize(pageWidth, 380).Title(fmt.Sprintf("Distance from π %v", r.Dynamics))
}
