package binning

import (
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
)

// The numbers of periods, in the bulk of the values, that alias against the usual bins. The bins can
// show fewer, and each bin averages over enough of any more.
const minPeriods, maxPeriods = 24, 512

// findPeriodicity returns the lattice about whose levels a sorted sample gathers, even if they overlap, as
// the energies of an Ising lattice in a weak field do. It looks for a peak in the Fourier spectrum of
// a fine histogram of the bulk: its frequency gives the spacing, and its phase the origin.
func findPeriodicity(sample []float64) lattice {
	const (
		cells      = 16 * maxPeriods // so that little of a finer lattice is folded into the range searched
		padding    = 8               // finds the phase at either end to 1/32 of a period
		weakest    = 0.05            // of the mean density; a weaker modulation does not show in the bars
		prominence = 8               // times the median amplitude around it, which Rayleigh noise exceeds with probability 2^-(8²)
	)
	if len(sample) < 1000 { // the noise in each bar then hides any aliasing
		return lattice{}
	}
	lo, hi := quantile(sample, tailShare), quantile(sample, 1-tailShare)
	counts := make([]float64, cells*padding)
	for _, v := range sample {
		if t := (v - lo) / (hi - lo); t > 0 && t < 1 {
			// Hann's window keeps the ends of the range out of the spectrum, and each value is shared by two cells.
			sine := math.Sin(math.Pi * t)
			cell, part := math.Modf(t * cells)
			counts[int(cell)] += sine * sine * (1 - part)
			counts[int(cell)+1] += sine * sine * part
		}
	}
	spectrum := fourier.NewFFT(len(counts)).Coefficients(nil, counts)
	amplitudes := make([]float64, 2*maxPeriods*padding+1)
	for k := range amplitudes {
		amplitudes[k] = cmplx.Abs(spectrum[k])
	}
	// The fundamental is the first strong peak: its harmonics can be as strong.
	k, last := minPeriods*padding, maxPeriods*padding
	for strong := slices.Max(amplitudes[k:last]) / 2; k < last && (amplitudes[k] < strong || amplitudes[k] < amplitudes[k+1]); {
		k++
	}
	background := quantile(slices.Sorted(slices.Values(amplitudes[k/2:2*k])), 0.5)
	if !(amplitudes[k] > max(weakest*amplitudes[0], prominence*background)) {
		return lattice{}
	}
	// Uneven levels, about one to a period, make a broad peak too. They are no lattice, so ask for
	// three distinct values in a period.
	if distinct := len(slices.Compact(slices.Clone(sample))); distinct < 3*k/padding {
		return lattice{}
	}
	spacing := (hi - lo) * padding / float64(k)
	return lattice{lo - cmplx.Phase(spectrum[k])/(2*math.Pi)*spacing, spacing}
}
