package fig

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot"

	"metrolab/metro"
	"metrolab/metro/fig/internal/scale"
	"metrolab/metro/fig/internal/typeset"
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
	if slices.ContainsFunc(s.Bounds, func(b *metro.Bounds) bool { return b.Lower.LogValue < minLog }) {
		height = func(log float64) float64 { return log / math.Ln10 }
		f.YLabel("log₁₀ gap")
	} else {
		f.LogY().YLabel("gap")
	}
	var upper, gap, lower []float64
	for _, b := range s.Bounds {
		upper, gap, lower = append(upper, height(b.Upper.LogValue)), append(gap, height(b.LogGap)), append(lower, height(b.Lower.LogValue))
	}
	name := func(what string, slope float64) string {
		return what + ", slope " + typeset.Minus(fmt.Sprintf("%.2f", slope))
	}
	f.Line(x, upper).Color(seriesColors[1]).Dashed().Named(name("upper", s.UpperSlope))
	f.Line(x, gap).Color(seriesColors[0]).Named(name("gap", s.Slope))
	f.Line(x, lower).Color(seriesColors[2]).Dashed().Named(name("lower", s.LowerSlope))
	return f.Scatter(x, gap).Color(seriesColors[0])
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
	f.plot.X.Scale, f.plot.X.Tick.Marker = scale.Log{}, ticks
}
