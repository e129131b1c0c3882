package metro_test

import (
	"math"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"testing"

	"metrolab/metro"
)

func TestATargetMayWriteToItsArgument(t *testing.T) {
	target := metro.LogDensity(func(x []float64) float64 { x[0] -= 0.2; return -x[0] * x[0] / 2 }).InDim(1)
	for name, sample := range targetSamplers {
		wantNormal(t, name, succeed(sample(t.Context(), target, metro.Walk{}))(t), 0.2)
	}
	if a := succeed(metro.Anneal(t.Context(), target, metro.Cooling{}, metro.Walk{}))(t); math.Abs(a.X[0]-0.2) > 1e-3 {
		t.Error(a)
	}
	x := []float64{1.2, 7}
	appending := metro.LogDensity(func(x []float64) float64 { return append(x, 3)[1] }).InDim(1)
	if succeed(target.LogAt(x[:1]))(t) != -0.5 || succeed(appending.EnergyAt(x[:1]))(t) != -3 || !slices.Equal(x, []float64{1.2, 7}) {
		t.Errorf("the point has become %v", x)
	}
}

func TestObservablesAndProposalsMayWriteToTheirArguments(t *testing.T) {
	text := func(after func(x []float64)) string {
		square := func(x []float64) float64 { defer after(x); return x[0] * x[0] }
		return runText(t, succeed(metro.Hastings(t.Context(), unitNormal, metro.Proposal{
			Draw:       func(x, y []float64, rng *rand.Rand) { drifting.Draw(x, y, rng); after(x) },
			LogDensity: func(x, y []float64) float64 { defer after(x); defer after(y); return drifting.LogDensity(x, y) },
		}, metro.Walk{Steps: 500, Observe: map[string]func([]float64) float64{"a": square, "b": square}}))(t))
	}
	if text(func(x []float64) { x[0] = 99 }) != text(func([]float64) {}) {
		t.Error("writing to the arguments changed the run")
	}
}

func TestStepsOnSlicesDoNotAllocate(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	// More axes would be named by fmt, whose pool the race detector empties at random.
	target := metro.Boltzmann(firstSquared, 1).InDim(3).On(-1, 1)
	allocations := func(n int) float64 {
		w := metro.Walk{Steps: n, Observe: map[string]func([]float64) float64{"square": firstSquared}}
		return leastAllocations(func() { sampleRun(t, target, w) })
	}
	if short, long := allocations(1000), allocations(10_000); long > short {
		t.Errorf("%v allocations for 1,000 steps and %v for 10,000", short, long)
	}
}

func TestARunSharesNothingWithItsCaller(t *testing.T) {
	s := quanta()
	reset := s.Reset
	s.Reset = func(rng *rand.Rand) { reset(rng); clear(s.Measure) }
	if run := succeed(metro.Metropolis(t.Context(), s, 1, metro.Walk{Steps: 100}))(t); slices.Max(run.Draws(3, 1)) != 1 {
		t.Error("emptying Measure during the run lost a coordinate")
	}
	a := succeed(metro.Anneal(t.Context(), unitNormal, metro.Cooling{}, metro.Walk{Steps: 100, Chains: 1}))(t)
	if a.X[0] = 99; a.Chains[0].X[0] == 99 {
		t.Error("the best point is also that of a chain")
	}
}

func TestHugeCountsAreRefusedBeforeTheyAllocate(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(2 << 30))
	anyDim := metro.Boltzmann(firstSquared, 1)
	for _, dim := range []int{1e9, math.MaxInt} {
		_, err := metro.Sample(t.Context(), anyDim.InDim(dim).On(0, 1), metro.Walk{})
		wantErrorWith(t, err, "InDim(", "at most 10000000")
	}
	largest := anyDim.InDim(1e7).On(0, 1)
	if text := largest.String(); largest.Err() != nil || len(text) > 2000 {
		t.Errorf("error %v, and a description of %d bytes", largest.Err(), len(text))
	}
	_, err := metro.Sample(t.Context(), largest, metro.Walk{Steps: 1})
	wantErrorWith(t, err, "lower the dimension")
	_, err = metro.Temper(t.Context(), anyDim.InDim(1e5), metro.Ladder{Hottest: 100}, metro.Walk{Steps: 1})
	wantErrorWith(t, err, "Ladder.Rungs")
	_, err = metro.Collect(t.Context(), []string{"x"}, slices.Repeat([][]float64{make([]float64, 1e5)}, 1e5))
	wantErrorWith(t, err, "half of the memory")
}
