package markov

import (
	"context"
	"errors"
	"fmt"
	"math"

	"metrolab/metro/internal/budget"
	"metrolab/metro/internal/grid"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/par"
)

// A Rule says how a chain proposes and accepts. The zero value is Metropolis' rule.
type Rule struct {
	Barker bool    // accept with probability r/(1+r), not min(1, r)
	Lazy   float64 // the probability of proposing nothing
	Steps  [][]int // the displacements on a grid, each taken with either sign; nil for one cell along each axis
}

// Check fails unless the rule suits a grid of dim axes, or with dim = 0 a chain that is not a grid.
func (r Rule) Check(dim int) error {
	if !(r.Lazy >= 0 && r.Lazy < 1) {
		return fmt.Errorf("metro: Rule.Lazy is %v: give the probability of staying put, at least 0 and less than 1", r.Lazy)
	}
	if len(r.Steps) > 0 && dim == 0 {
		return errors.New("metro: Rule.Steps is for grids and Ising chains: list the steps of this chain among its moves")
	}
	for k, s := range r.Steps {
		if len(s) != dim {
			return fmt.Errorf("metro: Rule.Steps[%d] is %v, and the grid has %d axes: give a number of cells for each", k, s, dim)
		}
	}
	return nil
}

// logFactor returns the logarithm of the rule's rate over Metropolis', for a move whose Hastings ratio
// has the given logarithm. It is the same for the reverse move.
func (r Rule) logFactor(logRatio float64) float64 {
	if r.Barker {
		return math.Log((1 - r.Lazy) / (1 + math.Exp(-math.Abs(logRatio))))
	}
	return math.Log(1 - r.Lazy)
}

// FromGrid returns the chain that proposes each of a rule's steps on a grid with equal probability.
// It takes over the values. The rule has passed [Rule.Check].
func FromGrid(ctx context.Context, v *grid.Values, rule Rule) (*Chain, error) {
	if len(rule.Steps) > 0 {
		cells := float64(len(v.LogMass))
		if err := CheckSize(cells, 2*cells*float64(len(rule.Steps))); err != nil {
			return nil, err
		}
		v.Lattice.Steps = rule.Steps
	}
	c := newChain(v.LogMass, func(logMass []float64, live network.Subset) *network.Network {
		v.Lattice.Cells = live
		if v.Lattice.Steps != nil {
			return network.FromSteps(ctx, logMass, v.Lattice)
		}
		return network.FromLattice(logMass, v.Lattice)
	})
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	c.Grid, c.Rule = v.Grid, rule
	rule.slowDown(c.Net)
	return c, nil
}

// slowDown changes the speeds of a Metropolis chain with symmetric proposals to those of the rule.
func (r Rule) slowDown(g *network.Network) {
	if !r.Barker {
		for e := range g.LogSpeeds {
			g.LogSpeeds[e] += r.logFactor(0)
		}
		return
	}
	speeds := budget.Make[float64](len(g.To))
	par.Blocks(g.Len(), func(lo, hi int) {
		for i := int32(lo); i < int32(hi); i++ {
			for e := g.Start[i]; e < g.Start[i+1]; e++ {
				speeds[e] = g.LogSpeed(e) + r.logFactor(g.LogMass[g.To[e]]-g.LogMass[i])
			}
		}
	})
	g.LogSpeeds = speeds
}
