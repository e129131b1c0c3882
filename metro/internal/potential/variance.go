package potential

import (
	"context"
	"errors"
	"fmt"

	"metrolab/metro/internal/flow"
	"metrolab/metro/internal/markov"
	"metrolab/metro/internal/wide"
	"metrolab/metro/numfmt"
)

// Asymptotics holds the moments of an observable under π, and the limits of t times the variance of
// its average up to time t.
type Asymptotics struct {
	Mean, Variance       wide.Float
	Continuous, Discrete wide.Float // Discrete is Continuous - Variance
	DiscreteKnown        bool       // false if that subtraction has left only rounding
	Error                float64    // estimates the relative error of Continuous
}

// AsymptoticVariance solves Poisson's equation for an observable g on an irreducible chain. With g
// centred, the variance in continuous time is 2π(g·Gg), for the chain stopped at any one node.
//
// A centred g has both signs, so G can magnify its rounding δ. That changes π(g·Gg) by at most
// π(δ·(2|Gg| + Gδ)), and a result is given only if this is below 1e-4 of it.
func AsymptoticVariance(ctx context.Context, c *markov.Chain, g []wide.Float) (Asymptotics, error) {
	const rounding, worst = 1e-15, 1e-4 // δ/|g|, which is a few units in the last place, and the error allowed
	mean, centred, variance := c.Moments(g)
	if variance.IsZero() {
		return Asymptotics{}, errors.New("metro: the observable is constant, and has no autocorrelation time")
	}
	op, err := c.Green(ctx, []int32{c.Heaviest()})
	if err != nil {
		return Asymptotics{}, err
	}
	noise := make([]wide.Float, len(g))
	for i, v := range centred {
		noise[i] = v.Abs().Scale(rounding)
	}
	solution, spread := op.Apply(centred), op.Apply(noise)
	var half, errorBound wide.Float
	for i, p := range c.Pi() {
		half = half.Add(p.Mul(centred[i]).Mul(solution[i]))
		errorBound = errorBound.Add(p.Mul(noise[i]).Mul(solution[i].Abs().Scale(2).Add(spread[i])))
	}
	if !errorBound.Less(half.Scale(worst)) {
		return Asymptotics{}, fmt.Errorf("metro: rounding decides the asymptotic variance, which is at most about %s: "+
			"the observable has the same mean, to rounding, in wells that the chain all but never moves between; raise the temperature, or take one well",
			numfmt.FromLog(half.Abs().Add(errorBound).Scale(2).Log(), 'g', 6))
	}
	if err := c.CheckWalls("asymptotic variance", variance.Log(), half.Log()); err != nil {
		return Asymptotics{}, err
	}
	a := Asymptotics{Mean: mean, Variance: variance, Continuous: half.Scale(2), Error: errorBound.Div(half).Float64()}
	if discrete := a.Continuous.Sub(variance); errorBound.Scale(2).Less(discrete.Scale(worst)) {
		a.Discrete, a.DiscreteKnown = discrete, true
	} else {
		a.DiscreteKnown = alternates(c, g)
	}
	return a, nil
}

// alternates reports whether every step exchanges two values of g. Only then is its asymptotic
// variance 0 in discrete time.
func alternates(c *markov.Chain, g []wide.Float) bool {
	both := g[0].Add(g[c.Net.To[0]])
	for i, v := range g {
		for _, j := range c.Net.Neighbours(int32(i)) {
			if !v.Add(g[j]).Sub(both).IsZero() {
				return false
			}
		}
	}
	return flow.Periodic(c.Net)
}
