package flow

import (
	"context"
	"errors"

	"metrolab/metro/internal/progress"
)

// The work of a [Relaxation] is counted in steps of the whole chain. These costs are empirical, from squares.
const (
	solveSteps       = 12 // a solve, with its orthogonalisation
	combinationSteps = 4  // a law from a basis that is there
	assemblySteps    = 40 // a factorisation, besides its dense products
	krylovSteps      = 25 * solveSteps
	// frameSteps is the work up to which a call works ahead. On 256² cells the thirty calls
	// at early times then do the work of the first band too.
	frameSteps = 24
)

// errEnough stops the work ahead.
var errEnough = errors.New("enough work has been done ahead")

// A meter counts the work of one call, and reports its progress.
type meter struct {
	ctx      context.Context
	steps    float64
	optional bool // what remains is work ahead
}

// spend is called before some work, with the fraction of a law that is done. It fails if the work should not be done.
func (m *meter) spend(steps, fraction float64) error {
	if m.optional && m.steps >= frameSteps {
		return errEnough
	}
	m.steps += steps
	return progress.Report(m.ctx, "following the law", fraction)
}
