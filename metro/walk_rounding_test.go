package metro_test

import (
	"context"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"metrolab/metro"
)

// targetSamplers are the ways of drawing from a target.
var targetSamplers = map[string]func(context.Context, metro.Target, metro.Walk) (*metro.Run, error){
	"Sample": metro.Sample,
	"Hastings": func(ctx context.Context, t metro.Target, w metro.Walk) (*metro.Run, error) {
		w.Burn = 500
		return metro.Hastings(ctx, t, drifting, w)
	},
	"Temper": func(ctx context.Context, t metro.Target, w metro.Walk) (*metro.Run, error) {
		return metro.Temper(ctx, t, metro.Ladder{Hottest: 4 * t.KT(), Rungs: 2}, w)
	},
}

// wantNormal fails unless coordinate 0 has the given mean and a deviation of 1, with no warning.
func wantNormal(t *testing.T, name string, run *metro.Run, mean float64) {
	t.Helper()
	if d := run.Diagnostics(0); !(math.Abs(d.Mean-mean) < 4*d.MCSE && math.Abs(d.SD-1) < 0.04) || len(run.Warnings()) > 0 {
		t.Errorf("%s: want mean %v and sd 1, got\n%v", name, mean, run)
	}
}

func TestSamplersRefuseALawThatRoundingSpoils(t *testing.T) {
	faint := func(x float64) float64 { return math.Exp(-742 - x*x/2) }
	for _, c := range []struct {
		target metro.Target
		want   []string
	}{
		{metro.Density(faint), []string{"underflows", "LogDensity"}},
		{metro.Density(func(x []float64) float64 { return faint(x[0]) }).InDim(1), []string{"underflows", "LogDensity"}},
		{metro.Density(func(x float64) float64 { return math.Exp(-800 - x*x/2) }), []string{"underflows", "LogDensity"}},
		{metro.LogDensity(func(x float64) float64 { return math.Log(faint(x)) }), []string{"underflows", "LogDensity"}},
		{metro.LogDensity(func(x float64) float64 { return math.Log(faint(x)) }).On(-1, 1), []string{"underflows", "LogDensity"}},
		{metro.LogDensity(func(x float64) float64 { return math.Log2(faint(x)) * math.Ln2 }), []string{"underflows", "LogDensity"}},
		{metro.Boltzmann(func(x float64) float64 { return -2.5 * math.Log(faint(x)) }, 2.5), []string{"underflows", "LogDensity"}},
		{metro.LogDensity(func(x float64) float64 { return math.Log(math.Exp(-720-x*x/2)) - x*x/200 }), []string{"underflows", "LogDensity"}},
		{metro.Density(func(x float64) float64 { return 1e300 * faint(x) }), []string{"underflows", "LogDensity"}},
		{metro.LogDensity(func(x float64) float64 { return 1e17 - x*x/2 }), []string{"1e+17", "constant"}},
		{metro.Boltzmann(func(x float64) float64 { return 1e300 + x*x/2 }, 1), []string{"1e+300", "constant"}},
	} {
		for _, sample := range targetSamplers {
			_, err := sample(t.Context(), c.target, metro.Walk{Steps: 1000})
			wantErrorWith(t, err, c.want...)
		}
		_, err := metro.Anneal(t.Context(), c.target, metro.Cooling{}, metro.Walk{Steps: 1000})
		wantErrorWith(t, err, c.want...)
	}
}

func TestADensityAtTheEdgeOfUnderflowIsRightOrRefused(t *testing.T) {
	for _, shift := range []float64{700, 704, 708, 712, 725} {
		pdf := func(x float64) float64 { return math.Exp(-shift - x*x/2) }
		for _, target := range []metro.Target{metro.Density(pdf), metro.LogDensity(func(x float64) float64 { return math.Log(pdf(x)) }),
			metro.LogDensity(func(x float64) float64 { return math.Log(math.Exp(-shift-x*x/4)) - x*x/4 })} {
			if run, err := metro.Sample(t.Context(), target, metro.Walk{}); err != nil {
				wantErrorWith(t, err, "LogDensity")
			} else {
				wantNormal(t, target.String(), run, 0)
			}
		}
	}
}

func TestATermThatUnderflowsBesideALargerOneIsHarmless(t *testing.T) {
	mixture := metro.LogDensity(func(x float64) float64 { return math.Log(math.Exp(-x*x/2)+math.Exp(-720-x)) - 709 })
	wantNormal(t, "a mixture", sampleRun(t, mixture.On(-20, 20), metro.Walk{}), 0)
}

func TestUnderflowFarInATailIsHarmless(t *testing.T) {
	pdf := distuv.Normal{Mu: 38, Sigma: 1}.Prob // subnormal or 0 at most of the starts
	targets := map[string]metro.Target{"density": metro.Density(pdf), "its logarithm": metro.LogDensity(func(x float64) float64 { return math.Log(pdf(x)) })}
	for form, target := range targets {
		for name, sample := range targetSamplers {
			wantNormal(t, name+" of the "+form, succeed(sample(t.Context(), target, metro.Walk{}))(t), 38)
		}
		wantNormal(t, "long steps on the "+form, sampleRun(t, target, metro.Walk{Step: 15, Steps: 40_000, Burn: 500}), 38)
		if a := succeed(metro.Anneal(t.Context(), target, metro.Cooling{From: 1000, To: 1e-6}, metro.Walk{}))(t); math.Abs(a.X[0]-38) > 0.01 {
			t.Errorf("annealing the %s: %v", form, a)
		}
	}
}

