package metro

import (
	"context"
	"errors"
	"fmt"

	"metrolab/metro/internal/flow"
	"metrolab/metro/internal/mixing"
)

// MaxModalStates is the size of the largest chain whose worst start is sought from its slowest modes.
const MaxModalStates = 1 << 18

// ErrPeriodic is wrapped by the error of asking for the discrete mixing time of a periodic chain.
var ErrPeriodic = errors.New("the chain is periodic")

// MixingTime returns the first time at which the chain is within a total-variation distance level
// of π from every start, in continuous time. The usual level is 1/4. See [MixingTimeOf].
func MixingTime(ctx context.Context, c *Chain, level float64) (float64, error) {
	return MixingTimeOf(ctx, c, level, Dynamics{})
}

// MixingTimeOf is like [MixingTime], from any start and in either kind of time. The distance at the
// time that it returns is right to 1e-9, however metastable the chain.
//
// The worst start always works up to [MaxWorstStartStates] states. Up to [MaxModalStates] it works
// if all but the 64 slowest modes have died out by the mixing time, as in valleys, wells and smooth
// densities in one or two dimensions. One start works wherever [Gap] does by elimination.
//
// It fails if the chain falls into pieces, with [ErrPeriodic], past a time of 1e280, or if the
// distance lingers within rounding of the level, as it does at 1/2 between two equal deep wells.
func MixingTimeOf(ctx context.Context, c *Chain, level float64, d Dynamics) (float64, error) {
	const least = 1e-7 // 1,000 times the error of a distance
	if err := c.checkOneLimit(); err != nil {
		return 0, err
	}
	if !(level >= least && level < 1) {
		return 0, fmt.Errorf("metro: the level of a mixing time is %v: it must be at least %g and less than 1, and is usually 0.25", level, least)
	}
	if c.directed != nil {
		return c.directedMixingTime(ctx, 0, level, d)
	}
	if d.Discrete && flow.Periodic(c.core.Net) {
		return 0, fmt.Errorf("metro: %w: it alternates between two sets of states, so it has no discrete mixing time; use continuous time, or let it hold", ErrPeriodic)
	}
	start, err := d.start(ctx, c)
	if err != nil {
		return 0, err
	}
	if start == nil && c.core.Net.Len() > MaxWorstStartStates {
		return c.modalMixingTime(ctx, level, d.Discrete)
	}
	return mixing.Time(ctx, &c.core, start, d.Discrete, level)
}

// modalMixingTime finds the worst-start mixing time of a large chain from its slowest modes.
func (c *Chain) modalMixingTime(ctx context.Context, level float64, discrete bool) (float64, error) {
	refuse := func(reason string) error {
		return fmt.Errorf("metro: the worst start of %d states is out of reach: past %d states %s; use a coarser grid, or give MixingTimeOf one start",
			c.core.Net.Len(), MaxWorstStartStates, reason)
	}
	if c.core.Net.Len() > MaxModalStates {
		return 0, refuse(fmt.Sprintf("it is found from eigenfunctions, and only up to %d states", MaxModalStates))
	}
	t, err := mixing.ModalTime(ctx, &c.core, discrete, level)
	if errors.Is(err, mixing.ErrTooFewModes) {
		return 0, refuse(err.Error())
	}
	return t, err
}
