package linsolve

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/internal/elim"
)

// A System is a matrix on a network, with what is known of its conditioning and what is asked of
// its solutions.
type System struct {
	Plan *elim.Plan

	// The matrix is A + K, where LogKill gives the logarithm of the killing rate K of a state, and is
	// called concurrently. It is factored without subtraction.
	LogKill func(state int32) float64
	// If Diagonal is set, it replaces the diagonal of A instead, and the pivots are ordinary ones.
	Diagonal []float64

	// Span is such that no mass is below e^-Span, and every state reaches the ground along
	// conductances that are not below it either.
	Span float64
	// LogDecay, if not nil, returns a lower bound on the logarithm of the least eigenvalue that
	// matters. It may be costly, and is called only if it could change the choice.
	LogDecay func() float64
	// Depth asks for a small relative error in every element down to e^-Depth times the greatest.
	// At 0 it asks only for a small error in norm.
	Depth float64
}

// float64Range is the greatest log κ + Depth for float64. The package comment derives it.
const float64Range = 660

// fitsFloat64 applies the rule, with each of the two bounds on κ.
func (s System) fitsFloat64() bool {
	g, maxLogKappa := s.Plan.Network(), float64Range-s.Depth
	if s.Span+math.Log(float64(g.Len())) <= maxLogKappa {
		return true
	}
	logRoot := floats.Min(g.LogMass) / 2
	return s.LogDecay != nil && -logRoot <= maxLogKappa && -logRoot-s.LogDecay() <= maxLogKappa
}
