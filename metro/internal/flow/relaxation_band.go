package flow

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

const (
	// One factor serves times within this ratio. The basis is smallest at σt = bandCentre, and grows slowly
	// above that and fast below leastSigmaTime. All three are empirical.
	bandWidth, bandCentre, leastSigmaTime = 64, 12, 3
	// A lull ends when λt reaches lullEnd for the fastest mode that is left. Its laws are polynomials in t,
	// through lullNodes times within a ratio of lullWidth from its end. The remainder is then at most
	// 2·(0.1·15/64)⁷/7!·T₇(17/15) = 3e-14 of each mode.
	lullEnd, lullNodes, lullWidth = 0.1, 7, 16
)

// seriesNoise is the rounding error of a coefficient of a decay, which extrapolation magnifies.
const seriesNoise = 10 * coefficientNoise

// A decay is exp(-λt) as a function of the resolvent at σ.
type decay struct {
	sigma     float64
	sigmaTime float64   // σt, or NaN if only the series will do
	coefs     []float64 // of its Chebyshev series in 2R - I
}

func newDecay(sigma, sigmaTime float64, f func(ratio float64) float64) decay {
	coefs := resolventSeries(f)
	for len(coefs) > 1 && math.Abs(coefs[len(coefs)-1]) <= seriesNoise {
		coefs = coefs[:len(coefs)-1]
	}
	return decay{sigma, sigmaTime, coefs}
}

// decay returns the decay up to time number k, at the σ of its band.
func (r *Relaxation) decay(k int) decay {
	t := r.times[k]
	if end, ok := r.lull(t); ok {
		sigma := bandSigma(end/lullWidth, end)
		return newDecay(sigma, math.NaN(), extrapolatedDecay(sigma*t, sigma*end))
	}
	// Each band begins at the first time that is not in an earlier one.
	first, last := 0, r.early-1
	for last < k {
		for first, last = last+1, last+1; last+1 < len(r.times) && r.times[last+1] <= bandWidth*r.times[first]; {
			last++
		}
	}
	sigma := bandSigma(r.times[first], r.times[last])
	return newDecay(sigma, sigma*t, func(ratio float64) float64 { return math.Exp(-sigma * t * ratio) })
}

// bandSigma returns the σ for the times from first to last.
func bandSigma(first, last float64) float64 {
	return max(bandCentre/(math.Sqrt(first)*math.Sqrt(last)), leastSigmaTime/first)
}

// lull reports whether a time lies in a lull, long before its end. In a lull the fast modes have died out
// and the others have hardly begun to fall, which in a metastable chain can last for hundreds of decades.
func (r *Relaxation) lull(t float64) (end float64, ok bool) {
	// The fast modes add at most exp(-λt)/√π(start) to the sum of magnitudes, and π is at least mass/states.
	g := r.course.net
	dead := (math.Log(float64(g.Len()))-g.LogMass[r.start])/2 - math.Log(sumTolerance)
	for j := 1; j < len(r.logValues); j++ {
		if r.logValues[j]+math.Log(t) >= math.Log(dead) {
			end = min(lullEnd*math.Exp(-r.logValues[j-1]), r.times[len(r.times)-1])
			return end, t*lullWidth <= end
		}
	}
	return 0, false
}

// extrapolatedDecay returns the function of λ/σ that stands for exp(-λt) in a lull, given σt and σ·end. It is
// the polynomial in t through the decays at Chebyshev's points of the band that closes the lull. So it is
// right for the slow modes, and 0 for the fast ones.
func extrapolatedDecay(at, end float64) func(ratio float64) float64 {
	var nodes, weights, decays [lullNodes]float64
	for i := range nodes {
		share := (1 + math.Cos(math.Pi*float64(i)/(lullNodes-1))) / 2
		nodes[i] = end * (share + (1-share)/lullWidth)
	}
	for i := range weights {
		weights[i] = 1
		for j, node := range nodes {
			if j != i {
				weights[i] *= (at - node) / (nodes[i] - node)
			}
		}
	}
	return func(ratio float64) float64 {
		for i, node := range nodes {
			decays[i] = math.Exp(-node * ratio)
		}
		return floats.Dot(weights[:], decays[:])
	}
}
