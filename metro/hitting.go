package metro

import (
	"context"
	"fmt"
	"math"
	"slices"

	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/wide"
)

// HittingTime returns the mean time to reach a region from each state, which is the same in
// discrete and continuous time. Every value has a small relative error, however long the time.
// It is +Inf where the region cannot be reached.
func HittingTime(ctx context.Context, c *Chain, to Region) (*Profile, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	targets, err := to.on(ctx, c)
	if err != nil {
		return nil, err
	}
	cutOff := c.cutOffFrom(targets)
	op, err := c.stoppedOn(ctx, slices.Concat(targets, cutOff))
	if err != nil {
		return nil, err
	}
	p, err := c.profile(fmt.Sprintf("mean time to reach %v", to), op.Apply(slices.Repeat([]wide.Float{wide.From(1)}, c.net.Len())))
	if err != nil {
		return nil, err
	}
	for _, state := range c.members(cutOff) {
		p.Values[state], p.LogValues[state] = math.Inf(1), math.Inf(1)
	}
	return p, nil
}

// Committor returns the probability from each state of reaching the region to before the region
// from. Small values keep their digits however small they are, so for those of 1 - q exchange the
// regions.
func Committor(ctx context.Context, c *Chain, from, to Region) (*Profile, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	sources, err := from.on(ctx, c)
	if err != nil {
		return nil, err
	}
	targets, err := to.on(ctx, c)
	if err != nil {
		return nil, err
	}
	g := c.net
	inflow := make([]wide.Float, g.Len())
	for _, j := range targets {
		if _, both := slices.BinarySearch(sources, j); both {
			return nil, fmt.Errorf("metro: both regions of the committor hold %s: they must not overlap", c.name(c.live.Member(j)))
		}
		for e := g.Start[j]; e < g.Start[j+1]; e++ {
			i := g.To[e]
			inflow[i] = inflow[i].Add(wide.Exp(g.LogSpeed(e) + min(0, g.LogMass[j]-g.LogMass[i])))
		}
	}
	op, err := c.stoppedOn(ctx, slices.Concat(sources, targets, c.cutOffFrom(targets)))
	if err != nil {
		return nil, err
	}
	q, err := op.ApplyLocal(ctx, inflow)
	if err != nil {
		return nil, solverError(ctx, err)
	}
	one := wide.From(1)
	for i, v := range q {
		if _, target := slices.BinarySearch(targets, int32(i)); target || one.Less(v) {
			q[i] = one
		}
	}
	return c.profile("committor", q)
}

// cutOffFrom returns the states of the network that cannot reach any of the given ones.
func (c *Chain) cutOffFrom(states []int32) (others []int32) {
	piece, count := c.net.Piece, c.net.Pieces
	reached := make([]bool, count)
	for _, i := range states {
		reached[piece[i]] = true
	}
	for i, p := range piece {
		if !reached[p] {
			others = append(others, int32(i))
		}
	}
	return others
}

// Kemeny returns the mean time to reach a state drawn from π, which is the same from every start,
// and is the sum of 1/λ over the eigenvalues above 0. It takes at most [MaxMatrixStates] states.
func Kemeny(ctx context.Context, c *Chain) (float64, error) {
	if err := c.checkIrreducible(); err != nil {
		return 0, err
	}
	n := c.net.Len()
	if n > MaxMatrixStates {
		return 0, fmt.Errorf("metro: Kemeny's constant is limited to %d states, and the chain has %d: use a coarser grid", MaxMatrixStates, n)
	}
	op, err := c.stoppedOn(ctx, []int32{c.heaviest()})
	if err != nil {
		return 0, err
	}
	// The constant is tr G - π(G1). Stopping at the heaviest state keeps tr G within n times it.
	sum := wide.Dot(c.widePi(), op.Apply(slices.Repeat([]wide.Float{wide.From(1)}, n))).Neg()
	for i := range n {
		if err := progress.Report(ctx, "summing the Green function", float64(i)/float64(n)); err != nil {
			return 0, err
		}
		unit := make([]wide.Float, n)
		unit[i] = wide.From(1)
		sum = sum.Add(op.Apply(unit)[i])
	}
	if err := c.checkWalls("constant", sum.Log()); err != nil {
		return 0, err
	}
	if math.IsInf(sum.Float64(), 1) {
		return 0, fmt.Errorf("metro: Kemeny's constant is %s, too large for a float64: see the LogValues of Eigen", formatLog(sum.Log()))
	}
	return sum.Float64(), nil
}
