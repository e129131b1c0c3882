package mixing

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/internal/flow"
	"metrolab/metro/internal/ieee"
	"metrolab/metro/internal/markov"
	"metrolab/metro/internal/network"
)

// stationary returns log π, with the true heights of any walls, and π itself.
func stationary(c *markov.Chain) (logPi, pi []float64) {
	for i := range int32(c.Net.Len()) {
		l := c.LogPi(i)
		logPi, pi = append(logPi, l), append(pi, math.Exp(l))
	}
	return logPi, pi
}

// worstVariation returns the greatest total-variation distance of some laws from π.
func worstVariation(laws [][]float64, pi []float64) (worst float64) {
	for _, law := range laws {
		worst = max(worst, floats.Distance(law, pi, 1)/2)
	}
	return min(worst, 1)
}

// resolved returns a probability or a distance, or NaN if it is less than its error may be.
func resolved(v float64) float64 {
	if v < flow.Resolution {
		return math.NaN()
	}
	return v
}

// An l2Meter measures the distance in L²(π), and knows when dropped probabilities could change it.
type l2Meter struct {
	pi, weight []float64 // π and 1/√π
	depth      float64   // -log π*
	logRatio   float64   // of the greatest p/π at the start, and so at any time
	logFirst   float64   // of the distance at the start
}

func newL2Meter(logPi, pi, start []float64) *l2Meter {
	m := &l2Meter{pi: pi, depth: -slices.Min(logPi), logFirst: math.Inf(-1)}
	for _, l := range logPi {
		m.weight = append(m.weight, math.Exp(min(-l/2, 700))) // the cap keeps it finite
	}
	if start == nil {
		m.logRatio, m.logFirst = m.depth, (m.depth+math.Log1p(-math.Exp(-m.depth)))/2
		return m
	}
	for i, p := range start {
		m.logRatio = max(m.logRatio, ieee.Log(p)-logPi[i])
		m.logFirst = network.LogAdd(m.logFirst, 2*ieee.Log(math.Abs(p-pi[i]))-logPi[i])
	}
	m.logFirst /= 2
	return m
}

// worst returns the greatest distance of some laws, at a time when the bound has fallen by exp(-fall).
//
// A probability p < e^-690 that was dropped adds p²/π to the square of the distance. That is
// negligible if no π is below e^-1300, or if no p/π is above e^600.
func (m *l2Meter) worst(laws [][]float64, fall float64) (worst float64) {
	if m.depth > 1300 && min(m.logRatio, m.depth-fall) > 600 {
		return math.NaN()
	}
	excess := make([]float64, len(m.pi))
	for _, law := range laws {
		floats.Mul(floats.SubTo(excess, law, m.pi), m.weight)
		worst = max(worst, floats.Norm(excess, 2))
	}
	return worst
}
