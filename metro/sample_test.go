package metro_test

import (
	"context"
	"errors"
	"math"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"metrolab/metro"
)

func sampleRun(t testing.TB, target metro.Target, w metro.Walk) *metro.Run {
	t.Helper()
	run, err := metro.Sample(t.Context(), target, w)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

var (
	unitNormal = metro.LogDensity(func(x float64) float64 { return -x * x / 2 })
	flatLine   = metro.Density(func(float64) float64 { return 1 })
)

func twoWells(kT float64) metro.Target {
	return metro.Boltzmann(func(x float64) float64 { return (x*x - 1) * (x*x - 1) }, kT)
}

// checkLaw compares coordinate i with a distribution function at five of its quantiles, to four
// standard errors. The errors come from batch means, and so do not rely on Diagnose.
func checkLaw(t *testing.T, run *metro.Run, i int, cdf func(float64) float64) {
	t.Helper()
	var levels []float64
	for chain := range run.Chains() {
		for _, x := range run.Draws(chain, i) {
			levels = append(levels, cdf(x))
		}
	}
	for _, p := range []float64{0.05, 0.25, 0.5, 0.75, 0.95} {
		var frequencies []float64
		for batch := range slices.Chunk(levels, len(levels)/200) {
			below := floats.Count(func(level float64) bool { return level <= p }, batch)
			frequencies = append(frequencies, float64(below)/float64(len(batch)))
		}
		mean, sd := stat.MeanStdDev(frequencies, nil)
		// The bound on the error keeps a chain that mixes badly from passing by its wide error bar.
		if se := stat.StdErr(sd, float64(len(frequencies))); !(math.Abs(mean-p) < 4*se && se < 0.003) {
			t.Errorf("coordinate %d is below its %v quantile with frequency %.4f ± %.4f", i, p, mean, se)
		}
	}
}

func TestSampleDrawsFromExactLaws(t *testing.T) {
	identity := func(x float64) float64 { return x }
	for name, c := range map[string]struct {
		target metro.Target
		step   float64
		cdf    func(float64) float64
	}{
		"normal":             {unitNormal, 0, distuv.UnitNormal.CDF},
		"harmonic at kT 0.3": {metro.Boltzmann(func(x float64) float64 { return x * x / 2 }, 0.3), 1, distuv.Normal{Sigma: math.Sqrt(0.3)}.CDF},
		"uniform in a box":   {flatLine.On(0, 1), 0.4, identity},
		"half line":          {metro.Boltzmann(identity, 2).On(0, math.Inf(1)), 0, distuv.Exponential{Rate: 0.5}.CDF},
		"support far away": {metro.Density(func(x float64) float64 { return max(0, (x-500)*(600-x)) }), 0,
			func(x float64) float64 { u := (x - 500) / 100; return u * u * (3 - 2*u) }},
		"small support in a vast box": {metro.Density(distuv.UnitNormal.Prob).On(-1e12, 1e12), 0, distuv.UnitNormal.CDF},
		"ring": {metro.Density(func(x float64) float64 { return 1 + math.Sin(x) }).On(0, 2*math.Pi).Periodic(), 0,
			func(x float64) float64 { return (x + 1 - math.Cos(x)) / (2 * math.Pi) }},
	} {
		t.Run(name, func(t *testing.T) {
			checkLaw(t, sampleRun(t, c.target, metro.Walk{Steps: 200_000, Burn: 1000, Step: c.step, Seed: 1}), 0, c.cdf)
		})
	}
}

func TestSampleKeepsCorrelations(t *testing.T) {
	// x and y - x are independent and normal, so y has variance 1 + 1/4.
	target := metro.LogDensity(func(x, y float64) float64 { return -x*x/2 - 2*(y-x)*(y-x) })
	run := sampleRun(t, target, metro.Walk{Steps: 200_000, Seed: 2})
	checkLaw(t, run, 0, distuv.UnitNormal.CDF)
	checkLaw(t, run, 1, distuv.Normal{Sigma: math.Sqrt(1.25)}.CDF)
}

func TestAcceptanceIsExactAndRejectionsAreDraws(t *testing.T) {
	const step = 3
	run := sampleRun(t, unitNormal, metro.Walk{Steps: 200_000, Burn: 100, Chains: 1, Step: step})
	if got, want := run.Acceptance(), 2/math.Pi*math.Atan(2.0/step); math.Abs(got-want) > 0.005 {
		t.Errorf("acceptance %v, want %v", got, want)
	}
	draws := run.Draws(0, 0)
	if moves := len(slices.Compact(slices.Clone(draws))); len(draws) != 200_000 || math.Abs(float64(moves)-200_000*run.Acceptance()) > 1.5 {
		t.Errorf("%d draws with %d moves at acceptance %v", len(draws), moves, run.Acceptance())
	}
}

func TestTuningFindsEachAxisItsScale(t *testing.T) {
	centre, scale := []float64{1, 1e6, -1e4, 0}, []float64{1e-6, 1e6, 1, 1e-3}
	target := metro.LogDensity(func(x []float64) (l float64) {
		for i := range x {
			z := (x[i] - centre[i]) / scale[i]
			l -= z * z / 2
		}
		return l
	}).InDim(4)
	for seed := range uint64(20) {
		run := sampleRun(t, target, metro.Walk{Steps: 1000, Burn: 1000, Chains: 1, Seed: seed})
		for i := range scale {
			// The best step is about 2.4/√4 standard deviations.
			if ratio := run.StepSize(0, i) / scale[i]; ratio < 0.6 || ratio > 2.4 || math.Abs(run.Mean(i)-centre[i]) > 0.6*scale[i] {
				t.Errorf("seed %d, axis %d: a step of %.2f deviations, mean %v", seed, i, ratio, run.Mean(i))
			}
		}
	}
}

func TestTuningEndsWithBurnIn(t *testing.T) {
	short, long := sampleRun(t, unitNormal, metro.Walk{Steps: 10}), sampleRun(t, unitNormal, metro.Walk{Steps: 1000})
	if short.StepSize(3, 0) != long.StepSize(3, 0) || !slices.Equal(short.Draws(3, 0), long.Draws(3, 0)[:10]) {
		t.Error("a longer run does not continue the shorter one")
	}
}

func TestEachChainHasItsOwnStream(t *testing.T) {
	draws := func(seed uint64, chains, chain int) []float64 {
		return sampleRun(t, unitNormal, metro.Walk{Steps: 50, Chains: chains, Seed: seed}).Draws(chain, 0)
	}
	want := draws(1, 2, 1)
	if !slices.Equal(draws(1, 7, 1), want) {
		t.Error("a chain's draws depend on the number of chains")
	}
	if slices.Equal(draws(1, 2, 0), want) || slices.Equal(draws(2, 2, 1), want) || slices.Equal(draws(2, 2, 0), want) {
		t.Error("two streams are the same")
	}
}

func TestChainsStartOnBothSides(t *testing.T) {
	for seed := range uint64(30) {
		run := sampleRun(t, flatLine.On(0, 4), metro.Walk{Steps: 1, Step: 1e-12, Seed: seed})
		var quarters [4]bool
		for chain := range 4 {
			quarters[int(run.Draws(chain, 0)[0])] = true
		}
		if slices.Contains(quarters[:], false) {
			t.Errorf("seed %d starts in the quarters %v", seed, quarters)
		}
	}
}

func TestTheFunctionIsNotCalledOutsideTheBox(t *testing.T) {
	calls := 0
	target := metro.LogDensity(func(x, y float64) float64 {
		if calls++; x < 0 || x > 1 || y < 5 || y > 6 {
			t.Fatalf("called at (%v, %v)", x, y)
		}
		return 0
	}).On(0, 1, 5, 6)
	if sampleRun(t, target, metro.Walk{Steps: 1000}); calls == 0 {
		t.Error("never called")
	}
}

func TestZeroTemperatureOnlyDescends(t *testing.T) {
	draws := sampleRun(t, twoWells(0), metro.Walk{Steps: 2000, Step: 0.1, Start: []float64{3}}).Draws(0, 0)
	energy := func(x float64) float64 { return math.Abs(x*x - 1) }
	for n, x := range draws[1:] {
		if energy(x) > energy(draws[n]) {
			t.Fatalf("climbed from %v to %v", draws[n], x)
		}
	}
	if last := draws[len(draws)-1]; math.Abs(last-1) > 1e-3 {
		t.Errorf("ended at %v, want 1", last)
	}
}

func TestSampleRefusesWithAReason(t *testing.T) {
	triangle := metro.Density(func(x float64) float64 { return max(0, 1-math.Abs(x)) })
	for want, c := range map[string]struct {
		target metro.Target
		walk   metro.Walk
	}{
		"Steps is -1":            {unitNormal, metro.Walk{Steps: -1}},
		"Burn is -1":             {unitNormal, metro.Walk{Burn: -1}},
		"Chains is -1":           {unitNormal, metro.Walk{Chains: -1}},
		"Step is -1":             {unitNormal, metro.Walk{Step: -1}},
		"Step is NaN":            {unitNormal, metro.Walk{Step: math.NaN()}},
		"Step is +Inf":           {unitNormal, metro.Walk{Step: math.Inf(1)}},
		"too short to tune":      {unitNormal, metro.Walk{Burn: 5}},
		"Start has 2":            {unitNormal, metro.Walk{Start: []float64{0, 0}}},
		"Start is (2), outside":  {unitNormal.On(0, 1), metro.Walk{Start: []float64{2}}},
		"Start is (NaN)":         {unitNormal, metro.Walk{Start: []float64{math.NaN()}}},
		"zero at Walk.Start (3)": {triangle, metro.Walk{Start: []float64{3}}},
		"zero at all":            {triangle.On(2, 3), metro.Walk{}},
		"GB":                     {unitNormal, metro.Walk{Steps: math.MaxInt, Chains: math.MaxInt}},
		"lower Steps or Chains":  {unitNormal, metro.Walk{Steps: 1, Chains: math.MaxInt}},
		"is NaN at (-":           {metro.LogDensity(func(x float64) float64 { return math.Log(x) - x }), metro.Walk{Start: []float64{1}}},
		"no finite integral":     {flatLine, metro.Walk{}},
		"kT is -1":               {twoWells(-1), metro.Walk{}},
		"target is empty":        {metro.Target{}, metro.Walk{}},
	} {
		if run, err := metro.Sample(t.Context(), c.target, c.walk); run != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want one with %q", err, want)
		}
	}
}

