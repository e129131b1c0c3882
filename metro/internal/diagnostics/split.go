package diagnostics

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"
)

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
		z := mathext.NormalQuantile((rank - 3.0/8) / (float64(total) + 1.0/4)) // Blom's normal scores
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
