// Package green applies the Green function of a chain that is stopped on a set of states.
//
// Vectors are plain functions of the state, in wide numbers, and are never scaled by √π.
package green

import (
	"context"
	"math"
	"slices"

	"metrolab/metro/internal/elim"
	"metrolab/metro/internal/linsolve"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/wide"
)

const (
	// LeastSource is the least f, over the greatest, for which [Operator.Apply] is accurate at every state.
	LeastSource    = 1e-100
	logSourceRange = 100 * math.Ln10 // -log LeastSource
)

// An Operator takes f to the v that is 0 on the stopping set and has (I - M)v = f elsewhere.
// It serves one goroutine at a time.
type Operator struct {
	stop   []bool
	root   []wide.Float // √mass
	solver *linsolve.Solver
}

// New factors the operator. Every state must be able to reach one at which stop is set.
func New(ctx context.Context, g *network.Network, stop []bool) (*Operator, error) {
	cut, logKill := cutOut(g, stop)
	// v is at least f, since no state is left at a rate above 1, and at most max f times the longest
	// mean time to stop, which is of the order of e^span at worst.
	span := g.Span()
	return factor(ctx, cut, stop, logKill, span, logSourceRange+span)
}

// Killed factors the operator of a chain that is stopped nowhere, but is killed at the rates K whose
// logarithms are given: it solves (I - M + K)v = f. Every piece must be killed somewhere. Only
// [Operator.ApplyLocal] is accurate at every state.
func Killed(ctx context.Context, g *network.Network, logKill []float64) (*Operator, error) {
	widestExit := slices.Repeat([]float64{math.Inf(-1)}, g.Pieces)
	for i, p := range g.Piece {
		widestExit[p] = max(widestExit[p], g.LogMass[i]+logKill[i])
	}
	span := max(g.Span(), -slices.Min(widestExit))
	return factor(ctx, g, make([]bool, g.Len()), logKill, span, span)
}

func factor(ctx context.Context, g *network.Network, stop []bool, logKill []float64, span, depth float64) (*Operator, error) {
	plan, err := elim.Analyse(ctx, g)
	if err != nil {
		return nil, err
	}
	solver, err := linsolve.New(ctx, linsolve.System{
		Plan:    plan,
		LogKill: func(i int32) float64 { return logKill[i] },
		Span:    span,
		Depth:   depth,
	})
	if err != nil {
		return nil, err
	}
	op := &Operator{stop: stop, root: make([]wide.Float, g.Len()), solver: solver}
	for i, l := range g.LogMass {
		op.root[i] = wide.Exp(l / 2)
	}
	return op, nil
}

// cutOut turns each arc into the stopping set into killing, and leaves the states of the set
// isolated and killed at the rate 1. The arcs stay, with a speed of 0, so that a grid is still
// ordered as a grid.
func cutOut(g *network.Network, stop []bool) (cut *network.Network, logKill []float64) {
	copied := *g
	copied.LogSpeeds, logKill = make([]float64, len(g.To)), make([]float64, g.Len())
	for i := range int32(g.Len()) {
		if !stop[i] {
			logKill[i] = math.Inf(-1)
		}
		for e := g.Start[i]; e < g.Start[i+1]; e++ {
			copied.LogSpeeds[e] = math.Inf(-1)
			switch {
			case stop[i]:
			case stop[g.To[e]]:
				logKill[i] = network.LogAdd(logKill[i], g.LogRate(i, e))
			default:
				copied.LogSpeeds[e] = g.LogSpeed(e)
			}
		}
	}
	return &copied, logKill
}

// Apply returns the solution for f, whose values on the stopping set are ignored. If f is positive
// and at least [LeastSource] times its maximum, every element has a small relative error. For any
// other f the errors are small beside the maximum of the solution for |f|.
func (op *Operator) Apply(f []wide.Float) []wide.Float {
	v := make([]wide.Float, len(f))
	var largest wide.Float
	for i := range v {
		if !op.stop[i] {
			v[i] = f[i].Mul(op.root[i])
			largest = wide.Max(largest, v[i].Abs())
		}
	}
	if largest.IsZero() {
		return v
	}
	for i := range v {
		v[i] = v[i].Div(largest)
	}
	op.solver.SolveWide(v, v, largest)
	for i := range v {
		v[i] = v[i].Div(op.root[i])
	}
	return v
}

// ApplyLocal is like [Operator.Apply], and as accurate at every state, for an f that is nowhere
// negative and is zero at most states. The solution can then fall out of the range of a float64
// whatever the masses, as it does along a channel whose sides stop the chain. So its range is
// measured, and the solve is repeated if that was too great.
//
// Zeros need no check. Along an arc v falls by a factor of e^Span at most, and linsolve keeps that
// much in reserve, so a solution that underflows anywhere has an element that is too small but not 0.
func (op *Operator) ApplyLocal(ctx context.Context, f []wide.Float) ([]wide.Float, error) {
	v := op.Apply(f)
	repeat, err := op.solver.Deepen(ctx, logRange(v))
	if err != nil {
		return nil, err
	}
	if repeat {
		v = op.Apply(f)
	}
	return v, nil
}

// logRange returns the logarithm of the ratio of the greatest element of v to its least positive
// one, or 0 if all are zero. None may be negative.
func logRange(v []wide.Float) float64 {
	var least, greatest wide.Float
	for _, x := range v {
		if !x.IsZero() && (least.IsZero() || x.Less(least)) {
			least = x
		}
		greatest = wide.Max(greatest, x)
	}
	if least.IsZero() {
		return 0
	}
	return greatest.Div(least).Log()
}