func TestSampleStopsWhenInterrupted(t *testing.T) {
	for name, c := range map[string]struct {
		logDensity float64
		walk       metro.Walk
	}{
		"starting": {math.Inf(-1), metro.Walk{}},
		"tuning":   {0, metro.Walk{Burn: math.MaxInt}},
		"burning":  {0, metro.Walk{Burn: math.MaxInt, Step: 0.1}},
		"drawing":  {0, metro.Walk{Step: 0.1}},
	} {
		ctx, cancel := context.WithCancel(t.Context())
		calls := 0
		_, err := metro.Sample(ctx, metro.LogDensity(func(float64) float64 {
			if calls++; calls == 500 {
				cancel()
			}
			return c.logDensity
		}).On(0, 1), c.walk)
		cancel()
		if !errors.Is(err, context.Canceled) || calls > 600 {
			t.Errorf("%s: error %v after %d calls", name, err, calls)
		}
	}
}

func TestSampleReportsProgress(t *testing.T) {
	var fractions []float64
	ctx := metro.WithProgress(t.Context(), func(_ string, fraction float64) { fractions = append(fractions, fraction) })
	if _, err := metro.Sample(ctx, unitNormal, metro.Walk{Steps: 1000}); err != nil {
		t.Fatal(err)
	}
	if len(fractions) < 10 || !slices.IsSorted(fractions) || fractions[len(fractions)-1] != 1 {
		t.Errorf("fractions %v", fractions)
	}
}

