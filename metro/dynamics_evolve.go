package metro

import (
	"context"
	"errors"
	"fmt"
	"math"

	"metrolab/metro/internal/flow"
)

// Evolve returns the law of the chain at time t: a row of H_t or of M^t, or a mixture of rows. The
// dynamics must have a start. The cost hardly grows with t.
//
// The error is below 1e-10 in total variation, and each probability has a relative error below 1e-7
// however small it is. One that cannot be found so well in some seconds is NaN. If it is known to be
// too small for a float64, it is 0 in Values and NaN in LogValues alone. So a logarithm of -Inf means
// that the chain cannot be there. See also [Dynamics.Absolute].
func Evolve(ctx context.Context, c *Chain, t float64, d Dynamics) (*Profile, error) {
	if err := errors.Join(c.check(), d.checkTime(t)); err != nil {
		return nil, err
	}
	if d.worst() {
		return nil, errors.New("metro: Evolve needs a start: give From, such as metro.Cell(x) or metro.States(0), or give Law")
	}
	name := fmt.Sprintf("law at time %.6g", t)
	if d.Absolute {
		return c.evolveAbsolute(ctx, name, t, d)
	}
	start, err := d.wideStart(ctx, c)
	if err != nil {
		return nil, err
	}
	law, err := flow.Pointwise(ctx, c.net, d.Discrete, start, t)
	if err != nil {
		return nil, solverError(ctx, err)
	}
	return c.lawProfile(name, law), nil
}

func (c *Chain) evolveAbsolute(ctx context.Context, name string, t float64, d Dynamics) (*Profile, error) {
	start, err := d.start(ctx, c)
	if err != nil {
		return nil, err
	}
	laws, err := flow.One(c.net, d.Discrete, start, nil).At(ctx, t)
	if err != nil {
		return nil, solverError(ctx, err)
	}
	return &Profile{
		Chain: c, Name: name,
		Values:    c.field(math.NaN(), func(i int) float64 { return laws[0][i] }),
		LogValues: c.field(math.NaN(), func(i int) float64 { return math.Log(resolved(laws[0][i])) }),
	}, nil
}

// lawProfile withholds the probabilities that are not known.
func (c *Chain) lawProfile(name string, law flow.Law) *Profile {
	p := &Profile{Chain: c, Name: name}
	known := make([]bool, len(law.P))
	for i, pi := range c.widePi() {
		if known[i] = law.Known(i) && !c.dependsOnWalls(law.P[i].Log()); !known[i] {
			p.unknown = p.unknown.Add(pi.Mul(law.P[i].Add(law.Err[i])))
		}
	}
	p.Values = c.field(math.NaN(), func(i int) float64 {
		if known[i] || law.P[i].Add(law.Err[i]).Float64() == 0 {
			return law.P[i].Float64()
		}
		return math.NaN()
	})
	p.LogValues = c.field(math.NaN(), func(i int) float64 {
		if known[i] {
			return law.P[i].Log()
		}
		return math.NaN()
	})
	return p
}
