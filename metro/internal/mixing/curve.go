package mixing

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/internal/flow"
	"metrolab/metro/internal/ieee"
	"metrolab/metro/internal/markov"
	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/spectrum"
)

// A Curve holds the distances from π against time. A distance below [flow.Resolution] is NaN.
type Curve struct {
	Times, TV, L2 []float64
	// L2Bound is the first L² distance times exp(-rt), for the rate r of decayRate, or NaN if that underflows.
	L2Bound []float64
	// TVBound is half of L2Bound, by the Cauchy-Schwarz inequality, or 1 if that is less.
	TVBound []float64
	// L2Withheld reports that some L² distance is NaN because it may depend on probabilities that underflow.
	L2Withheld bool
}

// converged is the total-variation distance at which a curve ends.
const converged = 1e-6

// Distances measures at the given times, which must not decrease. If they are nil it takes four times
// in each octave, and fewer on a plateau, until the chain has converged.
func Distances(ctx context.Context, c *markov.Chain, start []float64, discrete bool, times []float64) (*Curve, error) {
	gap, err := spectrum.Gap(ctx, c)
	if err != nil {
		return nil, err
	}
	logGap := gap.Log()
	logRate, err := decayRate(ctx, c, logGap, discrete)
	if err != nil {
		return nil, err
	}
	logPi, pi := stationary(c)
	meter := newL2Meter(logPi, pi, start)
	r := new(Curve)
	chosen := times != nil
	if !chosen {
		// The times run until L2Bound has converged. A periodic chain has no rate, and the gap stands in.
		slowest := logRate
		if math.IsInf(slowest, -1) {
			slowest = logGap
		}
		times = octaves(min(max(meter.logFirst-math.Log(converged), 1)*math.Exp(-slowest), flow.MaxTime), discrete)
	}
	var course flow.Course
	if start == nil {
		course = flow.Every(c.Net, discrete)
	} else {
		course = flow.One(c.Net, discrete, start, logPi)
	}
	measure := func(t float64) (row, error) {
		laws, err := course.At(ctx, t)
		if err != nil {
			return row{}, markov.SolverError(ctx, err)
		}
		fall := math.Exp(logRate + ieee.Log(t))
		return row{t, worstVariation(laws, pi), meter.worst(laws, fall), expInRange(meter.logFirst - fall)}, nil
	}
	if err := r.follow(ctx, times, chosen, measure, course.Keep); err != nil {
		return nil, err
	}
	r.L2Withheld = floats.HasNaN(r.L2)
	for k := range r.Times {
		r.TV[k], r.L2[k] = resolved(r.TV[k]), resolved(r.L2[k])
	}
	return r, nil
}

// expInRange returns the number that has a logarithm, or NaN if it is positive and underflows.
func expInRange(log float64) float64 {
	if log < ieee.LogMinNormal && !math.IsInf(log, -1) {
		return math.NaN()
	}
	return math.Exp(log)
}

// A row holds the distances at one time.
type row struct{ time, tv, l2, bound float64 }

// follow measures at the times. keep makes the time last measured the one from which later ones set out.
//
// Unless the caller chose the times, it stops once the chain has converged, and skips along plateaus:
// distances never rise, so nothing happens between equal ones. A plateau is looked for at each power of
// two after the first four octaves. The skips are of 16 octaves, halved down to 2 as its end is bracketed.
func (r *Curve) follow(ctx context.Context, times []float64, chosen bool, measure func(float64) (row, error), keep func()) error {
	const octave = 4 // the times in one
	pastEnd := 0     // the index of a time at which the latest plateau is known to have ended
	for k := 0; k < len(times); k++ {
		if err := progress.Report(ctx, "following the chain", float64(k)/float64(len(times))); err != nil {
			return err
		}
		d, err := measure(times[k])
		if err != nil {
			return err
		}
		keep()
		if r.add(d); chosen {
			continue
		}
		if d.tv < converged && !(d.l2 > 1) {
			break
		}
		if mantissa, _ := math.Frexp(d.time); mantissa != 0.5 || k < 4*octave || !r.unchanged(len(r.TV)-1-octave, d) {
			continue
		}
		for skip := 16 * octave; skip >= 2*octave; {
			if k+skip >= len(times) || k < pastEnd && k+skip >= pastEnd {
				skip /= 2
			} else if d, err = measure(times[k+skip]); err != nil {
				return err
			} else if r.unchanged(len(r.TV)-1, d) {
				keep()
				r.add(d)
				k += skip
			} else {
				pastEnd = k + skip
			}
		}
	}
	return nil
}

// unchanged reports whether d is within 0.01% of row k, which is too close for a plot to show a change.
func (r *Curve) unchanged(k int, d row) bool {
	const fraction = 0.9999
	return d.tv >= fraction*r.TV[k]-flow.Resolution && !(d.l2 < fraction*r.L2[k]) && math.IsNaN(d.l2) == math.IsNaN(r.L2[k])
}

func (r *Curve) add(d row) {
	r.Times, r.TV, r.L2 = append(r.Times, d.time), append(r.TV, d.tv), append(r.L2, d.l2)
	r.L2Bound, r.TVBound = append(r.L2Bound, d.bound), append(r.TVBound, min(d.bound/2, 1))
}

// octaves returns times up to end that each differ from the last by a power of two, which makes
// them cheap to reach.
func octaves(end float64, discrete bool) []float64 {
	times, least := []float64{0}, 0.25
	if discrete {
		least = 1
	}
	for t := least; len(times) < 2 || t <= end; t += max(least, math.Ldexp(0.25, math.Ilogb(t))) {
		times = append(times, t)
	}
	return times
}
