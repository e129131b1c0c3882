// Package green applies the Green function of a chain that is stopped on a set of states.
package green

import (
	"context"
	"math"

	"metrolab/metro/internal/elim"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/wide"
)

// An Operator takes f to the v that is 0 on the stopping set and has (I - M)v = f elsewhere.
// If f is positive, every element of v is accurate. It serves one goroutine at a time.
type Operator struct {
	stop   []bool
	plan   *elim.Plan
	kill   func(state int32) float64
	root   []wide.Float // √mass
	narrow *elim.Factor[float64]
	wide   *elim.Factor[wide.Float]
}

// New factors the operator. Every state must be able to reach one at which stop is set.
func New(ctx context.Context, g *network.Network, stop []bool) (*Operator, error) {
	// The graph keeps its shape, which orders the elimination. An arc into the set becomes killing.
	cut := *g
	cut.LogSpeeds = make([]float64, len(g.To))
	op := &Operator{stop: stop, root: make([]wide.Float, g.Len())}
	logKill := make([]float64, g.Len())
	for i := range int32(g.Len()) {
		op.root[i] = wide.Exp(g.LogMass[i] / 2)
		if !stop[i] {
			logKill[i] = math.Inf(-1)
		}
		for e := g.Start[i]; e < g.Start[i+1]; e++ {
			cut.LogSpeeds[e] = math.Inf(-1)
			switch {
			case stop[i]:
			case stop[g.To[e]]:
				logKill[i] = network.LogAdd(logKill[i], g.LogRate(i, e))
			default:
				cut.LogSpeeds[e] = g.LogSpeed(e)
			}
		}
	}
	var err error
	if op.plan, err = elim.Analyse(ctx, &cut); err != nil {
		return nil, err
	}
	op.kill = func(i int32) float64 { return logKill[i] }
	// The margin leaves room for solutions that are far smaller or larger than the masses.
	if g.Span() <= 200 {
		op.narrow, err = op.plan.Narrow(ctx, op.kill)
	} else {
		op.wide, err = op.plan.Wide(ctx, op.kill)
	}
	return op, err
}

// ApplyLocal is like [Operator.Apply] for an f that is zero at most states, and nowhere negative. The
// solution can then fall out of the range of a float64 whatever the masses, as it does along a channel
// whose sides stop the chain.
func (op *Operator) ApplyLocal(ctx context.Context, f []wide.Float) ([]wide.Float, error) {
	v := op.Apply(f)
	if op.wide != nil {
		return v, nil
	}
	// In float64 the solve has v·√mass, over the greatest f·√mass. That changes by at most e^300 along
	// an arc, so it is below 1e-150 somewhere if it underflows anywhere.
	floor := op.largest(f).Scale(1e-150)
	for i, x := range v {
		if !x.IsZero() && x.Mul(op.root[i]).Less(floor) {
			var err error
			op.narrow = nil
			if op.wide, err = op.plan.Wide(ctx, op.kill); err != nil {
				return nil, err
			}
			return op.Apply(f), nil
		}
	}
	return v, nil
}

// largest returns the greatest |f|·√mass off the stopping set.
func (op *Operator) largest(f []wide.Float) (largest wide.Float) {
	for i, x := range f {
		if !op.stop[i] {
			largest = wide.Max(largest, x.Mul(op.root[i]).Abs())
		}
	}
	return largest
}

// Apply returns the solution for f, whose values on the stopping set are ignored.
func (op *Operator) Apply(f []wide.Float) []wide.Float {
	v := make([]wide.Float, len(f))
	for i := range v {
		if !op.stop[i] {
			v[i] = f[i].Mul(op.root[i])
		}
	}
	switch largest := op.largest(f); {
	case largest.IsZero():
	case op.wide != nil:
		op.wide.Solve(v, v)
	default:
		x := make([]float64, len(v))
		for i := range x {
			x[i] = v[i].Div(largest).Float64()
		}
		op.narrow.Solve(x, x)
		for i := range x {
			v[i] = largest.Scale(x[i])
		}
	}
	for i := range v {
		v[i] = v[i].Div(op.root[i])
	}
	return v
}
