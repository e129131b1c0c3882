package metro

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"metrolab/metro/internal/budget"
)

// A Walk says how to run random-walk Metropolis. The zero value is a sound first try.
type Walk struct {
	// Steps is the number of steps of each chain after Burn. Each gives one draw, whether its
	// proposal is accepted or not. Zero means 10,000.
	Steps int
	// Burn is the number of steps that each chain first takes and discards. If Step is zero too,
	// zero means 2,000, since tuning needs them.
	Burn int
	// Chains is the number of independent chains. Zero means 4.
	Chains int
	// Step is the standard deviation of the Gaussian proposal along every axis. If it is zero, each
	// chain tunes one for each axis during burn-in, and then keeps them fixed.
	Step float64
	// Seed fixes the draws. A chain's draws depend on Seed and its own number, not on the other chains.
	Seed uint64
	// Start is where every chain begins. If it is nil the chains begin far apart, at points of
	// positive density, which is what lets R-hat notice that they disagree.
	Start []float64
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
// finds no point of positive density, if the draws would not fit in memory, or when ctx is done.
func Sample(ctx context.Context, t Target, w Walk) (*Run, error) {
	if err := t.Err(); err != nil {
		return nil, err
	}
	w, err := w.complete(t.Dim())
	if err != nil {
		return nil, err
	}
	if err := w.fits(t.Dim()); err != nil {
		return nil, err
	}
	run := newRun(t, w)
	meter := &stepMeter{ctx: ctx, total: float64(w.Chains) * (float64(w.Burn) + float64(w.Steps))}
	for chain := range run.chains {
		if run.chains[chain], err = newWalker(t, w, chain, meter).run(); err != nil {
			return nil, err
		}
	}
	if err := ReportProgress(ctx, samplingStage, 1); err != nil {
		return nil, err
	}
	return run, nil
}

// complete checks the walk and fills in its defaults.
func (w Walk) complete(dim int) (Walk, error) {
	switch {
	case w.Steps < 0:
		return w, fmt.Errorf("metro: Walk.Steps is %d: give a positive number, or 0 for %d", w.Steps, defaultSteps)
	case w.Burn < 0:
		return w, fmt.Errorf("metro: Walk.Burn is %d: give zero or more", w.Burn)
	case w.Chains < 0:
		return w, fmt.Errorf("metro: Walk.Chains is %d: give a positive number, or 0 for %d", w.Chains, defaultChains)
	case !(w.Step >= 0) || math.IsInf(w.Step, 1):
		return w, fmt.Errorf("metro: Walk.Step is %v: give a finite positive size, or 0 to have it tuned", w.Step)
	case w.Step == 0 && w.Burn > 0 && w.Burn < minTuningBurn:
		return w, fmt.Errorf("metro: Walk.Burn is %d, too short to tune the step: give at least %d, or set Step", w.Burn, minTuningBurn)
	case w.Start != nil && len(w.Start) != dim:
		return w, fmt.Errorf("metro: Walk.Start has %d coordinates and the target has %d: give one for each", len(w.Start), dim)
	}
	if w.Steps == 0 {
		w.Steps = defaultSteps
	}
	if w.Chains == 0 {
		w.Chains = defaultChains
	}
	if w.Step == 0 && w.Burn == 0 {
		w.Burn = defaultBurn
	}
	w.Start = slices.Clone(w.Start)
	return w, nil
}

// fits refuses a run whose draws and diagnostics would take more than half of the memory,
// since running out kills a Go program outright.
func (w Walk) fits(dim int) error {
	const (
		workspace = 8  // numbers that diagnosing one coordinate needs for each draw
		overhead  = 16 // numbers that a chain keeps for each coordinate besides its draws
	)
	need := 8 * float64(w.Chains) * (float64(w.Steps)*(float64(dim)+workspace) + overhead*float64(dim))
	if budget.Check(samplingStage, 2*need) != nil { // its own remedy is for chains, not walks
		return fmt.Errorf("metro: %d chains of %d steps in %d-D need %.5g GB, more than half of the memory: lower Steps or Chains",
			w.Chains, w.Steps, dim, need/1e9)
	}
	return nil
}

// A streamUse keeps apart the random streams that one seed gives.
type streamUse byte

const (
	chainStream streamUse = iota
	startStream
)

// newStream returns stream number i of a seed. The generator is fast but poor at telling nearby
// states apart, so its state is hashed.
func newStream(seed uint64, use streamUse, i int) *rand.Rand {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[0:], seed)
	binary.LittleEndian.PutUint64(key[8:], uint64(i))
	key[16] = byte(use)
	hash := rand.NewChaCha8(key)
	return rand.New(rand.NewPCG(hash.Uint64(), hash.Uint64()))
}

const samplingStage = "sampling"

// A stepMeter counts the steps of a run, to report its progress and to notice an interrupt.
type stepMeter struct {
	ctx   context.Context
	done  int64
	total float64
}

// step counts one step.
func (m *stepMeter) step() error {
	if m.done++; m.done%64 != 0 {
		return nil
	}
	return m.report()
}

func (m *stepMeter) report() error {
	return ReportProgress(m.ctx, samplingStage, float64(m.done)/m.total)
}
