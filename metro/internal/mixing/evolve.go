package mixing

import (
	"context"
	"math"

	"metrolab/metro/internal/flow"
	"metrolab/metro/internal/markov"
	"metrolab/metro/internal/wide"
)

// A Law holds the probabilities of the states, by state, and their logarithms. Both are NaN at a removed
// state, and where they are not known.
type Law struct {
	P, LogP []float64
	Unknown wide.Float // bounds Σ π·p over the states at which p is not known
}

// Evolve returns the law at time t, with the relative error [flow.Tolerance] in each probability that it
// gives. One that is only known to underflow is 0 in P, and NaN in LogP.
func Evolve(ctx context.Context, c *markov.Chain, start []wide.Float, discrete bool, t float64) (Law, error) {
	law, err := flow.Pointwise(ctx, c.Net, discrete, start, t)
	if err != nil {
		return Law{}, markov.SolverError(ctx, err)
	}
	return withholdUnknown(c, law), nil
}

// withholdUnknown puts NaN for the probabilities that are inaccurate, or depend on the height of a wall.
func withholdUnknown(c *markov.Chain, law flow.Law) Law {
	var p Law
	known := make([]bool, len(law.P))
	for i, pi := range c.Pi() {
		if known[i] = law.Known(i) && !c.DependsOnWalls(law.P[i].Log()); !known[i] {
			p.Unknown = p.Unknown.Add(pi.Mul(law.P[i].Add(law.Err[i])))
		}
	}
	p.P = c.Field(math.NaN(), func(i int) float64 {
		if known[i] || law.P[i].Add(law.Err[i]).Float64() == 0 {
			return law.P[i].Float64()
		}
		return math.NaN()
	})
	p.LogP = c.Field(math.NaN(), func(i int) float64 {
		if known[i] {
			return law.P[i].Log()
		}
		return math.NaN()
	})
	return p
}

// EvolveAbsolute is like [Evolve], with only the absolute error [flow.Resolution]. It gives every
// probability, and the logarithms of those that exceed their error.
func EvolveAbsolute(ctx context.Context, c *markov.Chain, start []float64, discrete bool, t float64) (Law, error) {
	laws, err := flow.One(c.Net, discrete, start, nil).At(ctx, t)
	if err != nil {
		return Law{}, markov.SolverError(ctx, err)
	}
	return AbsoluteLaw(c, laws[0]), nil
}

// AbsoluteLaw takes a law on the nodes that has the absolute error [flow.Resolution].
func AbsoluteLaw(c *markov.Chain, law []float64) Law {
	return Law{
		P:    c.Field(math.NaN(), func(i int) float64 { return law[i] }),
		LogP: c.Field(math.NaN(), func(i int) float64 { return math.Log(resolved(law[i])) }),
	}
}
