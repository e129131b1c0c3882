package metro

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/internal/flow"
	"metrolab/metro/internal/ieee"
	"metrolab/metro/internal/progress"
)

// A Convergence holds the distance of a chain from π against time. A distance has an absolute error
// below 1e-10, relative where it exceeds 1, so a smaller one is not known, and is NaN.
type Convergence struct {
	// Dynamics is the start and the kind of time.
	Dynamics Dynamics
	// Times is ascending.
	Times []float64
	// TV is the total-variation distance, half the sum of |p - π|.
	TV []float64
	// L2 is the norm of p/π - 1 in L²(π). It is also NaN where it may depend on probabilities below
	// 1e-300, which needs a start at which π is below 1e-260.
	L2 []float64
	// L2Bound is the first L² distance times exp(-gap·t). From the worst start that distance is
	// √((1 - π*)/π*). In discrete time the factor is max(1 - gap, -β)^t: see [MinEigenvalue].
	// It is NaN if it is too small for a float64.
	L2Bound []float64
	// TVBound is half of L2Bound, or 1 if that is less.
	TVBound []float64
	// Periodic reports that the time is discrete and the chain is periodic, so that it need not converge.
	Periodic bool

	l2Withheld bool // some L² distance may depend on probabilities that underflow
}

// converged is the distance at which Converge stops.
const converged = 1e-6

// Converge returns the distances from π at four times in each octave, and fewer on a plateau, until
// the chain is within 1e-6 of it. The worst start is limited to [MaxWorstStartStates] states.
func Converge(ctx context.Context, c *Chain, d Dynamics) (*Convergence, error) {
	return c.converge(ctx, d, nil)
}

// ConvergeAt is like [Converge] at the given times, which must not decrease.
func ConvergeAt(ctx context.Context, c *Chain, times []float64, d Dynamics) (*Convergence, error) {
	if len(times) == 0 || !slices.IsSorted(times) {
		return nil, fmt.Errorf("metro: ConvergeAt has %d times: give at least one, in ascending order", len(times))
	}
	for _, t := range times {
		if err := d.checkTime(t); err != nil {
			return nil, err
		}
	}
	return c.converge(ctx, d, times)
}

func (c *Chain) converge(ctx context.Context, d Dynamics, times []float64) (*Convergence, error) {
	if err := c.checkIrreducible(); err != nil {
		return nil, err
	}
	start, err := d.start(ctx, c)
	if err != nil {
		return nil, err
	}
	if start == nil && c.net.Len() > MaxWorstStartStates {
		return nil, fmt.Errorf("metro: the worst start is limited to %d states, and the chain has %d: use a coarser grid, or give one start, as in Dynamics{From: metro.Cell(...)}",
			MaxWorstStartStates, c.net.Len())
	}
	gap, err := wideGap(ctx, c)
	if err != nil {
		return nil, err
	}
	logGap := gap.Log()
	logRate, err := c.decayRate(ctx, logGap, d.Discrete)
	if err != nil {
		return nil, err
	}
	logPi, pi := c.netLogPi()
	meter := newL2Meter(logPi, pi, start)
	r := &Convergence{Dynamics: d, Periodic: d.Discrete && flow.Periodic(c.net)}
	r.Dynamics.Law = slices.Clone(d.Law)
	chosen := times != nil
	if !chosen {
		slowest := logRate
		if math.IsInf(slowest, -1) {
			slowest = logGap
		}
		times = octaves(min(max(meter.logFirst-math.Log(converged), 1)*math.Exp(-slowest), flow.MaxTime), d.Discrete)
	}
	var course flow.Course
	if start == nil {
		course = flow.Every(c.net, d.Discrete)
	} else {
		course = flow.One(c.net, d.Discrete, start, logPi)
	}
	measure := func(t float64) (distances, error) {
		laws, err := course.At(ctx, t)
		if err != nil {
			return distances{}, solverError(ctx, err)
		}
		fall := math.Exp(logRate + ieee.Log(t))
		return distances{t, worstVariation(laws, pi), meter.worst(laws, fall), expInRange(meter.logFirst - fall)}, nil
	}
	if err := r.follow(ctx, times, chosen, measure, course.Keep); err != nil {
		return nil, err
	}
	r.l2Withheld = floats.HasNaN(r.L2)
	for k := range r.Times {
		r.TV[k], r.L2[k] = resolved(r.TV[k]), resolved(r.L2[k])
	}
	return r, nil
}

