package metro

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"
)

// Diagnostics says how well several chains have estimated one quantity. But for the tail's shape, the
// definitions are those of Vehtari, Gelman, Simpson, Carpenter and Bürkner (2021), as ArviZ computes them.
//
// All but Mean and SD are NaN where they have no meaning: for chains of fewer than four draws, for
// draws that are not finite, and for chains that never move. None of them can see a region that
// no chain has visited.
type Diagnostics struct {
	// Mean and SD are the mean and the standard deviation of all the draws.
	Mean, SD float64
	// MCSE is the Monte Carlo standard error of Mean, which is SD/√ESSMean.
	MCSE float64
	// ESSBulk, ESSTail and ESSMean are effective sample sizes: the numbers of independent draws that
	// would tell as much about the centre, about the 5% and 95% quantiles, and about the mean.
	ESSBulk, ESSTail, ESSMean float64
	// Tau is the integrated autocorrelation time: the number of draws for each one of ESSMean.
	Tau float64
	// RHat is the rank-normalised split R-hat. It is near 1 when the halves of all the chains agree
	// in location and in spread, and +Inf when they are stuck in different places.
	RHat float64
	// ParetoK is the shape of the tail: the chance of a draw further than x from the median falls as
	// x^(-1/k). It is about 0 or less for a light tail, and NaN if the tail has only a few values.
	ParetoK float64
	// HeavyTail says that k is 1/2 or more, so that Mean, SD and MCSE cannot be trusted. The rest can.
	HeavyTail bool
}

const minDiagnosedDraws = 4

// Diagnose computes the diagnostics of one quantity from its draws in each chain, which may come
// from any sampler. It panics if there are no draws or the chains differ in length.
func Diagnose(chains ...[]float64) Diagnostics {
	d, split := diagnoseMean("Diagnose", chains)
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

// EstimateMean returns the Mean, MCSE and HeavyTail of [Diagnose]. It takes a fraction of the time,
// unless some draw is so far out that the tail must be examined.
func EstimateMean(chains ...[]float64) Estimate {
	d, _ := diagnoseMean("EstimateMean", chains)
	// The median is within one standard deviation of the mean.
	if farthestFrom(d.Mean, chains) > (heavyReach-1)*d.SD {
		d = Diagnose(chains...)
	}
	return d.estimate()
}

func (d Diagnostics) estimate() Estimate { return Estimate{d.Mean, d.MCSE, d.HeavyTail} }

func farthestFrom(centre float64, chains [][]float64) (distance float64) {
	for _, c := range chains {
		distance = max(distance, floats.Max(c)-centre, centre-floats.Min(c))
	}
	return distance
}

// diagnoseMean computes the diagnostics that need no sorting, and returns the split chains if
// there is an ESS.
func diagnoseMean(caller string, chains [][]float64) (Diagnostics, halves) {
	if len(chains) == 0 || len(chains[0]) == 0 {
		panic(fmt.Sprintf("metro: %s got no draws: give a slice of them for each chain", caller))
	}
	for k, c := range chains {
		if len(c) != len(chains[0]) {
			panic(fmt.Sprintf("metro: %s got %d draws in chain %d and %d in chain 0: give as many in each", caller, len(c), k, len(chains[0])))
		}
	}
	nan := math.NaN()
	d := Diagnostics{Mean: pooledMean(chains), SD: nan, MCSE: nan, ESSBulk: nan, ESSTail: nan, ESSMean: nan, Tau: nan, RHat: nan, ParetoK: nan}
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
	if len(chains[0]) < minDiagnosedDraws {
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

// pooledMean sums distances from the first draw, which keeps the digits of a narrow law far from zero.
func pooledMean(chains [][]float64) float64 {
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

// halves holds the first and the last n draws of each chain, as chains of their own, end to end.
// A chain that drifts then disagrees with itself.
type halves struct {
	values []float64
	n      int
}

func splitChains(chains [][]float64) halves {
	n := len(chains[0]) / 2
	h := halves{values: make([]float64, 0, 2*n*len(chains)), n: n}
	for _, c := range chains {
		h.values = append(append(h.values, c[:n]...), c[len(c)-n:]...)
	}
	return h
}

// stuck reports whether every half is constant.
func (h halves) stuck() bool {
	for c := range slices.Chunk(h.values, h.n) {
		if floats.Min(c) != floats.Max(c) {
			return false
		}
	}
	return true
}

// fill sets h to f of each value in from.
func (h halves) fill(from halves, f func(float64) float64) halves {
	for i, v := range from.values {
		h.values[i] = f(v)
	}
	return h
}

// A rankedDraw is a run of equal values at successive places, as rejections leave.
type rankedDraw struct {
	value    float64
	from, to int
}

// rankNormalise replaces each value by the normal quantile of its rank, with ties given their mean
// rank, and returns the median of the old values. order is workspace, as long as the values.
func (h halves) rankNormalise(order []rankedDraw) (median float64) {
	order = order[:0]
	for i, v := range h.values {
		if i > 0 && v == h.values[i-1] {
			order[len(order)-1].to++
		} else {
			order = append(order, rankedDraw{v, i, i + 1})
		}
	}
	slices.SortFunc(order, func(a, b rankedDraw) int {
		switch {
		case a.value < b.value:
			return -1
		case a.value > b.value:
			return 1
		}
		return 0
	})
	total := len(h.values) // even
	for below := 0; len(order) > 0; {
		value, runs, ties := order[0].value, 0, 0
		for ; runs < len(order) && order[runs].value == value; runs++ {
			ties += order[runs].to - order[runs].from
		}
		rank := float64(below) + float64(ties+1)/2
		z := mathext.NormalQuantile((rank - 3.0/8) / (float64(total) + 1.0/4))
		for _, r := range order[:runs] {
			for i := r.from; i < r.to; i++ {
				h.values[i] = z
			}
		}
		for _, middle := range [2]int{total/2 - 1, total / 2} {
			if below <= middle && middle < below+ties {
				median += value / 2
			}
		}
		below, order = below+ties, order[runs:]
	}
	return median
}

// variances returns the mean variance within a half, and the estimate of the law's variance that
// also counts the differences between the halves.
func (h halves) variances() (within, pooled float64) {
	var means []float64
	for c := range slices.Chunk(h.values, h.n) {
		mean, variance := stat.MeanVariance(c, nil)
		means = append(means, mean)
		within += variance
	}
	within /= float64(len(means))
	return within, within*float64(h.n-1)/float64(h.n) + stat.Variance(means, nil)
}

func (h halves) rhat() float64 {
	within, pooled := h.variances()
	return math.Sqrt(pooled / within)
}
