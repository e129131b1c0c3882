package metro_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"metrolab/metro"
)

func studentT(degrees float64) metro.Target {
	return metro.LogDensity(func(x float64) float64 { return -(degrees + 1) / 2 * math.Log1p(x*x/degrees) })
}

func observing(f func(float64) float64, seed uint64) metro.Walk {
	return metro.Walk{Seed: seed, Observe: map[string]func([]float64) float64{"f": func(x []float64) float64 { return f(x[0]) }}}
}

func TestParetoKOfExactLaws(t *testing.T) {
	for _, k := range []float64{-0.5, 0.01, 0.3, 0.6, 1, 2} {
		// The draws are the exact quantiles of a generalised Pareto law, with random signs, in random order.
		rng, draws := rand.New(rand.NewPCG(1, 2)), make([]float64, 40_000)
		for i, rank := range rng.Perm(len(draws)) {
			p := (float64(rank/2) + 0.5) / float64(len(draws)/2)
			draws[i] = float64(2*(rank%2)-1) * (math.Pow(p, -k) - 1) / k
		}
		if d := metro.Diagnose(draws); math.Abs(d.ParetoK-k) > 0.02*(1+math.Abs(k)) || d.HeavyTail != (k > 0.5) || metro.EstimateMean(draws).HeavyTail != d.HeavyTail {
			t.Errorf("k = %v: got %v, heavy %v", k, d.ParetoK, d.HeavyTail)
		}
	}
}

func TestAPowerLawTargetHasItsExactK(t *testing.T) {
	for seed := range uint64(3) {
		for _, degrees := range []float64{1, 1.5, 2} {
			for _, name := range []string{"Sample", "Temper"} {
				target := studentT(degrees)
				if name == "Temper" { // the hot rung needs a finite integral
					target = target.On(-1e7, 1e7)
				}
				w := observing(math.Abs, seed)
				w.Steps = 2000
				run := succeed(targetSamplers[name](t.Context(), target, w))(t)
				if d := run.Diagnostics(0); math.Abs(d.ParetoK-1/degrees) > 0.01 || !run.Average("f").HeavyTail || !strings.Contains(run.String(), "heavy tail in x, f") {
					t.Errorf("%s of t with %v degrees, seed %d: k = %v in\n%v", name, degrees, seed, d.ParetoK, run)
				}
			}
		}
	}
	cauchy := metro.LogDensity(func(x, y, z float64) float64 { return -2 * math.Log1p(x*x+y*y+z*z) })
	if k := sampleRun(t, cauchy, metro.Walk{Steps: 2000}).Diagnostics(2).ParetoK; math.Abs(k-1) > 0.02 {
		t.Errorf("the Cauchy law in 3-D has k = %v", k)
	}
	run := sampleRun(t, studentT(6), observing(func(x float64) float64 { return x * x * x * x }, 1))
	if run.Diagnostics(0).HeavyTail || !run.Average("f").HeavyTail {
		t.Errorf("with 6 degrees x has a variance, and x⁴ has none:\n%v", run)
	}
}

func TestAHeavyObservableIsFlaggedWhereverItsMeanIsShown(t *testing.T) {
	for seed := range uint64(3) {
		for _, thin := range []int{1, 500} {
			w := observing(func(x float64) float64 { return math.Exp(4 * x) }, seed)
			w.Steps, w.Thin = 10_000+100*thin, thin
			run := sampleRun(t, unitNormal, w)
			if text := run.String(); !strings.Contains(text, "Do not trust this run: there is a heavy tail in f (Pareto k") || !strings.Contains(run.Average("f").String(), "heavy tail") {
				t.Errorf("seed %d: %v in\n%s", seed, run.Average("f"), text)
			}
		}
	}
	rng, draws := rand.New(rand.NewPCG(1, 2)), make([]float64, 5000)
	for i := range draws {
		draws[i] = distuv.LogNormal{Sigma: 3, Src: rng}.Rand()
	}
	if text := succeed(metro.Collect(t.Context(), []string{"size"}, [][]float64{draws}))(t).String(); !strings.Contains(text, "heavy tail in size") {
		t.Error(text)
	}
}

func TestATailWithNoIntegralIsReported(t *testing.T) {
	floored := func(floor func(x float64) float64) metro.Target {
		return metro.Density(func(x float64) float64 { return math.Exp(-x*x/2) + floor(x) })
	}
	for name, target := range map[string]metro.Target{
		"a constant":    floored(func(float64) float64 { return 1e-7 }),
		"1/x":           floored(func(x float64) float64 { return 1e-4 / (1 + math.Abs(x)) }),
		"a finite well": metro.Boltzmann(func(x, y float64) float64 { return y*y - 1/(1+x*x) }, 0.06),
	} {
		run := sampleRun(t, target, metro.Walk{})
		if text := run.String(); !math.IsInf(run.Diagnostics(0).ParetoK, 1) || !strings.Contains(text, "draws of x the density hardly falls") {
			t.Errorf("%s: %s", name, text)
		}
	}
	wantNormal(t, "a floor that guards a logarithm", sampleRun(t, floored(func(float64) float64 { return 1e-300 }), metro.Walk{}), 0)
	wantNormal(t, "a constant in a box", sampleRun(t, floored(func(float64) float64 { return 1e-7 }).On(-10, 10), metro.Walk{}), 0)
}

func TestLightAndBoundedTailsRaiseNoAlarm(t *testing.T) {
	gamma := metro.LogDensity(func(x float64) float64 { return math.Log(x) - x }).On(0, math.Inf(1))
	minorWell := metro.Density(func(x float64) float64 { return math.Exp(-x*x/2) + 0.01*math.Exp(-(x-7)*(x-7)/2) })
	for name, c := range map[string]struct {
		target metro.Target
		f      func(float64) float64
	}{
		"fourth power": {unitNormal, func(x float64) float64 { return x * x * x * x }},
		"rare event":   {unitNormal, func(x float64) float64 { return min(max(math.Ceil(x-2.5), 0), 1) }},
		"smooth step":  {unitNormal, func(x float64) float64 { return 1 / (1 + math.Exp(20-8*x)) }},
		"gamma":        {gamma, math.Floor},
		"double well":  {twoWells(0.3), math.Abs},
		"minor well":   {minorWell, math.Round},
		"boxed Cauchy": {studentT(1).On(-20, 20), math.Cos},
	} {
		for seed := range uint64(2) {
			if run := sampleRun(t, c.target, observing(c.f, seed)); strings.Contains(run.String(), "heavy") {
				t.Errorf("%s, seed %d:\n%v", name, seed, run)
			}
		}
	}
	if sampleRun(t, studentT(1), observing(math.Cos, 1)).Average("f").HeavyTail {
		t.Error("the cosine of a Cauchy variate has a heavy tail")
	}
}
