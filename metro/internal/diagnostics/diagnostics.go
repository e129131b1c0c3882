package diagnostics

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A Result has the fields of metro.Diagnostics, which documents them.
type Result struct {
	Mean, SD                  float64
	MCSE                      float64
	ESSBulk, ESSTail, ESSMean float64
	Tau                       float64
	RHat                      float64
	ParetoK                   float64
	HeavyTail                 bool
}

// A run is trusted within these limits, which Vehtari et al. recommend for four chains.
const (
	TrustedRHat = 1.01
	TrustedESS  = 400
)

// MinDraws is the shortest chain that can be diagnosed: each half needs two draws for a variance.
const MinDraws = 4

// Of computes all the diagnostics.
func Of(chains [][]float64) Result {
	d, split := diagnoseMean(chains)
	if math.IsNaN(d.ESSMean) {
		return d
	}
	sorted := slices.Concat(chains...)
	slices.Sort(sorted)
	low, high := sortedQuantile(sorted, 0.05), sortedQuantile(sorted, 0.95)
	distances := foldAboutMedian(sorted)
	work := halves{values: sorted[:len(split.values)], n: split.n}
	d.ESSTail = min(work.fill(split, indicatorUpTo(low)).ess(), work.fill(split, indicatorUpTo(high)).ess())

	order := make([]rankedDraw, len(split.values))
	copy(work.values, split.values)
	median := work.rankNormalise(order)
	d.RHat, d.ESSBulk = work.rhat(), work.ess()
	work.fill(split, func(v float64) float64 { return math.Abs(v - median) }).rankNormalise(order)
	if spread := work.rhat(); spread > d.RHat { // NaN if all the draws are equally far from the median
		d.RHat = spread
	}
	d.ParetoK, d.HeavyTail = paretoTail(distances, d.SD, d.ESSBulk)
	return d
}

// OfMean computes at least Mean, MCSE and HeavyTail. It sorts the draws only if one of them is so far
// out that the tail must be examined.
func OfMean(chains [][]float64) Result {
	d, _ := diagnoseMean(chains)
	// The median is within one standard deviation of the mean.
	if farthestFrom(d.Mean, chains) > (HeavyReach-1)*d.SD {
		return Of(chains)
	}
	return d
}

func farthestFrom(centre float64, chains [][]float64) (distance float64) {
	for _, c := range chains {
		distance = max(distance, floats.Max(c)-centre, centre-floats.Min(c))
	}
	return distance
}

// diagnoseMean computes the diagnostics that need no sorting, and returns the split chains if
// there is an ESS.
func diagnoseMean(chains [][]float64) (Result, halves) {
	nan := math.NaN()
	d := Result{Mean: PooledMean(chains), SD: nan, MCSE: nan, ESSBulk: nan, ESSTail: nan, ESSMean: nan, Tau: nan, RHat: nan, ParetoK: nan}
	if math.IsNaN(d.Mean) || math.IsInf(d.Mean, 0) {
		return d, halves{}
	}
	// Squares are taken in this unit, so that they neither overflow nor underflow.
	unit := farthestFrom(d.Mean, chains)
	if unit == 0 {
		d.SD = 0
		return d, halves{}
	}
	standard := func(v float64) float64 { return (v - d.Mean) / unit }
	squares := 0.0
	for _, c := range chains {
		for _, v := range c {
			squares += standard(v) * standard(v)
		}
	}
	d.SD = unit * math.Sqrt(squares/float64(len(chains)*len(chains[0])-1))
	if len(chains[0]) < MinDraws {
		return d, halves{}
	}
	split := splitChains(chains)
	if split.stuck() {
		d.RHat = math.Inf(1)
		return d, halves{}
	}
	d.ESSMean = halves{make([]float64, len(split.values)), split.n}.fill(split, standard).ess()
	d.MCSE, d.Tau = d.SD/math.Sqrt(d.ESSMean), float64(len(split.values))/d.ESSMean
	return d, split
}

// PooledMean returns the mean of all the draws. It sums distances from the first draw, which keeps the digits of a narrow law far from zero.
func PooledMean(chains [][]float64) float64 {
	origin, sum := chains[0][0], 0.0
	for _, c := range chains {
		for _, v := range c {
			sum += v - origin
		}
	}
	return origin + sum/float64(len(chains)*len(chains[0]))
}

// sortedQuantile interpolates linearly between the order statistics, as NumPy does by default.
func sortedQuantile(sorted []float64, p float64) float64 {
	i, fraction := math.Modf(p * float64(len(sorted)-1))
	below, above := sorted[int(i)], sorted[min(int(i)+1, len(sorted)-1)]
	return below + fraction*(above-below)
}

func indicatorUpTo(limit float64) func(float64) float64 {
	return func(v float64) float64 {
		if v <= limit {
			return 1
		}
		return 0
	}
}
