package metro

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"metrolab/metro/internal/density"
	"metrolab/metro/internal/markov"
)

// A Move says that in state From the chain proposes state To with probability Prob.
type Move struct {
	From, To int
	Prob     float64
}

// FromProposals returns the Metropolis-Hastings chain for a target on the states 0 to n-1, given
// by the n logarithms of its unnormalised probabilities. A logarithm of -Inf removes a state.
//
// A proposal from x to y is accepted with probability min(1, π(y)q(y,x) / π(x)q(x,y)), so never
// if y cannot propose x, and [Chain.Warning] names such moves. Moves between the same states add up.
// The proposals from a state may sum to less than 1, and the chain stays put with the probability
// that is left.
func FromProposals(ctx context.Context, logTarget []float64, moves []Move) (*Chain, error) {
	n := len(logTarget)
	for state, l := range logTarget {
		if !(l <= math.MaxFloat64) {
			return nil, density.Log.BadValue(l, fmt.Sprintf("at state %d", state))
		}
	}
	if n == 0 || math.IsInf(slices.Max(logTarget), -1) {
		return nil, errors.New("metro: the target has no state of positive probability")
	}
	copied := make([]markov.Move, len(moves))
	for i, m := range moves {
		copied[i] = markov.Move(m)
	}
	return wrapChain(markov.FromProposals(ctx, logTarget, copied))
}

// FromMatrix returns the chain whose transition matrix is m: m.At(x, y) is the probability of a
// step from x to y. The stationary law comes from subtraction-free elimination, so every
// probability is accurate, and the diagonal is only checked. If the chain falls into pieces,
// each has a probability in proportion to its number of states.
//
// FromMatrix fails, naming the entry, unless m is stochastic and reversible to within 1e-11. An
// entry below 9e-311 has lost too many digits to underflow, and is refused too.
func FromMatrix(ctx context.Context, m mat.Matrix) (*Chain, error) {
	if m == nil {
		return nil, errors.New("metro: the transition matrix is nil")
	}
	n, cols := m.Dims()
	if n != cols || n == 0 {
		return nil, fmt.Errorf("metro: the transition matrix is %d x %d: it must be square and not empty", n, cols)
	}
	return wrapChain(markov.FromMatrix(ctx, m))
}
