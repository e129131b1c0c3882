package metro

import (
	"fmt"
	"math"
	"strconv"

	"gonum.org/v1/gonum/stat"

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
	// grids, or is the value on the finest if they do not approach a limit like a power of N.
	Limit, LogLimit float64
	// Errors holds Value/Limit - 1 for each grid, or the Value itself if the Limit is 0 to rounding.
	// It is NaN for a grid that is its own Limit.
	Errors []float64
	// Order is the p for which the errors fall like N^-p, or NaN if they do not show one.
	Order float64

	values []wide.Float
	noise  wide.Float // the rounding error of a value
	source string     // of the limit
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
	r.measure(exact, "exact")
	var x, y []float64
	for k, v := range r.values {
		if miss := v.Sub(exact).Abs(); r.noise.Less(miss) {
			x, y = append(x, math.Log(float64(r.Sizes[k]))), append(y, -miss.Log())
		}
	}
	if r.Order = math.NaN(); len(x) >= 2 {
		_, r.Order = stat.LinearRegression(x, y, nil, false)
	}
	return &r
}

// extrapolate fits limit + C·N^-p to the three finest grids.
func (q *Quadrature) extrapolate() {
	for _, v := range q.values {
		q.Values, q.LogValues = append(q.Values, signedInRange(v)), append(q.LogValues, v.Log())
	}
	last := len(q.values) - 1
	if q.Order = math.NaN(); last >= 2 {
		earlier, later := q.values[last-1].Sub(q.values[last-2]), q.values[last].Sub(q.values[last-1])
		if q.noise.Less(later.Abs()) {
			coarse, fine := float64(q.Sizes[last-1])/float64(q.Sizes[last-2]), float64(q.Sizes[last])/float64(q.Sizes[last-1])
			if q.Order = orderOf(earlier.Div(later).Float64(), coarse, fine); !math.IsNaN(q.Order) {
				q.measure(q.values[last].Add(later.Scale(1/(math.Pow(fine, q.Order)-1))), "extrapolated")
				return
			}
		}
	}
	q.measure(q.values[last], "the finest grid")
	q.Errors[last] = math.NaN()
}

// orderOf returns the p for which the successive changes of N^-p have a given ratio, when N grows
// first by the factor coarse and then by fine. It is NaN unless there is one from 0.05 to 50.
func orderOf(ratio, coarse, fine float64) float64 {
	below := func(p float64) bool { return (math.Pow(coarse, p)-1)/(1-math.Pow(fine, -p)) < ratio }
	lo, hi := 0.05, 50.0
	if !below(lo) || below(hi) {
		return math.NaN()
	}
	for hi-lo > 1e-13 {
		if mid := (lo + hi) / 2; below(mid) {
			lo = mid
		} else {
			hi = mid
		}
	}
	return lo
}

func (q *Quadrature) measure(limit wide.Float, source string) {
	q.Limit, q.LogLimit, q.source, q.Errors = signedInRange(limit), limit.Log(), source, nil
	for _, v := range q.values {
		if q.noise.Less(limit.Abs()) {
			v = v.Sub(limit).Div(limit)
		}
		q.Errors = append(q.Errors, v.Float64())
	}
}

func signedInRange(v wide.Float) float64 { return math.Copysign(inRange(v.Abs()), v.Float64()) }

func formatIntegral(v, log float64) string {
	if math.Abs(v) <= math.MaxFloat64 {
		return fmt.Sprintf("%.10g", v)
	}
	if math.Signbit(v) {
		return "-" + formatLog(log)
	}
	return formatLog(log)
}

// String gives the limit and the order of the error.
func (q *Quadrature) String() string {
	if q == nil || q.values == nil {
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
