package metro_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"metrolab/metro"
)

func normalAt(mean float64) metro.Target {
	return metro.LogDensity(func(x float64) float64 { return -(x - mean) * (x - mean) / 2 })
}

func TestARunThatNeedsABurnInGetsOne(t *testing.T) {
	for _, mean := range []float64{15, 50, 1000} {
		wantNormal(t, "Sample", sampleRun(t, normalAt(mean), metro.Walk{Step: 3}), mean)
		wantNormal(t, "Temper", succeed(metro.Temper(t.Context(), normalAt(mean), metro.Ladder{Hottest: 2}, metro.Walk{Step: 3}))(t), mean)
	}
	wantNormal(t, "Hastings", succeed(metro.Hastings(t.Context(), normalAt(50), drifting, metro.Walk{}))(t), 50)

	thinned := sampleRun(t, normalAt(50), metro.Walk{Step: 3, Thin: 1000, Observe: map[string]func([]float64) float64{"square": firstSquared}})
	if got := thinned.Average("square"); math.Abs(got.Mean-2501) > 4*got.Error || got.Error > 1.5 {
		t.Errorf("the mean square is %v, want 2501", got)
	}
}

func TestARunThatNeedsNoBurnInKeepsItsFirstDraws(t *testing.T) {
	for seed := range uint64(10) {
		long, short := sampleRun(t, twoWells(0.3), metro.Walk{Step: 0.8, Seed: seed}), sampleRun(t, twoWells(0.3), metro.Walk{Step: 0.8, Seed: seed, Steps: 50})
		if !slices.Equal(long.Draws(0, 0)[:50], short.Draws(0, 0)) {
			t.Errorf("seed %d: %v", seed, long)
		}
	}
}

func TestSummaryNoticesAGivenStartFarOut(t *testing.T) {
	run := sampleRun(t, unitNormal, metro.Walk{Step: 3, Start: []float64{20}})
	if text := run.String(); run.Draws(0, 0)[0] < 5 || !strings.Contains(text, "first draws of x") || !strings.Contains(text, "Raise Burn") {
		t.Error(text)
	}
}

func TestHastingsCrossesAPeriodicEdge(t *testing.T) {
	// The one well straddles the edge, and there is no way round.
	ring := metro.LogDensity(func(x float64) float64 { return 50 * math.Cos(x) }).On(0, 2*math.Pi).Periodic()
	leaning := func(x float64) distuv.Normal { return distuv.Normal{Mu: x + 0.1 - 0.2*math.Sin(x), Sigma: 0.3} }
	for name, p := range map[string]metro.Proposal{
		"symmetric": {Draw: func(_, y []float64, rng *rand.Rand) { y[0] += 0.3 * rng.NormFloat64() }},
		"leaning": {
			Draw:       func(x, y []float64, rng *rand.Rand) { y[0] = leaning(x[0]).Mu + 0.3*rng.NormFloat64() },
			LogDensity: func(x, y []float64) float64 { return leaning(x[0]).LogProb(y[0]) },
		},
		"independent, so not periodic": {
			Draw:       func(_, y []float64, rng *rand.Rand) { y[0] = 5 * rng.ExpFloat64() },
			LogDensity: func(_, y []float64) float64 { return -y[0] / 5 },
		},
	} {
		w := observing(math.Sin, 1)
		w.Start, w.Steps = []float64{0.1}, 40_000
		if got := succeed(metro.Hastings(t.Context(), ring, p, w))(t).Average("f"); !(math.Abs(got.Mean) < 4*got.Error && got.Error < 0.005) {
			t.Errorf("%s: the mean sine is %v, want 0", name, got)
		}
	}
}

func TestHastingsRefusesAnAsymmetricProposalWithNoDensity(t *testing.T) {
	gamma := metro.LogDensity(func(x float64) float64 { return 2*math.Log(x) - x }).On(0, math.Inf(1))
	scaleAndShift := metro.LogDensity(func(x, y float64) float64 { return -x*x/2 + 2*math.Log(y) - y }).On(-9, 9, 0, math.Inf(1))
	for _, c := range []struct {
		target metro.Target
		draw   func(x, y []float64, rng *rand.Rand)
	}{
		{gamma, func(_, y []float64, rng *rand.Rand) { y[0] *= math.Exp(rng.NormFloat64()) }},
		{gamma, func(_, y []float64, rng *rand.Rand) { y[0] = 3 * rng.ExpFloat64() }},
		{unitNormal, drifting.Draw},
		{unitNormal, func(_, y []float64, rng *rand.Rand) { y[0] = max(0, y[0]+rng.NormFloat64()) }},
		{unitNormal.On(0.5, 1.5), func(_, y []float64, rng *rand.Rand) { y[0] = min(max(0.5, y[0]+rng.NormFloat64()/10), 1.5) }},
		{scaleAndShift, func(_, y []float64, rng *rand.Rand) {
			y[0] += rng.NormFloat64()
			y[1] *= math.Exp(rng.NormFloat64() / 2)
		}},
	} {
		_, err := metro.Hastings(t.Context(), c.target, metro.Proposal{Draw: c.draw}, metro.Walk{})
		wantErrorWith(t, err, "not symmetric", "LogDensity")
	}
}

func TestHastingsTakesSymmetricProposalsOnAnySpace(t *testing.T) {
	bowl := metro.Boltzmann(func(x []float64) float64 { return floats.Dot(x, x) / 2 }, 1)
	jiggle := func(y []float64, rng *rand.Rand) {
		for i := range y {
			y[i] += rng.NormFloat64() / 2
		}
	}
	for name, c := range map[string]struct {
		start []float64
		draw  func(x, y []float64, rng *rand.Rand)
	}{
		"one axis at a time": {[]float64{0, 0, 0}, func(_, y []float64, rng *rand.Rand) { y[rng.IntN(3)] += rng.NormFloat64() }},
		"mirroring": {[]float64{1}, func(_, y []float64, rng *rand.Rand) {
			if y[0] = -y[0]; rng.IntN(3) == 0 {
				jiggle(y, rng)
			}
		}},
		"reflecting": {[]float64{1}, func(_, y []float64, rng *rand.Rand) { jiggle(y, rng); y[0] = math.Abs(y[0]) }},
		"ordered":    {[]float64{0, 1}, func(_, y []float64, rng *rand.Rand) { jiggle(y, rng); slices.Sort(y) }},
		"sphere":     {[]float64{0, 0, 1}, func(_, y []float64, rng *rand.Rand) { jiggle(y, rng); floats.Scale(1/floats.Norm(y, 2), y) }},
		"plane":      {[]float64{0, 0, 0}, func(_, y []float64, rng *rand.Rand) { jiggle(y, rng); floats.AddConst(-floats.Sum(y)/3, y) }},
		"integers":   {[]float64{0}, func(_, y []float64, rng *rand.Rand) { y[0] = float64(int(y[0]) + 2*rng.IntN(2) - 1) }},
	} {
		if _, err := metro.Hastings(t.Context(), bowl.InDim(len(c.start)), metro.Proposal{Draw: c.draw}, metro.Walk{Start: c.start}); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
