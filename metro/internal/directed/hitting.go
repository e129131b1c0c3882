package directed

import (
	"context"
	"slices"

	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/wide"
)

// HittingTime returns G1, the mean time to reach the targets from each state. It also lists the states from
// which the chain may never reach them, whose times it gives as 0.
func (c *Chain) HittingTime(ctx context.Context, targets []int32) (times []wide.Float, endless []int32, err error) {
	barrier := make([]bool, c.Len())
	for _, i := range targets {
		barrier[i] = true
	}
	endless = c.in.spread(c.cutOffFrom(targets), barrier)
	g, err := c.Green(ctx, slices.Concat(targets, endless))
	if err != nil {
		return nil, nil, err
	}
	times, err = g.Apply(ctx, c.ones())
	return times, endless, err
}

func (c *Chain) ones() []wide.Float { return slices.Repeat([]wide.Float{wide.From(1)}, c.Len()) }

// cutOffFrom returns the states that cannot reach any of the given ones.
func (c *Chain) cutOffFrom(states []int32) (others []int32) {
	reaches := make([]bool, c.Len())
	c.in.spread(slices.Clone(states), reaches)
	for i, ok := range reaches {
		if !ok {
			others = append(others, int32(i))
		}
	}
	return others
}

// Committor returns the probability from each state of reaching the targets before the sources, which must
// not overlap them.
func (c *Chain) Committor(ctx context.Context, sources, targets []int32) ([]wide.Float, error) {
	g, err := c.Green(ctx, slices.Concat(sources, targets, c.cutOffFrom(targets)))
	if err != nil {
		return nil, err
	}
	return g.arrival(ctx, targets)
}

// arrival returns the probability of stopping at one of the targets: G applied to the rate of the moves into them.
func (g *Green) arrival(ctx context.Context, targets []int32) ([]wide.Float, error) {
	inflow := make([]wide.Float, g.chain.Len())
	for _, j := range targets {
		from, rate := g.chain.in.row(j)
		for k, i := range from {
			inflow[i] = inflow[i].Add(rate[k])
		}
	}
	q, err := g.Apply(ctx, inflow)
	if err != nil {
		return nil, err
	}
	one := wide.From(1)
	for i, v := range q {
		q[i] = wide.Min(v, one)
	}
	for _, j := range targets {
		q[j] = one
	}
	return q, nil
}

func (c *Chain) heaviest() int32 { return int32(slices.Index(c.Pi, slices.MaxFunc(c.Pi, compare))) }

// Kemeny returns the mean time for an irreducible chain to reach a state drawn from π, by one solve for each state.
//
// It is tr G - π(G1) for the chain stopped at any one state. Stopping at the heaviest keeps tr G within
// n times the result, which bounds the cancellation.
func (c *Chain) Kemeny(ctx context.Context) (wide.Float, error) {
	g, err := c.Green(ctx, []int32{c.heaviest()})
	if err != nil {
		return wide.Float{}, err
	}
	times, err := g.Apply(ctx, c.ones())
	if err != nil {
		return wide.Float{}, err
	}
	sum, unit := wide.Dot(c.Pi, times).Neg(), make([]wide.Float, c.Len())
	for i := range unit {
		_ = progress.Report(ctx, "summing the Green function", float64(i)/float64(len(unit))) // Apply sees the error
		clear(unit)
		unit[i] = wide.From(1)
		column, err := g.Apply(ctx, unit)
		if err != nil {
			return wide.Float{}, err
		}
		sum = sum.Add(column[i])
	}
	return sum, nil
}
