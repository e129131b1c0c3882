package metro

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"runtime"
	"slices"

	"metrolab/metro/internal/budget"
	"metrolab/metro/internal/crew"
)

// A Walk says how to run a sampler. The zero value is a sound first try.
type Walk struct {
	// Steps is the number of steps of each chain after Burn. A step whose proposal is rejected
	// counts like any other. Zero means 10,000.
	Steps int
	// Burn is the number of steps that each chain first takes and discards. If the step is to be
	// tuned, zero means 2,000. Otherwise it means none, but a run of 2,000 steps or more that is
	// distorted by starts that the sampler chose is repeated with a burn-in.
	Burn int
	// Chains is the number of independent chains. Zero means 4.
	Chains int
	// Step is the standard deviation of the Gaussian proposal along every axis. If it is zero, each
	// chain tunes one for each axis during burn-in, and then keeps them fixed.
	Step float64
	// Uniform makes the proposal uniform from -Step to Step along every axis.
	Uniform bool
	// Seed fixes the draws. A chain's draws depend on Seed and its own number, not on the other
	// chains or on the number of threads.
	Seed uint64
	// Start is where every chain begins. If it is nil the chains begin far apart, at points of
	// positive density, which is what lets R-hat notice that they disagree.
	Start []float64
	// Thin keeps one draw in every Thin steps. Zero keeps them all.
	Thin int
	// Observe names functions of the state to average over every step after Burn, kept or not, in
	// bounded memory: see [Run.Average]. Each is given a copy of the state, which the next call reuses.
	Observe map[string]func(x []float64) float64
}

const (
	defaultSteps  = 10_000
	defaultChains = 4
	defaultBurn   = 2_000
	minTuningBurn = 100
)

// Sample draws from the target by random-walk Metropolis.
//
// A proposal outside the target's box is rejected without calling its function, and one across a
// periodic edge wraps around. Sample fails if the density is NaN at a point that it tries, if it
// finds no point of positive density, if underflow or a huge constant spoils the density where the
// walk goes, if the draws would not fit in memory, or when ctx is done.
func Sample(ctx context.Context, t Target, w Walk) (*Run, error) {
	w, err := w.forTarget(t)
	if err != nil {
		return nil, err
	}
	run := &Run{target: t, walk: w, names: coordinateNames(t.Dim()), hasStep: true}
	return run.fillFromTarget(ctx, 0, func(_ *copier, private *directTarget) samplerMaker {
		return func(chain int, m *crew.Meter) sampler { return newWalker(private, &run.walk, chain, m) }
	})
}

// forTarget checks a random walk on t and fills in its defaults.
func (w Walk) forTarget(t Target) (Walk, error) {
	switch {
	case t.Err() != nil:
		return w, t.Err()
	case !(w.Step >= 0) || math.IsInf(w.Step, 1):
		return w, fmt.Errorf("metro: Walk.Step is %v: give a finite positive size, or 0 to have it tuned", w.Step)
	case w.Step == 0 && w.Burn > 0 && w.Burn < minTuningBurn:
		return w, fmt.Errorf("metro: Walk.Burn is %d, too short to tune the step: give at least %d, or set Step", w.Burn, minTuningBurn)
	case w.Step == 0 && w.Burn == 0:
		w.Burn = defaultBurn
	}
	return w.complete(t.Dim())
}

// withOwnMoves is like forTarget, for the named sampler, which makes no random-walk proposals.
func (w Walk) withOwnMoves(sampler string, dim int) (Walk, error) {
	if w.Step != 0 || w.Uniform {
		return w, fmt.Errorf("metro: Walk has Step %v and Uniform %v, but %s makes its own moves: leave both out", w.Step, w.Uniform, sampler)
	}
	return w.complete(dim)
}

// complete checks what all samplers share, for states of dim coordinates, and fills in the defaults.
func (w Walk) complete(dim int) (Walk, error) {
	w.Steps, w.Chains, w.Thin = cmp.Or(w.Steps, defaultSteps), cmp.Or(w.Chains, defaultChains), cmp.Or(w.Thin, 1)
	w.Start, w.Observe = slices.Clone(w.Start), maps.Clone(w.Observe)
	switch {
	case w.Steps < 0:
		return w, fmt.Errorf("metro: Walk.Steps is %d: give a positive number, or 0 for %d", w.Steps, defaultSteps)
	case w.Burn < 0:
		return w, fmt.Errorf("metro: Walk.Burn is %d: give zero or more", w.Burn)
	case w.Chains < 0:
		return w, fmt.Errorf("metro: Walk.Chains is %d: give a positive number, or 0 for %d", w.Chains, defaultChains)
	case w.Thin < 0 || w.Thin > w.Steps:
		return w, fmt.Errorf("metro: Walk.Thin is %d: give from 1 to Steps, which is %d", w.Thin, w.Steps)
	case w.Start != nil && len(w.Start) != dim:
		return w, fmt.Errorf("metro: Walk.Start has %d coordinates and the target has %d: give one for each", len(w.Start), dim)
	}
	for _, name := range w.observed() {
		if w.Observe[name] == nil {
			return w, fmt.Errorf("metro: Walk.Observe[%q] is nil: give a func(x []float64) float64", name)
		}
	}
	return w, w.fits(dim, 1)
}

func (w Walk) observed() []string { return slices.Sorted(maps.Keys(w.Observe)) }

// fits refuses a run whose draws and diagnostics would take more than half of the memory,
// since running out kills a Go program outright. A chain has a walker on each of its rungs.
func (w Walk) fits(dim, rungs int) error {
	// These are counts of 8-byte numbers.
	const (
		workspace     = 9  // for each draw, to diagnose one coordinate
		perChain      = 32 // for what a chain keeps besides its draws, and again for each observable
		perCoordinate = 48 // for its name and its diagnostics
		perAxis       = 12 // for a walker's bounds, step, state and proposal, and copies of them
	)
	d, observables := float64(dim), float64(len(w.Observe))
	kept := float64(w.Steps/w.Thin)*(d+workspace) + 2*(d+float64(rungs)) + perChain + observables*float64(perChain+min(w.Steps, maxBatches))
	running := (2*blockSteps + perAxis*float64(rungs)) * d
	need := 8 * (float64(w.Chains)*kept + float64(min(w.Chains, runtime.GOMAXPROCS(0)))*running + perCoordinate*d)
	if budget.Check(samplingStage, 2*need) == nil { // its own remedy is for chains, not walks
		return nil
	}
	remedy := "lower Steps or Chains, or raise Thin"
	if running > kept && rungs > 1 {
		remedy = fmt.Sprintf("lower Ladder.Rungs from %d, or Chains", rungs)
	} else if running > kept && dim > w.Chains {
		remedy = "lower the dimension or Chains"
	}
	return fmt.Errorf("metro: %d chains of %d steps in %d-D need %.5g GB, more than half of the memory: %s", w.Chains, w.Steps, dim, need/1e9, remedy)
}
