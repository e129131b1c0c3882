package metro

import (
	"context"
	"fmt"
	"math"
	"slices"
)

// HittingTime returns the mean time to reach a region from each state, in continuous time.
// That is also the mean number of steps, over [Chain.Clock]. Every value has a small relative error, however
// long the time. It is +Inf at a state from which the chain may never get there.
func HittingTime(ctx context.Context, c *Chain, to Region) (*Profile, error) {
	if err := c.checkMade(); err != nil {
		return nil, err
	}
	targets, err := to.on(ctx, c)
	if err != nil {
		return nil, err
	}
	times, unreachable, err := c.hittingTime(ctx, targets)
	if err != nil {
		return nil, err
	}
	for i, steps := range times {
		times[i] = c.inUnits(steps)
	}
	p, err := c.profile(fmt.Sprintf("mean time to reach %v", to), times)
	if err != nil {
		return nil, err
	}
	for _, state := range c.core.Members(unreachable) {
		p.Values[state], p.LogValues[state] = math.Inf(1), math.Inf(1)
	}
	return p, nil
}

// Committor returns the probability from each state of reaching the region to before the region
// from. Small values keep their digits however small they are, so for those of 1 - q exchange the
// regions.
func Committor(ctx context.Context, c *Chain, from, to Region) (*Profile, error) {
	if err := c.checkMade(); err != nil {
		return nil, err
	}
	sources, targets, err := c.disjoint(ctx, from, to)
	if err != nil {
		return nil, err
	}
	q, err := c.committor(ctx, sources, targets)
	if err != nil {
		return nil, err
	}
	return c.profile("committor", q)
}

// disjoint returns the nodes of the two regions of a committor, and fails if they overlap.
func (c *Chain) disjoint(ctx context.Context, from, to Region) (sources, targets []int32, err error) {
	if sources, err = from.on(ctx, c); err != nil {
		return nil, nil, err
	}
	if targets, err = to.on(ctx, c); err != nil {
		return nil, nil, err
	}
	for _, j := range targets {
		if _, both := slices.BinarySearch(sources, j); both {
			return nil, nil, fmt.Errorf("metro: both regions of the committor hold %s: they must not overlap", c.core.Name(c.core.Live.Member(j)))
		}
	}
	return sources, targets, nil
}

// Kemeny returns the mean time to reach a state drawn from π, which is the same from every start,
// and is the sum of 1/λ over the eigenvalues above 0. It takes at most [MaxMatrixStates] states.
func Kemeny(ctx context.Context, c *Chain) (float64, error) {
	if err := c.checkOneLimit(); err != nil {
		return 0, err
	}
	n := c.core.Net.Len()
	if n > MaxMatrixStates {
		return 0, fmt.Errorf("metro: Kemeny's constant is limited to %d states, and the chain has %d: use a coarser grid", MaxMatrixStates, n)
	}
	sum, err := c.kemeny(ctx)
	if err != nil {
		return 0, err
	}
	if sum = c.inUnits(sum); math.IsInf(sum.Float64(), 1) {
		return 0, fmt.Errorf("metro: Kemeny's constant is %s, too large for a float64: see the LogValues of Eigen", formatLog(sum.Log()))
	}
	return sum.Float64(), nil
}
