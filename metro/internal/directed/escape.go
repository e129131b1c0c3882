package directed

import (
	"context"
	"fmt"
	"math"
	"slices"

	"metrolab/metro/internal/potential"
	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/wide"
)

// QuasiStationary returns the least eigenvalue of A restricted to a set, and its left eigenvector as a law,
// with an estimate of the relative error that a near tie between parts of the set leaves in it. The states of the set must all reach each other within it.
//
// It is inverse iteration on positive vectors. For u = Gf the eigenvalue lies between the least and the greatest
// of f/u (Collatz and Wielandt), and the iteration ends when those agree. While they do not, the lower bound
// becomes a shift (Noda). That needs no subtraction in the elimination: Doob's transform by u is a chain that
// is killed at the rate f/u, and the shift only lowers that rate.
func (c *Chain) QuasiStationary(ctx context.Context, inside []int32) (rate wide.Float, law []wide.Float, doubt potential.Doubt, err error) {
	const (
		tolerance       = 1e-12
		margin          = 1e-6 // by which a shift stops short of the lower bound, so that every state is still killed
		solvesPerFactor = 12   // about what a new factor costs
		maxFactors      = 5000
	)
	outside, err := c.checkEscape(inside)
	if err != nil {
		return rate, nil, doubt, err
	}
	g, err := c.Green(ctx, outside)
	if err != nil {
		return rate, nil, doubt, err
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
				return rate, nil, doubt, err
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
			pair := potential.Eigenpair{U: u, Shifted: lower, Rate: rate.Add(lower), Spread: upper.Sub(lower)}
			doubt, err = g.doubt(ctx, pair, inside, left)
			return pair.Rate, law, doubt, err
		}
		if err := progress.Report(ctx, "finding the quasi-stationary law", upper.Sub(lower).Div(rate.Add(upper)).Log()/math.Log(tolerance)); err != nil {
			return rate, nil, doubt, err
		}
		shift := lower.Scale(1 - margin)
		for _, i := range inside {
			ratio[i] = ratio[i].Sub(shift)
		}
		if g, err = g.transformed(progress.With(ctx, nil), u, left, slices.Clone(ratio)); err != nil {
			return rate, nil, doubt, err
		}
		rate, left = rate.Add(shift), false
	}
	return rate, nil, doubt, fmt.Errorf("metro: the quasi-stationary law has not settled after %d shifts: use a smaller region", maxFactors)
}

// doubt completes the eigenpair of a left or right solve, and estimates its error.
//
// Doob's transform spends its time where the product of the left and right eigenvectors is greatest. The other of
// those is iterated only until the estimate is small.
func (g *Green) doubt(ctx context.Context, pair potential.Eigenpair, inside []int32, left bool) (doubt potential.Doubt, err error) {
	const (
		maxRounds    = 9     // each has twice the solves of the last
		leastKilling = 1e-15 // over the rate
	)
	// Shifts may leave so little killing that every probability in the estimate rounds to 1. Some is then put back.
	if least := pair.Rate.Scale(leastKilling); pair.Shifted.Less(least) {
		killing := make([]wide.Float, len(pair.U))
		for _, i := range inside {
			killing[i] = least
		}
		if g, err = g.transformed(progress.With(ctx, nil), pair.U, left, killing); err != nil {
			return doubt, err
		}
		pair.U, pair.Shifted, left = g.chain.ones(), least, false
	}
	pair.Solve = func(f []wide.Float) ([]wide.Float, error) { return g.solve(ctx, f, left) }
	pair.Centre = slices.Repeat([]int32{-1}, len(pair.U))
	other := g.chain.ones()
	for round := range maxRounds {
		for range 1 << round {
			if other, err = g.solve(ctx, other, !left); err != nil {
				return doubt, err
			}
			for _, i := range inside {
				other[i] = other[i].Mul(pair.Shifted) // which keeps it in the range of float64
			}
		}
		centre := inside[0]
		for _, i := range inside {
			if other[centre].Mul(pair.U[centre]).Less(other[i].Mul(pair.U[i])) {
				centre = i
			}
		}
		if centre == pair.Centre[centre] {
			continue
		}
		for _, i := range inside {
			pair.Centre[i] = centre
		}
		if doubt, err = pair.Doubt(); err != nil || doubt.Error <= potential.DoubtfulLaw {
			break
		}
	}
	return doubt, err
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
