package directed

import (
	"context"
	"fmt"
	"math"
	"slices"

	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/wide"
)

// QuasiStationary returns the least eigenvalue of A restricted to a set, and its left eigenvector as a law.
// The states of the set must all reach each other within it.
//
// It is inverse iteration on positive vectors. For u = Gf the eigenvalue lies between the least and the greatest
// of f/u (Collatz and Wielandt), and the iteration ends when those agree. While they do not, the lower bound
// becomes a shift (Noda). That needs no subtraction in the elimination: Doob's transform by u is a chain that
// is killed at the rate f/u, and the shift only lowers that rate.
func (c *Chain) QuasiStationary(ctx context.Context, inside []int32) (rate wide.Float, law []wide.Float, err error) {
	const (
		tolerance       = 1e-12
		margin          = 1e-6 // by which a shift stops short of the lower bound, so that every state is still killed
		solvesPerFactor = 12   // about what a new factor costs
		maxFactors      = 5000
	)
	outside, err := c.checkEscape(inside)
	if err != nil {
		return rate, nil, err
	}
	g, err := c.Green(ctx, outside)
	if err != nil {
		return rate, nil, err
	}
	// The first transform also reverses time, so that from then on the eigenvector sought is a right one.
	law, left, ratio := c.ones(), true, make([]wide.Float, c.Len())
	for range maxFactors {
		var lower, upper wide.Float
		// toGo is the logarithm of the distance between the bounds over the tolerance.
		u, toGo := c.ones(), math.Inf(1)
		for k, slow := 0, false; toGo > 0 && !slow; k++ {
			f := u
			if u, err = g.solve(ctx, f, left); err != nil {
				return rate, nil, err
			}
			lower, upper = f[inside[0]].Div(u[inside[0]]), wide.Float{}
			for _, i := range inside {
				ratio[i] = f[i].Div(u[i])
				lower, upper = wide.Min(lower, ratio[i]), wide.Max(upper, ratio[i])
			}
			for _, i := range inside {
				u[i] = u[i].Mul(lower) // which keeps it in the range of float64
			}
			before := toGo
			toGo = upper.Sub(lower).Div(lower.Scale(tolerance)).Log()
			slow = k >= 3 && toGo > solvesPerFactor*(before-toGo)
		}
		for i, v := range u {
			law[i] = law[i].Mul(v)
		}
		if toGo <= 0 {
			broad{}.Normalise(law)
			return rate.Add(lower), law, nil
		}
		if err := progress.Report(ctx, "finding the quasi-stationary law", upper.Sub(lower).Div(rate.Add(upper)).Log()/math.Log(tolerance)); err != nil {
			return rate, nil, err
		}
		shift := lower.Scale(1 - margin)
		for _, i := range inside {
			ratio[i] = ratio[i].Sub(shift)
		}
		if g, err = g.transformed(progress.With(ctx, nil), u, left, slices.Clone(ratio)); err != nil {
			return rate, nil, err
		}
		rate, left = rate.Add(shift), false
	}
	return rate, nil, fmt.Errorf("metro: the quasi-stationary law has not settled after %d shifts: use a smaller region", maxFactors)
}

// checkEscape returns the states outside a set. It fails unless the chain can leave the set, and can move
// between any two of its states before it does.
func (c *Chain) checkEscape(inside []int32) (outside []int32, err error) {
	barrier := slices.Repeat([]bool{true}, c.Len())
	for _, i := range inside {
		barrier[i] = false
	}
	for i, out := range barrier {
		if out {
			outside = append(outside, int32(i))
		}
	}
	if trapped := c.cutOffFrom(outside); trapped != nil {
		return nil, fmt.Errorf("metro: the chain never leaves the region from state %d: leave out some state that it can reach", trapped[0])
	}
	for _, moves := range []*sparse[wide.Float]{&c.out, &c.in} {
		reached := slices.Clone(barrier)
		moves.spread([]int32{inside[0]}, reached)
		if other := slices.Index(reached, false); other >= 0 {
			from, to := int(inside[0]), other
			if moves == &c.in {
				from, to = to, from
			}
			return nil, fmt.Errorf("metro: the chain is not reversible, and cannot move from state %d to state %d within the region, so the quasi-stationary law may depend on the start: "+
				"choose a region whose states all reach each other", from, to)
		}
	}
	return outside, nil
}

// transformed returns the Green function of the chain with the rates r(i,j)·u(j)/u(i), or r(j,i)·u(j)/u(i) if
// reversed, that is killed at the given rates. u is 0 at the stopped states.
func (g *Green) transformed(ctx context.Context, u []wide.Float, reversed bool, killing []wide.Float) (*Green, error) {
	moves := g.chain.out
	if reversed {
		moves = g.chain.in
	}
	moves.rate = slices.Clone(moves.rate)
	for i, stopped := range g.stopped {
		to, rate := moves.row(int32(i))
		for k := 0; k < len(to) && !stopped; k++ {
			rate[k] = rate[k].Mul(u[to[k]]).Div(u[i])
		}
	}
	h := *g
	h.chain, h.killing, h.broad = &Chain{out: moves, in: moves.transposed()}, killing, nil
	return &h, h.tryNarrow(ctx)
}
