package metro

import (
	"context"
	"fmt"

	"metrolab/metro/internal/bounds"
	"metrolab/metro/internal/spectrum"
)

// A Cut is a set C of states that the chain is slow to leave, with Cheeger's bounds on the gap.
// A value too small for a float64 is NaN, and its logarithm is right.
type Cut struct {
	// Chain is the chain that is cut.
	Chain *Chain
	// States lists C, which is the less probable side, ascending.
	States []int
	// Mass is π(C).
	Mass, LogMass float64
	// Conductance is h = Q(C, Cᶜ)/π(C).
	Conductance, LogConductance float64
	// Lower is h²/2, over [Chain.Clock].
	Lower, LogLower float64
	// Upper is h/π(Cᶜ), the bound from the indicator of C. It is at most 2h.
	Upper, LogUpper float64
}

// Bottleneck returns the level set of the slowest eigenfunction that has the least conductance.
// The proof of Cheeger's inequality looks only at those sets, so both bounds hold even if some
// other set has less.
func Bottleneck(ctx context.Context, c *Chain) (*Cut, error) {
	if err := c.checkIrreducible(); err != nil {
		return nil, err
	}
	s, err := spectrum.Lowest(ctx, &c.core, 1)
	if err != nil {
		return nil, err
	}
	cut := c.sweepCut(s)
	if err := c.core.CheckWalls("bottleneck", cut.Mass.Log()); err != nil {
		return nil, err
	}
	return &Cut{
		Chain: c, States: c.core.Members(cut.Nodes), Mass: inRange(cut.Mass), LogMass: cut.Mass.Log(),
		Conductance: inRange(cut.Conductance), LogConductance: cut.Conductance.Log(),
		Lower: inRange(cut.Lower), LogLower: cut.Lower.Log(), Upper: inRange(cut.Upper), LogUpper: cut.Upper.Log(),
	}, ctx.Err()
}

// sweepCut returns the best level set of the slowest eigenfunction, with its rates in the chain's unit of time.
func (c *Chain) sweepCut(s *spectrum.Spectrum) bounds.Cut {
	cut := bounds.SweepCut(&c.core, s)
	cut.Conductance, cut.Lower, cut.Upper = c.perUnit(cut.Conductance), c.perUnit(cut.Lower), c.perUnit(cut.Upper)
	return cut
}

// String describes the set, and gives the bounds.
func (c *Cut) String() string {
	if c == nil || c.Chain == nil {
		return "empty cut"
	}
	return fmt.Sprintf("bottleneck around %d of %d states, of probability %s and conductance %s\n%s ≤ gap ≤ %s",
		len(c.States), c.Chain.Len(), formatLog(c.LogMass), formatLog(c.LogConductance), formatLog(c.LogLower), formatLog(c.LogUpper))
}