// leastAllocations takes the least of several counts, since each includes the runtime's own allocations.
func leastAllocations(f func()) float64 {
	return min(testing.AllocsPerRun(1, f), testing.AllocsPerRun(1, f), testing.AllocsPerRun(1, f))
}

func TestStepsDoNotAllocate(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // a collection allocates too
	allocations := func(n int) float64 {
		return leastAllocations(func() { sampleRun(t, unitNormal, metro.Walk{Steps: n, Burn: n}) })
	}
	if short, long := allocations(100), allocations(10_000); long > short {
		t.Errorf("%v allocations for 100 steps and %v for 10,000", short, long)
	}
}

func TestRunGuardsItsDraws(t *testing.T) {
	run := sampleRun(t, unitNormal, metro.Walk{Steps: 10})
	mean := run.Mean(0)
	if run.Draws(0, 0)[3] = 1e9; run.Mean(0) != mean {
		t.Error("writing to the result of Draws changed the run")
	}
	wantPanicWith(t, "no chain 4: choose from 0 to 3", func() { run.Draws(4, 0) })
	wantPanicWith(t, "no coordinate -1", func() { run.Mean(-1) })
	wantPanicWith(t, "make one with Sample", func() { new(metro.Run).Mean(0) })
}

func peerEnergy(x, y float64) float64 { return (x*x-1)*(x*x-1) + 0.5*y*y + math.Cos(3*x*y) }