// resolved returns a probability or a distance, or NaN if it is less than its error may be.
func resolved(v float64) float64 {
	if v < flow.Resolution {
		return math.NaN()
	}
	return v
}

// expInRange returns the number that has a logarithm, or NaN if it is positive and underflows.
func expInRange(log float64) float64 {
	if log < logMinNormal && !math.IsInf(log, -1) {
		return math.NaN()
	}
	return math.Exp(log)
}

// formatDistance writes a total variation, which is NaN only if it is too small to be known.
func formatDistance(tv float64, digits int) string {
	if math.IsNaN(tv) {
		return fmt.Sprintf("< %g", flow.Resolution)
	}
	return fmt.Sprintf("%.*g", digits, tv)
}

// distances holds one row of a Convergence.
type distances struct{ time, tv, l2, bound float64 }

// follow measures at the times. Unless the caller chose them, it stops once the chain has
// converged, and leaps along plateaus: distances never rise, so nothing happens between equal ones.
func (r *Convergence) follow(ctx context.Context, times []float64, chosen bool, measure func(float64) (distances, error), keep func()) error {
	const octave = 4 // times
	fallen := 0      // a time, by its index, at which the latest plateau is known to have ended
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
		if mantissa, _ := math.Frexp(d.time); mantissa != 0.5 || k < 4*octave || !r.level(len(r.TV)-1-octave, d) {
			continue
		}
		for leap := 16 * octave; leap >= 2*octave; {
			if k+leap >= len(times) || k < fallen && k+leap >= fallen {
				leap /= 2
			} else if d, err = measure(times[k+leap]); err != nil {
				return err
			} else if r.level(len(r.TV)-1, d) {
				keep()
				r.add(d)
				k += leap
			} else {
				fallen = k + leap
			}
		}
	}
	return nil
}

// level reports whether some distances are too close to those of row k for a plot to show a change.
func (r *Convergence) level(k int, d distances) bool {
	const fraction = 0.9999
	return d.tv >= fraction*r.TV[k]-flow.Resolution && !(d.l2 < fraction*r.L2[k]) && math.IsNaN(d.l2) == math.IsNaN(r.L2[k])
}

func (r *Convergence) add(d distances) {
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

// String gives the last distance.
func (r *Convergence) String() string {
	if r == nil || len(r.Times) == 0 {
		return "empty convergence"
	}
	last := len(r.Times) - 1
	return fmt.Sprintf("distance from π %v: %d times, ending with a total variation of %s at %.6g", r.Dynamics, last+1, formatDistance(r.TV[last], 3), r.Times[last])
}

// Summary lists the distances and their bounds, at up to 20 of the times.
func (r *Convergence) Summary() Table {
	const most = 20
	t := Table{Title: fmt.Sprintf("Distance from π %v", r.Dynamics), Header: []string{"time", "TV", "TV bound", "L²", "L² bound"}}
	rows := min(most, len(r.Times))
	for row := range rows {
		k := row * (len(r.Times) - 1) / max(rows-1, 1)
		cells := []string{fmt.Sprintf("%.6g", r.Times[k]), formatDistance(r.TV[k], 4)}
		for _, column := range [][]float64{r.TVBound, r.L2, r.L2Bound} {
			cells = append(cells, fmt.Sprintf("%.4g", column[k]))
		}
		t.Rows = append(t.Rows, cells)
	}
	if r.Periodic {
		t.Notes = append(t.Notes, "The chain is periodic, so it has no discrete mixing time.")
	}
	switch {
	case r.l2Withheld:
		t.Notes = append(t.Notes, "L² is NaN where it may depend on probabilities below 1e-300, and where it is below 1e-10.")
	case floats.HasNaN(r.L2):
		t.Notes = append(t.Notes, "L² is NaN where it is below 1e-10.")
	}
	return t
}
