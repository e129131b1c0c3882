package fig

import (
	"fmt"
	"math"

	"metrolab/metro"
	"metrolab/metro/fig/internal/scale"
	"metrolab/metro/fig/internal/typeset"
)

// Quadrature draws the size of the error of each grid against N, on logarithmic axes, with the order.
func Quadrature(q *metro.Quadrature) *Figure {
	if q == nil || len(q.Sizes) == 0 {
		return New().failf("the quadrature is nil or empty; compute one with NormalisingConstant or Expectation")
	}
	var sizes, errs []float64
	for k, n := range q.Sizes {
		sizes, errs = append(sizes, float64(n)), append(errs, math.Abs(q.Errors[k]))
	}
	if scale.ExtentOf(errs).Empty() {
		return New().failf("one grid shows no error; give more sizes, or the exact value with Against")
	}
	f := Line(sizes, errs).Scatter(sizes, errs).Color(seriesColors[0]).YLabel("size of the error")
	if f.sizeAxis(sizes); scale.ExtentOf(errs).Hi > 0 {
		f.LogY()
	}
	title := "Error of the " + q.Name
	if !math.IsNaN(q.Order) {
		title += ", of order N^{" + typeset.Minus(fmt.Sprintf("%.2f", -q.Order)) + "}"
	}
	return f.Title(title)
}
