package directed

import (
	"math"
	"slices"

	"metrolab/metro/internal/markov"
	"metrolab/metro/internal/wide"
)

// slack is the relative error that the rounding of a user's rates may leave in detailed balance.
const slack = 1e-11

// An Imbalance is a move whose stationary flow exceeds that of its reverse.
type Imbalance struct {
	From, To int32
	LogRatio float64 // of the two flows; +Inf if there is no reverse
}

// Imbalance returns the move that is furthest from detailed balance, or nil if the chain is reversible.
func (c *Chain) Imbalance() *Imbalance {
	var worst Imbalance
	c.eachPair(func(i, j int32, there, back wide.Float) {
		var excess float64
		switch {
		case back.IsZero():
			excess = math.Inf(1)
		case there.IsZero():
			excess = math.Inf(-1)
		case !c.Pi[i].IsZero():
			excess = c.Pi[i].Mul(there).Div(c.Pi[j].Mul(back)).Log()
		}
		if excess < 0 {
			i, j, excess = j, i, -excess
		}
		// A rate that was given by its logarithm has the rounding of that.
		if excess > max(worst.LogRatio, slack) && (math.IsInf(excess, 1) || excess > slack+1e-15*math.Abs(there.Log()+back.Log())) {
			worst = Imbalance{i, j, excess}
		}
	})
	if worst.LogRatio == 0 {
		return nil
	}
	return &worst
}

// treeLaw returns the law that is in detailed balance along a spanning forest, or nil if some move has no reverse.
func (c *Chain) treeLaw() []wide.Float {
	if !slices.Equal(c.out.start, c.in.start) || !slices.Equal(c.out.to, c.in.to) {
		return nil
	}
	mass, queue := make([]wide.Float, c.Len()), append(make([]int32, 0, c.Len()), c.Closed...)
	for _, root := range c.Closed {
		mass[root] = wide.From(1)
	}
	for k := 0; k < len(queue); k++ {
		i := queue[k]
		for e := c.out.start[i]; e < c.out.start[i+1]; e++ {
			if j := c.out.to[e]; mass[j].IsZero() {
				mass[j], queue = mass[i].Mul(c.out.rate[e]).Div(c.in.rate[e]), append(queue, j)
			}
		}
	}
	return c.normalised(mass)
}

// reversiblePart returns the chain whose flow on each edge is the mean of the flows both ways.
func (c *Chain) reversiblePart() *markov.Chain {
	logMass, least, top := make([]float64, c.Len()), 0.0, slices.MaxFunc(c.Pi, compare)
	for i, p := range c.Pi {
		if !p.IsZero() {
			logMass[i] = p.Div(top).Log()
			least = min(least, logMass[i])
		}
	}
	for _, i := range c.Transient {
		logMass[i] = least - 1
	}
	return markov.FromNetwork(logMass, c.edges(func(i, j int32, there, back wide.Float) float64 {
		a, b := c.Pi[i], c.Pi[j]
		if a.IsZero() || b.IsZero() {
			return wide.Max(there, back).Log()
		}
		if b.Less(a) {
			a, b, there, back = b, a, back, there
		}
		if back = back.Mul(b.Div(a)); math.Abs(back.Div(there.Add(back)).Float64()-0.5) < slack {
			return there.Log() // keeps the rate as it was given
		}
		return there.Add(back).Scale(0.5).Log()
	}))
}

func compare(a, b wide.Float) int {
	switch {
	case a.Less(b):
		return -1
	case b.Less(a):
		return 1
	}
	return 0
}
