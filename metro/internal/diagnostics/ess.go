package diagnostics

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// ess returns the effective sample size by Geyer's initial monotone sequence: autocorrelations are
// summed in pairs while the pairs stay positive, each no larger than the one before.
// It leaves each half centred on zero.
func (h halves) ess() float64 {
	total := float64(len(h.values))
	within, pooled := h.variances()
	if pooled == 0 { // the indicator of a quantile that no draw exceeds has no error
		return total
	}
	for c := range slices.Chunk(h.values, h.n) {
		floats.AddConst(-stat.Mean(c, nil), c)
	}
	covariance := autocovariance{halves: h}
	rho := func(lag int) float64 {
		if lag == 0 {
			return 1
		}
		return 1 - (within-covariance.at(lag))/pooled
	}
	tau, least := -1.0, math.Inf(1)
	for lag := 0; ; lag += 2 {
		even := rho(lag)
		pair := even + rho(lag+1)
		if pair <= 0 || lag+1 >= h.n-3 {
			if even > 0 || pair >= 0 {
				tau += even
			}
			// The floor, which is ArviZ's, keeps an antithetic chain from claiming an unbounded ESS.
			return total / max(tau, 1/math.Log10(total))
		}
		least = min(least, pair)
		tau += 2 * least
	}
}

// directLags is the number of lags that cost about as much, one by one, as all do by Fourier transform.
const directLags = 128

// An autocovariance gives the mean autocovariance of centred halves, with divisor n.
type autocovariance struct {
	halves
	all []float64 // at every lag, once a long one has been asked for
}

func (a *autocovariance) at(lag int) float64 {
	if lag < directLags {
		sum := 0.0
		for c := range slices.Chunk(a.values, a.n) {
			sum += floats.Dot(c[:a.n-lag], c[lag:])
		}
		return sum / float64(len(a.values))
	}
	if a.all == nil {
		a.all = a.transform()
	}
	return a.all[lag]
}

// transform inverts the halves' summed power spectrum. Padding to 2n keeps lags from wrapping around.
func (a *autocovariance) transform() []float64 {
	size := 1 << bits.Len(uint(2*a.n-1))
	fft := fourier.NewFFT(size)
	padded := make([]float64, size)
	coefficients, power := make([]complex128, size/2+1), make([]complex128, size/2+1)
	for c := range slices.Chunk(a.values, a.n) {
		copy(padded, c)
		for i, z := range fft.Coefficients(coefficients, padded) {
			power[i] += complex(real(z)*real(z)+imag(z)*imag(z), 0)
		}
	}
	all := fft.Sequence(padded, power)[:a.n]
	floats.Scale(1/(float64(size)*float64(len(a.values))), all)
	return all
}

// Autocorrelation returns the autocorrelation of one chain at every lag. It overwrites the draws.
func Autocorrelation(draws []float64) []float64 {
	floats.AddConst(-PooledMean([][]float64{draws}), draws)
	floats.Scale(1/floats.Norm(draws, math.Inf(1)), draws) // so that squares neither overflow nor underflow
	rho := (&autocovariance{halves: halves{draws, len(draws)}}).transform()
	floats.Scale(1/rho[0], rho)
	return rho
}
