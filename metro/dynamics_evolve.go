package metro

import (
	"context"
	"errors"
	"fmt"

	"metrolab/metro/internal/mixing"
)

// Evolve returns the law of the chain at time t: a row of H_t or of M^t, or a mixture of rows. The
// dynamics must have a start. The cost hardly grows with t.
//
// The error is below 1e-10 in total variation, and each probability has a relative error below 1e-7
// however small it is. One that cannot be found so well in some seconds is NaN. If it is known to be
// too small for a float64, it is 0 in Values and NaN in LogValues alone. So a logarithm of -Inf means
// that the chain cannot be there. See also [Dynamics.Absolute].
func Evolve(ctx context.Context, c *Chain, t float64, d Dynamics) (*Profile, error) {
	if err := errors.Join(c.checkMade(), d.checkTime(t)); err != nil {
		return nil, err
	}
	if d.worst() {
		return nil, errors.New("metro: Evolve needs a start: give From, such as metro.Cell(x) or metro.States(0), or give Law")
	}
	steps, err := d.steps(c, t)
	if err != nil {
		return nil, err
	}
	law, err := c.evolve(ctx, steps[0], d)
	if err != nil {
		return nil, d.explainSteps(c, err)
	}
	return c.lawProfile(t, law), nil
}

func (c *Chain) lawProfile(t float64, law mixing.Law) *Profile {
	return &Profile{Chain: c, Name: fmt.Sprintf("law at time %.6g", t), Values: law.P, LogValues: law.LogP, unknown: law.Unknown}
}

func (c *Chain) evolve(ctx context.Context, t float64, d Dynamics) (mixing.Law, error) {
	if c.directed != nil {
		return c.directedEvolve(ctx, t, d)
	}
	if d.Absolute {
		start, err := d.start(ctx, c)
		if err != nil {
			return mixing.Law{}, err
		}
		return mixing.EvolveAbsolute(ctx, &c.core, start, d.Discrete, t)
	}
	start, err := d.wideStart(ctx, c)
	if err != nil {
		return mixing.Law{}, err
	}
	return mixing.Evolve(ctx, &c.core, start, d.Discrete, t)
}
