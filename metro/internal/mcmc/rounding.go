package mcmc

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/internal/density"
	"metrolab/metro/internal/ieee"
)

// Energies, which are minus the logarithms, of densities at the bottom of the range of a float64.
const (
	subnormalEnergy = -ieee.LogMinNormal // above it a density is subnormal
	floorEnergy     = -ieee.LogLeast     // that of the least positive density
	// Above coarseEnergy a density has fewer than 20 bits. From a state below it, rounding and
	// underflow change the outcome of a step with a probability of less than one in a million.
	coarseEnergy = floorEnergy - 20*math.Ln2
)

// plateauEnergy is the most that -math.Log gives for a positive number. On amd64 it is 709.09 and
// not floorEnergy: all the subnormal numbers have about that logarithm, and make a false plateau.
var plateauEnergy = -math.Log(math.SmallestNonzeroFloat64)

// maxEnergyInKT is the size of an energy, over kT, at which its last bit is worth kT/1000.
const maxEnergyInKT = 1 << 42

// An energyRange records what is needed to tell whether rounding has changed the law of a walk.
//
// Only the states that the walk takes can show that. It may propose any point, however far in a
// tail, and it may start at one, so the record of its states begins again halfway through the run.
type energyRange struct {
	proposed float64 // the highest finite energy of any proposal
	varied   bool    // some move has changed the energy
	held     float64 // the highest energy of a state
	level    float64 // the energy of the last move that left it exactly as it was
}

func newEnergyRange() energyRange { return energyRange{proposed: math.Inf(-1), held: math.Inf(-1)} }

func (r *energyRange) propose(energy float64) {
	if energy > r.proposed && energy <= math.MaxFloat64 {
		r.proposed = energy
	}
}

func (r *energyRange) move(from, to float64) {
	if to > r.held {
		r.held = to
	}
	if to == from {
		r.level = to
	} else {
		r.varied = true
	}
}

// restart forgets the states before the present one.
func (r *energyRange) restart(energy float64) { r.held, r.level = energy, 0 }

// underflows reports whether an energy comes from a density that underflow has spoilt.
func (r *energyRange) underflows(energy float64, f density.Form, kT float64) bool {
	if f == density.Plain {
		return energy > coarseEnergy
	}
	// The user's function may be -log p or, for an energy, -kT log p.
	highest := max(r.proposed, energy)
	return r.isLogOfSubnormal(energy, highest) || r.isLogOfSubnormal(energy/kT, highest/kT)
}

// isLogOfSubnormal tells the logarithm of an underflowing density from a log likelihood that
// merely has the same size, by the highest finite energy of its function: the first has a ceiling.
func (r *energyRange) isLogOfSubnormal(energy, highest float64) bool {
	const slack = 1e-11 // a hundred times the rounding error of these energies
	switch {
	case !(energy > subnormalEnergy && highest <= floorEnergy+slack):
		return false
	case energy > coarseEnergy: // a correct logarithm, if of a whole multiple of the least density
		multiple := math.Exp(floorEnergy - energy)
		return math.Abs(multiple-math.Round(multiple)) < slack*multiple
	}
	// A function that is constant is uniform, unless it is so near the ceiling that it cannot vary.
	return plateauEnergy < coarseEnergy && highest <= plateauEnergy+slack && (r.varied || energy > plateauEnergy-slack)
}

// check fails if rounding has changed the law at temperature kT. subject names the user's function.
func (r *energyRange) check(subject string, f density.Form, kT float64) error {
	switch underflows := r.underflows(r.held, f, kT); {
	case underflows && f == density.Plain:
		return fmt.Errorf("metro: %s is only %.3g where the walk goes, so it underflows and the law is cut short: "+
			"give its logarithm to LogDensity", subject, f.Value(r.held))
	case underflows:
		return fmt.Errorf("metro: %s is %.6g where the walk goes and stops there, as does math.Log of a density that underflows: "+
			"write a LogDensity as a sum of logarithms, not the logarithm of a product (or add a constant, if the values are right)", subject, f.Value(r.held))
	case kT > 0 && math.Abs(r.level) > maxEnergyInKT*kT:
		return fmt.Errorf("metro: %s is %.6g where the walk goes, so large that rounding hides its changes at kT = %.3g: "+
			"leave out its constant term, and forbid points with an infinity, not a large number", subject, f.Value(r.level), kT)
	}
	return nil
}

// checkHiddenUnderflow fails if the target's function hides an underflow at the least or the greatest
// late draw along an axis. If the walk reaches such points at all, it is there.
func (d *Draws) checkHiddenUnderflow(t *density.Target) error {
	const maxAxes = 8 // In more dimensions the extreme draws are no lower than any others.
	half := d.Len() / 2
	for i := range min(d.Dim, maxAxes) {
		for _, extreme := range []func([]float64) int{floats.MinIdx, floats.MaxIdx} {
			draws := d.Coordinate(i)
			at, values := make([]int, len(draws)), make([]float64, len(draws))
			for chain, c := range draws {
				at[chain] = half + extreme(c[half:])
				values[chain] = c[at[chain]]
			}
			chain := extreme(values)
			if x := d.At(chain, at[chain]); t.HidesUnderflow(x) {
				return hiddenUnderflowError(t.Form, x)
			}
		}
	}
	return nil
}

func hiddenUnderflowError(f density.Form, x []float64) error {
	return fmt.Errorf("metro: the %v at %s, where the walk goes, comes from a number that underflows: "+
		"write a LogDensity as a sum of logarithms, not the logarithm of a product", f, density.FormatPoint(x))
}

// zeroDensityAdvice is the remedy for a density of zero that may have underflowed.
func zeroDensityAdvice(f density.Form) string {
	if f == density.Plain {
		return "or, if it underflows, give its logarithm to LogDensity"
	}
	return "or, if you take math.Log of a density that underflows, write a LogDensity as a sum of logarithms"
}
