package flow

import (
	"context"
	"math"

	"metrolab/metro/internal/elim"
	"metrolab/metro/internal/network"
)

const (
	// shortTime is about the number of steps that cost as much as the solves of one window. It is empirical.
	shortTime = 1024
	// So is this: how many multiplications in a dense front cost as much as one along an arc.
	denseSpeedup = 8
	// maxLogWeight caps log 1/√π. That keeps norms finite, and keeps the weighted size of a probability
	// that is dropped as tiny below rounding: 1e-300·e^650 = 2e-18.
	maxLogWeight = 650
)

// one is the course of [One].
type one struct {
	*stepper
	weight       []float64 // 1/√π, if the error in L² is controlled
	pointwise    bool      // small probabilities are to keep their digits
	kept, latest moment[[]float64]

	// These are made when the first long time is asked for.
	jumps  *network.Network // the chain whose resolvent is taken
	plan   *elim.Plan
	window *window

	leastNarrowSigma float64 // of the resolvents that were applied in float64
}

// One returns the course from one law. Its error is controlled in total variation, and if logPi is
// given also in L²(π), as a fraction of the norm.
func One(g *network.Network, discrete bool, law, logPi []float64) Course {
	c := newOne(g, discrete, law)
	for _, l := range logPi {
		c.weight = append(c.weight, math.Exp(min(-l/2, maxLogWeight)))
	}
	return c
}

func newOne(g *network.Network, discrete bool, law []float64) *one {
	return &one{stepper: newStepper(g, discrete), kept: moment[[]float64]{0, law}, leastNarrowSigma: math.Inf(1)}
}

func (c *one) Keep() { c.kept = c.latest }

// At covers the time by windows where they are accurate. They are not while a narrow front is
// drifting, and it then takes shorter strides, in the end by plain steps. A stride is doubled after a
// success, and divided by 8, an empirical factor, after a failure.
//
// In discrete time the strides are even. M² has no negative eigenvalue, so its powers are smooth
// functions of its resolvent, as those of a nearly periodic M are not.
func (c *one) At(ctx context.Context, t float64) ([][]float64, error) {
	goal, at := c.even(t), c.kept
	for stride := goal - at.time; at.time < goal; {
		stride = min(c.even(stride), goal-at.time)
		next, err := c.cross(ctx, at, stride, goal)
		switch {
		case err != nil:
			return nil, err
		case next.law == nil:
			stride /= 8
		case next.time == at.time:
			return nil, ErrStalled
		default:
			at, stride = next, 2*(next.time-at.time)
		}
	}
	c.latest = at
	return [][]float64{c.advance(ctx, at.law, t-goal)}, ctx.Err()
}

// even rounds a discrete time down to an even one.
func (c *one) even(t float64) float64 {
	if c.discrete {
		return 2 * math.Floor(t/2)
	}
	return t
}

// cross returns a moment about a stride after the given one and not after the goal, by plain steps or
// by a window, whichever costs less. Its law is nil if the window is not accurate.
func (c *one) cross(ctx context.Context, at moment[[]float64], stride, goal float64) (next moment[[]float64], err error) {
	if law := c.window.at(goal); law != nil {
		return moment[[]float64]{goal, law}, nil
	}
	if stride > shortTime && c.plan == nil {
		if err := c.planResolvent(ctx); err != nil {
			return next, err
		}
	}
	if stride <= shortTime || stride*float64(len(c.net.To)) <= c.plan.Work()/denseSpeedup {
		if stride < goal-at.time {
			goal = at.time + stride
		}
		return moment[[]float64]{goal, c.advance(ctx, at.law, stride)}, ctx.Err()
	}
	c.window = nil // frees its memory for the next
	if c.window, err = c.newWindow(ctx, at, stride); err != nil {
		return next, err
	}
	// The series holds for σt up to about 120, ten times that of the stride, so longer times are tried first.
	for _, t := range []float64{goal, at.time + 8*stride, at.time + 2*stride, at.time + stride} {
		if t > goal {
			continue
		}
		if law := c.window.at(t); law != nil {
			return moment[[]float64]{t, law}, nil
		}
	}
	return next, nil
}

func (c *one) planResolvent(ctx context.Context) (err error) {
	if c.jumps = c.net; c.discrete {
		c.jumps = c.squared()
	}
	c.plan, err = elim.Analyse(ctx, c.jumps)
	return err
}

// squared returns the chain that takes two steps at once.
func (s *stepper) squared() *network.Network {
	g := s.net
	var edges []network.Edge
	slot := make([]int, g.Len()) // one more than the index of the latest edge to each state
	for i := range int32(g.Len()) {
		first := len(edges)
		add := func(k int32, logRate float64) {
			// An edge is made from its lighter end, since the rate from there is its speed.
			if rise := g.LogMass[k] - g.LogMass[i]; rise < 0 || rise == 0 && k <= i || math.IsInf(logRate, -1) {
				return
			}
			if slot[k] <= first {
				edges = append(edges, network.Edge{A: i, B: k, LogSpeed: math.Inf(-1)})
				slot[k] = len(edges)
			}
			edges[slot[k]-1].LogSpeed = network.LogAdd(edges[slot[k]-1].LogSpeed, logRate)
		}
		for e := g.Start[i]; e < g.Start[i+1]; e++ {
			j, logRate := g.To[e], g.LogRate(i, e)
			// Two steps reach j by a hold before or after the move, or reach a neighbour of j.
			add(j, logRate+math.Log(s.hold[i]+s.hold[j]))
			for f := g.Start[j]; f < g.Start[j+1]; f++ {
				add(g.To[f], logRate+g.LogRate(j, f))
			}
		}
	}
	return network.FromEdges(g.LogMass, edges)
}
