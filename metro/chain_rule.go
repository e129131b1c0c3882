package metro

import (
	"fmt"
	"slices"

	"metrolab/metro/internal/markov"
)

// A Rule changes how a chain proposes and accepts, and leaves its stationary law as it is. It is the
// optional last argument of [Grid], [GridOf], [FromTable], [FromProposals], [ChainOf] and ising.IsingChain.
// The zero value is the Metropolis rule. Every rate is formed in logarithms, so none underflows.
type Rule struct {
	// Barker accepts with probability r/(1+r) in place of min(1, r), where r is the Hastings ratio.
	// For single spins that is the heat bath, or Glauber dynamics.
	Barker bool
	// Lazy is the probability of staying put without a proposal, from 0 to less than 1.
	Lazy float64
	// Steps are the displacements on a grid, in cells along each axis. The chain picks one of them and a
	// sign, uniformly. Without them there is one for each axis, of one cell. A step may jump over
	// removed cells. In an Ising chain a step is a set of spins.
	Steps [][]int
}

// ruleOf returns a copy of an optional rule, for a grid of dim axes or with dim = 0 for any other chain.
func ruleOf(rules []Rule, dim int) (rule markov.Rule, err error) {
	if len(rules) > 1 {
		return rule, fmt.Errorf("metro: there are %d rules: give one, as in Rule{Barker: true, Lazy: 0.5}", len(rules))
	}
	for _, r := range rules {
		rule.Barker, rule.Lazy = r.Barker, r.Lazy
		for _, step := range r.Steps {
			rule.Steps = append(rule.Steps, slices.Clone(step))
		}
	}
	return rule, rule.Check(dim)
}

// describeRule returns what follows the description of a chain that does not have the Metropolis rule.
func describeRule(r markov.Rule) (s string) {
	if r.Barker {
		s += ", with Barker's rule"
	}
	if r.Lazy > 0 {
		s += fmt.Sprintf(", lazy with probability %v", r.Lazy)
	}
	if len(r.Steps) > 6 {
		s += fmt.Sprintf(", with %d kinds of step", len(r.Steps))
	} else if r.Steps != nil {
		s += fmt.Sprintf(", with the steps ±%v", r.Steps)
	}
	return s
}
