package mixing

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/internal/distance"
	"metrolab/metro/internal/markov"
)

// A Tracer follows a chain that is not reversible, as a [flow.Course] does.
type Tracer interface {
	// Measure returns the distance that was asked for, total variation and L². One that is withheld is NaN.
	Measure(ctx context.Context, t float64) (value, tv, l2 float64, err error)
	Keep()
}

// Trace is [Distances] for a tracer, without the bounds. If the times are nil, it stops by the time end.
func Trace(ctx context.Context, tracer Tracer, discrete bool, times []float64, end float64) (*Curve, error) {
	r, chosen := new(Curve), times != nil
	if !chosen {
		times = octaves(end, discrete)
	}
	err := r.follow(ctx, times, chosen, func(t float64) (d row, err error) {
		d.time = t
		d.value, d.tv, d.l2, err = tracer.Measure(ctx, t)
		return d, err
	}, tracer.Keep)
	if err != nil {
		return nil, err
	}
	r.Withheld, r.L2Withheld = floats.HasNaN(r.Values), floats.HasNaN(r.L2)
	for k := range r.Times {
		r.Values[k], r.TV[k], r.L2[k] = resolved(r.Values[k]), resolved(r.TV[k]), resolved(r.L2[k])
		r.Bound, r.TVBound, r.L2Bound = append(r.Bound, math.NaN()), append(r.TVBound, math.NaN()), append(r.L2Bound, math.NaN())
	}
	return r, nil
}

// SetBounds gives a curve in continuous time the bounds from the gap of the chain's reversible part. The
// square of the L² distance falls at twice the Dirichlet form, which the two chains share.
func (r *Curve) SetBounds(ctx context.Context, part *markov.Chain, q Question) error {
	p, err := newProblem(ctx, part, q)
	if err != nil {
		return err
	}
	for k, t := range r.Times {
		bound := func(kind distance.Kind) float64 { return expInRange(p.logBound(kind, fallAt(p.logGap, t))) }
		r.Bound[k], r.TVBound[k], r.L2Bound[k] = bound(q.Distance), bound(distance.TotalVariation), bound(distance.L2)
	}
	return nil
}
