package directed

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"metrolab/metro/internal/potential"
	"metrolab/metro/internal/wide"
	"metrolab/metro/numfmt"
)

// AsymptoticVariance solves Poisson's equation for an observable u on a chain with one closed class. With u
// centred, the variance in continuous time is 2π(u·Gu), for the chain stopped at any one recurrent state.
//
// G can magnify the rounding δ of u. That changes π(u·Gu) by at most π(δ·|Gu|) + |(πu)G|·δ + π(δ·Gδ), and a
// result is given only if this is below 1e-4 of it.
func (c *Chain) AsymptoticVariance(ctx context.Context, u []wide.Float) (a potential.Asymptotics, err error) {
	const rounding, worst = 1e-15, 1e-4 // δ/|u|, which is a few units in the last place, and the error allowed
	// Measuring from the heaviest state keeps the rounding of the mean from swamping a variance that comes
	// from improbable states alone.
	root, n := c.heaviest(), c.Len()
	centred, weighted, noise := make([]wide.Float, n), make([]wide.Float, n), make([]wide.Float, n)
	for i, v := range u {
		centred[i] = v.Sub(u[root])
	}
	shift := wide.Dot(c.Pi, centred)
	for i, p := range c.Pi {
		centred[i] = centred[i].Sub(shift)
		weighted[i], noise[i] = p.Mul(centred[i]), centred[i].Abs().Scale(rounding)
	}
	if a.Mean, a.Variance = shift.Add(u[root]), wide.Dot(weighted, centred); a.Variance.IsZero() {
		return a, errors.New("metro: the observable is constant where π is positive, and has no autocorrelation time")
	}
	g, err := c.Green(ctx, append([]int32{root}, c.Transient...))
	if err != nil {
		return a, err
	}
	var solved [3][]wide.Float
	for k, b := range [][]wide.Float{centred, noise, weighted} {
		if solved[k], err = g.solve(ctx, b, k == 2); err != nil {
			return a, err
		}
	}
	solution, spread, adjoint := solved[0], solved[1], solved[2]
	half, bound := wide.Dot(weighted, solution), wide.Float{}
	for i, p := range c.Pi {
		bound = bound.Add(noise[i].Mul(p.Mul(solution[i].Abs().Add(spread[i])).Add(adjoint[i].Abs())))
	}
	if !bound.Less(half.Scale(worst)) {
		return a, fmt.Errorf("metro: rounding decides the asymptotic variance, which is at most about %s: "+
			"the observable has the same mean, to rounding, in wells that the chain all but never moves between; raise the temperature, or take one well",
			numfmt.FromLog(half.Abs().Add(bound).Scale(2).Log(), 'g', 6))
	}
	a.Continuous, a.Error = half.Scale(2), bound.Div(half).Float64()
	if discrete := a.Continuous.Sub(a.Variance); bound.Scale(2).Less(discrete.Scale(worst)) {
		a.Discrete, a.DiscreteKnown = discrete, true
	} else {
		a.DiscreteKnown = c.deterministic()
	}
	return a, nil
}

// deterministic reports whether the closed class is a cycle that the chain goes round without holding. Then
// every asymptotic variance is 0 in discrete time.
func (c *Chain) deterministic() bool {
	return !slices.ContainsFunc(c.out.spread([]int32{c.Closed[0]}, make([]bool, c.Len())), func(i int32) bool {
		to, _ := c.out.row(i)
		return len(to) > 1 || c.Hold(i) > 0
	})
}
