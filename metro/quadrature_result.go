package metro

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"metrolab/metro/internal/quadrature"
	"metrolab/metro/internal/wide"
)

// A Quadrature holds the values that grids of several sizes give for an integral, and their errors.
// A value outside the range of a float64 is NaN if it is too small and infinite if too large, and
// the logarithm of its magnitude is right.
type Quadrature struct {
	// Name says what was integrated.
	Name string
	// Sizes holds the numbers of cells along each axis, ascending.
	Sizes []int
	// Values holds the value on each grid.
	Values, LogValues []float64
	// Limit is the exact value if one was given. Otherwise it is extrapolated from the three finest
	// grids, if they approach a limit like a power of N and a fourth grid bears that out, and is the
	// value on the finest if not.
	Limit, LogLimit float64
	// Errors holds Value/Limit - 1 for each grid, or the Value itself if the Limit is 0 to rounding.
	// It is NaN for a grid that is its own Limit.
	Errors []float64
	// Order is the p for which the errors fall like N^-p, or NaN if they do not show one.
	Order float64

	series quadrature.Series
	source string // of the limit
}

// Against returns a copy whose errors are measured from the exact value.
func (q *Quadrature) Against(exact float64) *Quadrature {
	if !(math.Abs(exact) <= math.MaxFloat64) {
		panic(fmt.Sprintf("metro: Against has the exact value %v: give a finite one, or use AgainstLog", exact))
	}
	return q.against(wide.From(exact))
}

// AgainstLog is like [Quadrature.Against], given the logarithm of the exact value.
func (q *Quadrature) AgainstLog(logExact float64) *Quadrature {
	if !(math.Abs(logExact) <= wide.MaxLog) {
		panic(fmt.Sprintf("metro: AgainstLog has the logarithm %v: give a finite one", logExact))
	}
	return q.against(wide.Exp(logExact))
}

func (q *Quadrature) against(exact wide.Float) *Quadrature {
	r := *q
	r.Sizes, r.Values, r.LogValues = slices.Clone(q.Sizes), slices.Clone(q.Values), slices.Clone(q.LogValues)
	r.series.Sizes = r.Sizes
	r.setLimit(exact, r.series.Order(exact), "exact")
	return &r
}

func (q *Quadrature) setLimit(limit wide.Float, order float64, source string) {
	q.Limit, q.LogLimit, q.Errors = signedInRange(limit), limit.Log(), q.series.Errors(limit)
	q.Order, q.source = order, source
}

// String gives the limit and the order of the error.
func (q *Quadrature) String() string {
	if q == nil || q.series.Values == nil {
		return "empty quadrature"
	}
	text := fmt.Sprintf("%s %s (%s)", q.Name, formatIntegral(q.Limit, q.LogLimit), q.source)
	if math.IsNaN(q.Order) {
		return text + "; the grids show no order of error"
	}
	return text + fmt.Sprintf("; the error is of order N^%.2f", -q.Order)
}

// Summary lists the value and the error on each grid.
func (q *Quadrature) Summary() Table {
	t := Table{Title: "The " + q.Name + " against N", Header: []string{"N", "value", "error"}, Notes: []string{"The limit: " + q.String() + "."}}
	for k, n := range q.Sizes {
		miss := ""
		if !math.IsNaN(q.Errors[k]) {
			miss = fmt.Sprintf("%.3e", q.Errors[k])
		}
		t.Rows = append(t.Rows, []string{strconv.Itoa(n), formatIntegral(q.Values[k], q.LogValues[k]), miss})
	}
	return t
}

func formatIntegral(v, log float64) string {
	if math.Abs(v) <= math.MaxFloat64 {
		return fmt.Sprintf("%.10g", v)
	}
	if math.Signbit(v) {
		return "-" + formatLog(log)
	}
	return formatLog(log)
}
