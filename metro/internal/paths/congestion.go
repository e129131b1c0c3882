package paths

import (
	"context"
	"slices"

	"metrolab/metro/internal/network"
	"metrolab/metro/internal/par"
	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/wide"
)

// A Congestion is the outcome of one choice of lengths.
type Congestion struct {
	// Length and Load have an element for each arc. Load is T(e) + T(reverse e), over Q(e)·len(e).
	Length, Load []wide.Float
	// W is the greatest Load, which the arc Worst has. Oriented is the greatest for T(e) alone.
	W, Oriented wide.Float
	Worst       int32
	// Rounds counts the improvements that were made to the lengths.
	Rounds int
}

// Congest returns the congestion for the given flows Q and symmetric lengths, after at most the
// given number of rounds of Kahale's iteration, len ← (T(e) + T(reverse e))/Q(e). It overwrites length.
//
// That is the power method for a symmetric matrix without negative entries. W is its Collatz-Wielandt
// bound, so it never rises, and no lengths can bring it below the Rayleigh quotient R. The iteration
// stops early once W < (1 + tolerance)·R, or once W < (1 + 5·tolerance)·R after a round that gained
// less than tolerance/5. The factor 5 is an empirical choice.
func Congest(ctx context.Context, g *network.Network, f Family, flow, length []wide.Float, rounds int, tolerance float64) (*Congestion, error) {
	reverse := Reverses(g)
	c := &Congestion{Length: length, Load: make([]wide.Float, len(length))}
	for ; ; c.Rounds++ {
		if err := progress.Report(ctx, "loading the paths", float64(c.Rounds)/float64(rounds+1)); err != nil {
			return nil, err
		}
		clear(c.Load)
		if err := f.Load(ctx, c.Load, length); err != nil {
			return nil, err
		}
		before := c.W
		rayleigh := c.measure(flow, reverse)
		stalled := c.Rounds > 0 && before.Less(c.W.Scale(1+tolerance/5)) && c.W.Less(rayleigh.Scale(1+5*tolerance))
		if stalled || c.Rounds == rounds || c.W.Less(rayleigh.Scale(1+tolerance)) {
			return c, nil
		}
		par.Blocks(len(length), func(lo, hi int) {
			for e := lo; e < hi; e++ {
				length[e] = length[e].Mul(c.Load[e]).Div(c.W)
			}
		})
	}
}

// measure turns the loads T into ratios, finds the greatest, and returns the Rayleigh quotient.
func (c *Congestion) measure(flow []wide.Float, reverse []int32) wide.Float {
	c.W, c.Oriented = wide.Float{}, wide.Float{}
	var above, below wide.Float
	for e, back := range reverse {
		if int(back) < e {
			continue
		}
		there, here := c.Load[e].Normal(), c.Load[back].Normal()
		both := there.Add(here)
		if both.IsZero() {
			continue
		}
		capacity := flow[e].Mul(c.Length[e])
		ratio := both.Div(capacity)
		c.Load[e], c.Load[back] = ratio, ratio
		c.W = wide.Max(c.W, ratio)
		if c.Oriented.Less(ratio) {
			c.Oriented = wide.Max(c.Oriented, wide.Max(there, here).Div(capacity))
		}
		above.Accumulate(both.Mul(c.Length[e]))
		below.Accumulate(capacity.Mul(c.Length[e]))
	}
	// Symmetry makes ties, which rounding must not decide: processors round differently. So the worst
	// arc is the first that is within some hundreds of roundings of W.
	nearly := c.W.Scale(1 - 1e-13)
	c.Worst = int32(max(0, slices.IndexFunc(c.Load, func(load wide.Float) bool { return nearly.Less(load.Normal()) })))
	return above.Normal().Div(below.Normal())
}
