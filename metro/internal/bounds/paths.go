package bounds

import (
	"metrolab/metro/internal/budget"
	"metrolab/metro/internal/markov"
	"metrolab/metro/internal/paths"
	"metrolab/metro/internal/wide"
)

// CheckPathMemory fails if a path bound would not fit in memory. The estimate allows five wide.Floats
// for each arc, and 4(d + 2) for each state of a grid of d axes.
func CheckPathMemory(c *markov.Chain) error {
	return budget.Check("the path bound", 80*float64(len(c.Net.To))+64*float64(c.Size*(len(c.Grid)+2)))
}

// Demand returns what the paths to some targets carry: π(x)·π(y | targets) from each x to each target y.
func Demand(c *markov.Chain, targets []int32) paths.Demand {
	return paths.Demand{Net: c.Net, Source: c.Pi(), Sink: c.Conditioned(targets), Targets: targets}
}

// FromCongestion returns the lower bound on the gap from paths of congestion W to so many targets.
//
// Var(u) is at most Σ (u(x) - u(y))² π(x)·π(y | targets), and is half of that if every node is a
// target. By the Cauchy-Schwarz inequality along each path, the sum is at most W·E(u).
func FromCongestion(c *markov.Chain, w wide.Float, targets int) wide.Float {
	bound := wide.From(1).Div(w)
	if targets == c.Net.Len() {
		return bound.Scale(2)
	}
	return bound
}
