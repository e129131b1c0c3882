package mcmc

import (
	"fmt"
	"math"
	"slices"
)

// singlyCheckedSteps is the number of steps at the start of a chain that are compared with
// System.Energy one by one, so that an error can name the very move.
const singlyCheckedSteps = 200

// An energyAudit compares the sum of a chain's accepted ΔE with the change in System.Energy.
//
// The sum runs over a span of steps. After the first steps, each span is a quarter as long as all
// that came before, so a billion steps need only 70 more calls of Energy, which may cost as much as
// a sweep. An energy that is computed for a draw is compared too. It does not end the span, so
// that errors too small to see in one step add up.
type energyAudit struct {
	steps  int     // so far
	due    int     // the last step of the span; 0 if there is no Energy
	energy float64 // as last compared, plus each ΔE since

	from          int     // the step after which the span began
	initial       float64 // the energy then
	sum, distance float64 // of the accepted ΔE in the span, and of their sizes
	accepted      int

	sizes   []float64 // the sizes of the first ΔE that are finite and not zero, sorted
	hottest float64   // the highest kT of any comparison
}

// begin starts a span in a state of the given energy.
func (a *energyAudit) begin(energy float64) {
	a.from, a.due = a.steps, a.steps+1
	if a.steps >= singlyCheckedSteps {
		a.due += a.steps / 4
	}
	a.energy, a.initial, a.sum, a.distance, a.accepted = energy, energy, 0, 0, 0
}

func (a *energyAudit) propose(dE float64) {
	if a.steps++; a.steps <= singlyCheckedSteps {
		a.noteSize(dE)
	}
}

func (a *energyAudit) noteSize(dE float64) {
	if size := math.Abs(dE); size > 0 && size <= math.MaxFloat64 {
		i, _ := slices.BinarySearch(a.sizes, size)
		a.sizes = slices.Insert(a.sizes, i, size)
	}
}

func (a *energyAudit) accept(dE float64) {
	a.energy += dE
	a.sum += dE
	a.distance += math.Abs(dE)
	a.accepted++
}

// agrees is a quick test that spares most energies the full one of compare.
func (a *energyAudit) agrees(energy float64) bool {
	return math.Abs(energy-a.initial-a.sum) <= deltaTolerance*a.distance
}

// compare fails if the energy, just computed, is not what the moves have made it.
func (a *energyAudit) compare(energy, kT float64) error {
	if !(math.Abs(energy) <= math.MaxFloat64) {
		return fmt.Errorf("metro: System.Energy is %v at step %d: Move must return +Inf for a move to a state that has no finite energy", energy, a.steps)
	}
	if kT > a.hottest {
		a.hottest = kT
	}
	// A ΔE of -Inf makes the tolerance infinite.
	if change := energy - a.initial; math.Abs(change-a.sum) > a.tolerance(energy, kT) {
		return a.mismatch(change)
	}
	if a.energy = energy; a.steps == a.due {
		a.begin(energy)
	}
	return nil
}

// What rounding can do to a correct System.
const (
	// The relative error of a ΔE: some units in the last place of a float32.
	deltaTolerance = 1e-6
	// The relative error of an Energy: about a thousand units in its last place, which is the error
	// of a sum of a million terms, in double and in single precision.
	doubleTolerance, singleTolerance = 2e-13, 1e-4
	// Huge terms that cancel leave errors that no value shows. They pass if they are too small to
	// matter: in units of kT, an error in the energy that changes the density by 1%, and errors in
	// the ΔE, adding in quadrature, such as terms of 1e12 kT leave.
	hiddenEnergyError, hiddenDeltaError = 0.01, 3e-4
)

func (a *energyAudit) tolerance(energy, kT float64) float64 {
	relative := doubleTolerance
	if inSinglePrecision(a.initial, energy, a.sum) {
		relative = singleTolerance
	}
	hidden := hiddenEnergyError + hiddenDeltaError*math.Sqrt(float64(a.accepted))
	return deltaTolerance*a.distance + relative*max(math.Abs(a.initial), math.Abs(energy)) + hidden*a.unit(kT)
}

// inSinglePrecision reports whether two energies look as if they were rounded to float32. Whole
// numbers below 2^24 with a whole sum of ΔE do not: they are exact in either precision.
func inSinglePrecision(before, after, sum float64) bool {
	exact := func(v float64) bool { return v == math.Trunc(v) && math.Abs(v) < 1<<24 }
	return float64(float32(before)) == before && float64(float32(after)) == after && !(exact(before) && exact(after) && exact(sum))
}

// unit returns the energy beside which an error is small. That is kT, but rounding errors do not
// shrink as a system cools, so there the median ΔE stands in for it, up to the first kT.
func (a *energyAudit) unit(kT float64) float64 {
	median := 0.0
	if len(a.sizes) > 0 {
		median = a.sizes[(len(a.sizes)-1)/2]
	}
	switch {
	case a.hottest == 0 || math.IsInf(kT, 1):
		return median
	case a.hottest > kT:
		return max(kT, min(median, a.hottest))
	}
	return kT
}

func (a *energyAudit) mismatch(change float64) error {
	switch {
	case a.steps > a.from+1:
		return fmt.Errorf("metro: the ΔE that System.Move gave for the moves accepted in steps %d to %d add up to %.10g, but Energy changed by %.10g: "+
			"make Move, Apply, Undo and Energy agree in every state, not only near the first", a.from+1, a.steps, a.sum, change)
	case a.accepted > 0:
		return fmt.Errorf("metro: System.Move gave ΔE = %v at step %d, but Energy changed by %v: make Move, Apply and Energy agree", a.sum, a.steps, change)
	}
	return fmt.Errorf("metro: step %d was rejected, but System.Energy changed by %v: Undo must take back all that Move changes", a.steps, change)
}
