package metro_test

import (
	"go/parser"
	"math"
	"testing"

	"metrolab/metro"
)

func TestReferenceNormalisingConstants(t *testing.T) {
	type reference struct {
		Dim     int
		LogF    string  `json:"log_f"`
		Exact   float64 `json:"log_integral,string"`
		Riemann []struct {
			N     int
			Log   float64 `json:"log_riemann_sum,string"`
			Error float64 `json:"rel_error,string"`
		}
	}
	orders := map[string]float64{"-5*x": 2, "x*y": 2, "0.5*math.Log(math.Abs(x-0.5))": 1.5, "-0.5*math.Log(x)": 0.5, "5000-5*x": 2}
	for _, ref := range readCases[reference](t, "normalising_constants.json", 9) {
		expr := succeed(parser.ParseExpr(ref.LogF))(t)
		target := metro.LogDensity(func(x []float64) float64 { return evaluateFormula(expr, x) }).InDim(ref.Dim).On(0, 1)
		var sizes []int
		for _, sum := range ref.Riemann {
			sizes = append(sizes, sum.N)
		}
		q := succeed(metro.NormalisingConstant(t.Context(), target, sizes))(t)
		exact := q.AgainstLog(ref.Exact)
		for k, sum := range ref.Riemann {
			checkAbsolute(t, ref.LogF+": log sum", q.LogValues[k], sum.Log, 1e-14*max(1, sum.Log))
			checkRelative(t, ref.LogF+": error", exact.Errors[k], sum.Error, 1e-5)
		}
		if order, known := orders[ref.LogF]; known {
			last := len(sizes) - 1
			checkAbsolute(t, ref.LogF+": order", exact.Order, order, 0.1)
			checkAbsolute(t, ref.LogF+": estimated order", q.Order, order, 0.1)
			checkRelative(t, ref.LogF+": estimated error", q.Errors[last], exact.Errors[last], 0.05)
		}
	}
}

// The midpoint rule gives the mean of x² on [-1, 2] as exactly 1 - 3/(4N²).
func TestExpectationExtrapolatesFromUnevenSizes(t *testing.T) {
	flat := metro.Density(func(float64) float64 { return 2 }).On(-1, 2)
	q := succeed(metro.Expectation(t.Context(), flat, func(x float64) float64 { return -x * x }, []int{50, 7, 10}))(t)
	checkRelative(t, "the value at N = 10", q.Values[1], -0.9925, 1e-14)
	checkRelative(t, "the limit", q.Limit, -1, 1e-12)
	checkRelative(t, "the order", q.Order, 2, 1e-9)
	checkRelative(t, "the error at N = 10", q.Against(-1).Errors[1], -0.0075, 1e-12)

	z := succeed(metro.NormalisingConstant(t.Context(), flat, []int{3, 7, 11}))(t)
	if checkRelative(t, "the constant", z.Limit, 6, 1e-15); !math.IsNaN(z.Order) {
		t.Errorf("exact sums have the order %v", z.Order)
	}
}

// The errors of a density with a jump are erratic, and three of them fit a power of N only by chance.
func TestChanceDoesNotExtrapolate(t *testing.T) {
	disc := metro.Density(func(x, y float64) float64 { return max(0, math.Copysign(1, 1-x*x-y*y)) }).On(-1, 1)
	for n := 5; n < 40; n++ {
		q := succeed(metro.NormalisingConstant(t.Context(), disc, []int{n, 2 * n, 4 * n}))(t)
		if worst := math.Abs(q.Values[1]-math.Pi) + math.Abs(q.Values[2]-math.Pi); !(math.Abs(q.Limit-math.Pi) <= worst) {
			t.Errorf("the values %v give the limit %v", q.Values, q.Limit)
		}
	}
}