func TestALogDensityMayHaveAnyOrdinarySize(t *testing.T) {
	for _, constant := range []float64{-708, -709, -1023 * math.Ln2, -735, -744, -1e10, 1e11} {
		normal := metro.LogDensity(func(x float64) float64 { return constant - x*x/2 })
		wantNormal(t, normal.String(), sampleRun(t, normal, metro.Walk{}), 0)
		sampleRun(t, normal.On(0, math.Inf(1)), metro.Walk{Steps: 1000})
	}
	sampleRun(t, metro.LogDensity(func(float64) float64 { return -709 }).On(0, 1), metro.Walk{Steps: 1000})
	penalised := metro.LogDensity(func(x float64) float64 {
		if x < -1 {
			return -1e100
		}
		return -(x - 9) * (x - 9) / 2
	})
	wantNormal(t, "a penalty", sampleRun(t, penalised, metro.Walk{}), 9)
}

func TestAConstantFactorChangesNoMeanOrIsRefused(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 6))
	for trial := range 60 {
		centre, width := rng.NormFloat64(), 0.5+rng.Float64()
		shape := []func(x float64) float64{
			func(x float64) float64 { return math.Exp(-(x - centre) * (x - centre) / width) },
			func(x float64) float64 { return math.Exp(-math.Abs(x-centre)/width) * (2 + math.Sin(3*x)) },
			func(x float64) float64 { return max(0, 4*width-math.Abs(x-centre)) },
		}[trial%3]
		exponent := -320 + 620*rng.Float64()
		if trial%2 == 0 { // half of the trials go where the trouble is
			exponent = -320 + 25*rng.Float64()
		}
		factor, w := math.Pow(10, exponent/2), metro.Walk{Steps: 500, Burn: 200, Seed: rng.Uint64()}
		scaled := func(x float64) float64 { return factor * factor * shape(x) }
		for name, sample := range targetSamplers {
			want := succeed(sample(t.Context(), metro.Density(shape).On(-6, 6), w))(t).Mean(0)
			run, err := sample(t.Context(), metro.Density(scaled).On(-6, 6), w)
			switch {
			case err != nil && (exponent > -300 || !strings.Contains(err.Error(), "LogDensity")):
				t.Errorf("%s with a factor of 1e%.1f: %v", name, exponent, err)
			case err == nil && exponent > -280 && math.Abs(run.Mean(0)-want) > 1e-9,
				// A start or a hot rung in the underflowing tail changes the path, though not the law.
				err == nil && math.Abs(run.Mean(0)-want) > 5*run.Diagnostics(0).MCSE:
				t.Errorf("%s with a factor of 1e%.1f: mean %v, want %v", name, exponent, run.Mean(0), want)
			}
		}
	}
}

func TestTemperWarnsWhenUnderflowConfinesItsRungs(t *testing.T) {
	far := metro.Density(func(x float64) float64 { return math.Exp(-x*x/2) + math.Exp(-(x-2000)*(x-2000)/2) })
	if text := succeed(metro.Temper(t.Context(), far, metro.Ladder{Hottest: 5e5}, metro.Walk{Steps: 2000}))(t).String(); !strings.Contains(text, "LogDensity") {
		t.Error(text)
	}
	wantNormal(t, "a ladder to 100", succeed(metro.Temper(t.Context(), metro.Density(distuv.UnitNormal.Prob), metro.Ladder{Hottest: 100}, metro.Walk{}))(t), 0)
}

func TestHastingsRefusesAProposalDensityThatRoundingSpoils(t *testing.T) {
	for want, spoil := range map[string]func(logQ float64) float64{
		"underflows": func(logQ float64) float64 { return math.Log(math.Exp(logQ - 730)) },
		"comes from": func(logQ float64) float64 { return math.Log(math.Exp(logQ-720)) + 3 },
		"constant":   func(logQ float64) float64 { return logQ + 1e17 },
	} {
		p := metro.Proposal{Draw: drifting.Draw, LogDensity: func(x, y []float64) float64 { return spoil(drifting.LogDensity(x, y)) }}
		_, err := metro.Hastings(t.Context(), unitNormal, p, metro.Walk{Steps: 1000})
		wantErrorWith(t, err, "Proposal.LogDensity", want)
	}
}

func TestCoolingSpansAnyRangeOfTemperatures(t *testing.T) {
	a := succeed(metro.Anneal(t.Context(), unitNormal, metro.Cooling{From: 1e10, To: 1e-305}, metro.Walk{Steps: 101, Step: 1}))(t)
	if kT := a.Run.Draws(0, 2); math.Abs(kT[100]/1e-305-1) > 1e-9 || math.Abs(kT[20]/1e-53-1) > 1e-9 {
		t.Errorf("kT passes %v and ends at %v", kT[20], kT[100])
	}
}

func TestObservablesMayHaveAnyUnit(t *testing.T) {
	for _, unit := range []float64{1e-200, 1e200} {
		run := sampleRun(t, unitNormal, metro.Walk{Observe: map[string]func([]float64) float64{"f": func(x []float64) float64 { return unit * x[0] }}})
		if rows := run.Summary().Rows; len(run.Warnings()) > 0 || !strings.Contains(rows[1][2], "e") {
			t.Error(run)
		}
	}
}
