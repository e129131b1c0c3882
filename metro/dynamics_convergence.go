package metro

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/internal/flow"
	"metrolab/metro/internal/mixing"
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

// Converge returns the distances from π at four times in each octave, and fewer on a plateau, until
// the chain is within 1e-6 of it. The worst start is limited to [MaxWorstStartStates] states.
func Converge(ctx context.Context, c *Chain, d Dynamics) (*Convergence, error) {
	return c.converge(ctx, d, nil)
}

// ConvergeAt is like [Converge] at the given times, which must not decrease.
func ConvergeAt(ctx context.Context, c *Chain, times []float64, d Dynamics) (*Convergence, error) {
	if err := d.checkTimes("ConvergeAt", times); err != nil {
		return nil, err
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
	if start == nil && c.core.Net.Len() > MaxWorstStartStates {
		return nil, fmt.Errorf("metro: the worst start is limited to %d states, and the chain has %d: use a coarser grid, or give one start, as in Dynamics{From: metro.Cell(...)}",
			MaxWorstStartStates, c.core.Net.Len())
	}
	curve, err := mixing.Distances(ctx, &c.core, start, d.Discrete, times)
	if err != nil {
		return nil, err
	}
	d.Law = slices.Clone(d.Law)
	return &Convergence{
		Dynamics: d, Times: curve.Times, TV: curve.TV, L2: curve.L2, L2Bound: curve.L2Bound, TVBound: curve.TVBound,
		Periodic: d.Discrete && flow.Periodic(c.core.Net), l2Withheld: curve.L2Withheld,
	}, nil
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

// formatDistance writes a total variation, which is NaN only if it is too small to be known.
func formatDistance(tv float64, digits int) string {
	if math.IsNaN(tv) {
		return fmt.Sprintf("< %g", flow.Resolution)
	}
	return fmt.Sprintf("%.*g", digits, tv)
}
