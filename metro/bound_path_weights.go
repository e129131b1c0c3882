package metro

import (
	"context"
	"errors"
	"fmt"
	"math"

	"metrolab/metro/internal/paths"
	"metrolab/metro/internal/wide"
)

// An Edge joins two states between which the chain can move. From is less than To.
type Edge struct {
	From, To int
	// LogQ is the logarithm of the flow π(From)·M(From, To).
	LogQ float64

	flow float64 // LogQ in the network, which lowers the walls that are out of range
}

// Q returns the flow along the edge, which may underflow.
func (e Edge) Q() float64 { return math.Exp(e.LogQ) }

// Weights give each edge a weight w, the same in both directions, and so a length 1/w².
//
// The zero value optimises them as [OptimisedWeights] does, for 20 rounds or until no weights
// could improve the bound by 1%, or by 5% once a round gains less than 0.2%.
type Weights struct {
	name      string
	length    func(c *Chain, e Edge) (wide.Float, error)
	rounds    int
	tolerance float64
	err       error
}

// ConstantWeights are w = 1, so that the length of a path is its number of steps.
func ConstantWeights() Weights {
	w := PowerWeights(0)
	w.name = "constant weights"
	return w
}

// PowerWeights are w² = Q^theta. An exponent of 1/2 suits exponential densities, and 1 suits
// valleys and wells.
func PowerWeights(theta float64) Weights {
	return Weights{name: fmt.Sprintf("weights w² = Q^%v", theta), length: func(_ *Chain, e Edge) (wide.Float, error) {
		if !(math.Abs(theta*e.flow) <= wide.MaxLog) {
			return wide.Float{}, fmt.Errorf("metro: PowerWeights has the exponent %v: the useful ones are from 0 to 1", theta)
		}
		return wide.Exp(-theta * e.flow), nil
	}}
}

// WeightsBy takes w from a function, which is asked once for each edge and must be positive and finite.
func WeightsBy(weight func(Edge) float64) Weights {
	if weight == nil {
		return Weights{err: errors.New("metro: WeightsBy has a nil function")}
	}
	return Weights{name: "your weights", length: func(c *Chain, e Edge) (wide.Float, error) {
		w, err := c.positiveOn(e, "weight", weight(e))
		if err != nil {
			return w, err
		}
		return wide.From(1).Div(w.Mul(w)), nil
	}}
}

// OptimisedWeights start from w² = √Q, and improve by so many rounds of Kahale's iteration, which
// makes each length its edge's load over Q. Every round gives a valid bound, and none is worse than
// the last. The limit is the best bound for the paths: on a line, the gap itself.
func OptimisedWeights(rounds int) Weights {
	w := PowerWeights(0.5)
	w.name, w.rounds, w.tolerance = "optimised weights", rounds, 1e-13 // stop early only at rounding
	if rounds < 0 {
		w.err = fmt.Errorf("metro: OptimisedWeights has %d rounds: give 0 or more", rounds)
	}
	return w
}

// String names the weights.
func (w Weights) String() string { return w.orDefault().name }

func (w Weights) orDefault() Weights {
	if w.length == nil && w.err == nil {
		w = OptimisedWeights(20)
		w.tolerance = 0.01
	}
	return w
}

// onEdges evaluates f once on each edge, and returns its value for each arc of the network.
func (c *Chain) onEdges(ctx context.Context, f func(Edge) (wide.Float, error)) ([]wide.Float, error) {
	return paths.OnEdges(ctx, c.core.Net, func(i, e int32) (wide.Float, error) { return f(c.edge(i, e)) })
}

// edge returns the edge of the arc e, which leaves the node i of the network for a later one.
func (c *Chain) edge(i, e int32) Edge {
	j := c.core.Net.To[e]
	return Edge{
		From: c.core.Live.Member(i), To: c.core.Live.Member(j),
		LogQ: c.core.Net.LogSpeed(e) + min(c.core.LogMass(i), c.core.LogMass(j)) - c.core.LogTotal, flow: c.core.Net.LogConductance(i, e) - c.core.LogTotal,
	}
}

func (c *Chain) positiveOn(e Edge, what string, v float64) (wide.Float, error) {
	if !(v > 0 && v <= math.MaxFloat64) {
		return wide.Float{}, fmt.Errorf("metro: the %s is %v between %s and %s, where Q is %s: it must be positive and finite",
			what, v, c.core.Name(e.From), c.core.Name(e.To), formatLog(e.LogQ))
	}
	return wide.From(v), nil
}
