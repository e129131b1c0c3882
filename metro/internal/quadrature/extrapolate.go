package quadrature

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"metrolab/metro/internal/wide"
)

// A Series holds the values of one integral on grids of several sizes.
type Series struct {
	Sizes  []int // ascending
	Values []wide.Float
	Noise  wide.Float // the rounding error of a value
}

// Errors returns value/limit - 1 for each grid, or the value itself if the limit is 0 to rounding.
func (s *Series) Errors(limit wide.Float) (errs []float64) {
	for _, v := range s.Values {
		if s.Noise.Less(limit.Abs()) {
			v = v.Sub(limit).Div(limit)
		}
		errs = append(errs, v.Float64())
	}
	return errs
}

// Order returns the p for which the errors fall like N^-p, by least squares on their logarithms. It
// leaves out errors that are within rounding, and is NaN if fewer than two remain.
func (s *Series) Order(exact wide.Float) float64 {
	var x, y []float64
	for k, v := range s.Values {
		if miss := v.Sub(exact).Abs(); s.Noise.Less(miss) {
			x, y = append(x, math.Log(float64(s.Sizes[k]))), append(y, -miss.Log())
		}
	}
	if len(x) < 2 {
		return math.NaN()
	}
	_, order := stat.LinearRegression(x, y, nil, false)
	return order
}

// Extrapolate fits limit + C·N^-order to the three finest grids: Richardson extrapolation with an
// unknown order. Any three values that close in have such a fit, as those of a density with a jump do
// by chance, so it stands only if it predicts a fourth grid: the next coarser, or else one that valueAt
// is asked for.
func (s *Series) Extrapolate(valueAt func(n int) (value wide.Float, ok bool)) (limit wide.Float, order float64, ok bool) {
	fit, ok := s.fitFinest()
	if !ok {
		return limit, order, false
	}
	last := len(s.Values) - 1
	if last >= 3 && fit.predicts(s.Sizes[last-3], s.Values[last-3]) {
		return fit.limit, fit.order, true
	}
	n := fourthSize(s.Sizes[last-2], s.Sizes[last-1], s.Sizes[last])
	value, ok := valueAt(n)
	return fit.limit, fit.order, ok && fit.predicts(n, value)
}

// A powerLaw is the value limit + miss·(N/size)^-order.
type powerLaw struct {
	limit, miss, noise wide.Float
	size, order        float64
}

// fitFinest returns the law through the last three values, if they differ by more than rounding.
func (s *Series) fitFinest() (fit powerLaw, ok bool) {
	last := len(s.Values) - 1
	if last < 2 {
		return fit, false
	}
	earlier, later := s.Values[last-1].Sub(s.Values[last-2]), s.Values[last].Sub(s.Values[last-1])
	if !s.Noise.Less(later.Abs()) {
		return fit, false
	}
	coarse, fine := float64(s.Sizes[last-1])/float64(s.Sizes[last-2]), float64(s.Sizes[last])/float64(s.Sizes[last-1])
	order := orderOf(earlier.Div(later).Float64(), coarse, fine)
	if math.IsNaN(order) {
		return fit, false
	}
	miss := later.Scale(1 / (1 - math.Pow(fine, order)))
	return powerLaw{s.Values[last].Sub(miss), miss, s.Noise, float64(s.Sizes[last]), order}, true
}

// predicts reports whether the law gives the change from the finest grid to another to within 5%.
// That is an empirical allowance for the next term of the expansion, once the grids resolve the density.
func (p powerLaw) predicts(n int, value wide.Float) bool {
	const tolerance = 0.05
	change := p.miss.Mul(wide.Exp(p.order * math.Log(p.size/float64(n)))).Sub(p.miss)
	residual := value.Sub(p.limit).Sub(p.miss).Sub(change).Abs()
	return residual.Less(change.Abs().Scale(tolerance).Add(p.noise))
}

// fourthSize returns a new size among or beside three ascending ones. It is in an arithmetic
// progression with them, so a kink that lies on an edge or a centre of all three does so on it too.
func fourthSize(a, b, c int) int {
	step := b - a
	for rest := c - b; rest != 0; { // Euclid's algorithm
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
