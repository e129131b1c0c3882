package metro

import (
	"fmt"
	"math"
	"slices"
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
	// grids, if they approach a limit like a power of N and a fourth grid bears that out, and is the
	// value on the finest if not.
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
	r.Sizes, r.Values, r.LogValues = slices.Clone(q.Sizes), slices.Clone(q.Values), slices.Clone(q.LogValues)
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

// extrapolate fits limit + C·N^-p to the three finest grids. Any three values that close in have
// such a fit, as those of a density with a jump do by chance, so it stands only if it predicts a
// fourth grid: the next coarser, or else one that valueAt is asked for.
func (q *Quadrature) extrapolate(valueAt func(n int) (value wide.Float, ok bool)) {
	last := len(q.values) - 1
	if fit, ok := q.fitFinest(); ok {
		confirmed := last >= 3 && fit.predicts(q.Sizes[last-3], q.values[last-3])
		if !confirmed {
			n := fourthSize(q.Sizes[last-2], q.Sizes[last-1], q.Sizes[last])
			value, ok := valueAt(n)
			confirmed = ok && fit.predicts(n, value)
		}
		if confirmed {
			q.Order = fit.order
			q.measure(fit.limit, "extrapolated")
			return
		}
	}
	q.measure(q.values[last], "the finest grid")
	q.Order, q.Errors[last] = math.NaN(), math.NaN()
}

// A powerLaw is the value limit + miss·(N/size)^-order.
type powerLaw struct {
	limit, miss, noise wide.Float
	size, order        float64
}

func (q *Quadrature) fitFinest() (fit powerLaw, ok bool) {
	last := len(q.values) - 1
	if last < 2 {
		return fit, false
	}
	earlier, later := q.values[last-1].Sub(q.values[last-2]), q.values[last].Sub(q.values[last-1])
	if !q.noise.Less(later.Abs()) {
		return fit, false
	}
	coarse, fine := float64(q.Sizes[last-1])/float64(q.Sizes[last-2]), float64(q.Sizes[last])/float64(q.Sizes[last-1])
	order := orderOf(earlier.Div(later).Float64(), coarse, fine)
	if math.IsNaN(order) {
		return fit, false
	}
	miss := later.Scale(1 / (1 - math.Pow(fine, order)))
	return powerLaw{q.values[last].Sub(miss), miss, q.noise, float64(q.Sizes[last]), order}, true
}

// predicts reports whether the law gives the change from the finest grid to another to within 5%.
// The next term of a true expansion is less than that once the grids resolve the density.
func (p powerLaw) predicts(n int, value wide.Float) bool {
	const tolerance = 0.05
	change := p.miss.Mul(wide.Exp(p.order * math.Log(p.size/float64(n)))).Sub(p.miss)
	surprise := value.Sub(p.limit).Sub(p.miss).Sub(change).Abs()
	return surprise.Less(change.Abs().Scale(tolerance).Add(p.noise))
}

// fourthSize returns a new size among or beside three ascending ones. It is in an arithmetic
// progression with them, so a kink that lies on an edge or a centre of all three does so on it too.
func fourthSize(a, b, c int) int {
	step := b - a
	for rest := c - b; rest != 0; {
		step, rest = rest, step%rest
	}
	switch {
	case c-b > step:
		return b + (c-b)/step/2*step
	case b-a > step:
		return b - step
	}
	return c + step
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
