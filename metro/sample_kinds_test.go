package metro_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"metrolab/metro"
)

// drifting leans to the right, so that leaving out its density would bias the draws.
var drifting = metro.Proposal{
	Draw:       func(x, y []float64, rng *rand.Rand) { y[0] = x[0] + 0.5 + 1.5*rng.NormFloat64() },
	LogDensity: func(x, y []float64) float64 { return distuv.Normal{Mu: x[0] + 0.5, Sigma: 1.5}.LogProb(y[0]) },
}

func TestHastingsDrawsFromExactLaws(t *testing.T) {
	independent := metro.Proposal{
		Draw:       func(_, y []float64, rng *rand.Rand) { y[0] = 3 * rng.ExpFloat64() },
		LogDensity: func(_, y []float64) float64 { return -y[0] / 3 },
	}
	symmetric := metro.Proposal{Draw: func(_, y []float64, rng *rand.Rand) { y[0] += rng.Float64() - 0.5 }}
	for name, c := range map[string]struct {
		target   metro.Target
		proposal metro.Proposal
		cdf      func(float64) float64
	}{
		"drifting at kT 2": {metro.Boltzmann(func(x float64) float64 { return x * x }, 2), drifting, distuv.UnitNormal.CDF},
		"independent":      {metro.Density(func(x float64) float64 { return x * x * math.Exp(-x) }).On(0, math.Inf(1)), independent, distuv.Gamma{Alpha: 3, Beta: 1}.CDF},
		"in a box":         {flatLine.On(0, 1), symmetric, func(x float64) float64 { return x }},
	} {
		t.Run(name, func(t *testing.T) {
			checkLaw(t, succeed(metro.Hastings(t.Context(), c.target, c.proposal, metro.Walk{Steps: 100_000, Burn: 100}))(t), 0, c.cdf)
		})
	}
}

func TestHastingsRefusesWithAReason(t *testing.T) {
	for want, p := range map[string]metro.Proposal{
		"Draw is nil":        {},
		"Draw gave (NaN)":    {Draw: func(_, y []float64, _ *rand.Rand) { y[0] = math.NaN() }},
		"LogDensity is -Inf": {Draw: drifting.Draw, LogDensity: func(_, _ []float64) float64 { return math.Inf(-1) }},
	} {
		_, err := metro.Hastings(t.Context(), unitNormal, p, metro.Walk{})
		wantErrorWith(t, err, want)
	}
	_, err := metro.Hastings(t.Context(), unitNormal, drifting, metro.Walk{Step: 1})
	wantErrorWith(t, err, "makes its own moves")
}

func TestTemperingWeighsWellsThatAWalkCannotLeave(t *testing.T) {
	left, right := distuv.Normal{Mu: -3, Sigma: 0.3}, distuv.Normal{Mu: 3, Sigma: 0.15}
	target := metro.Density(func(x float64) float64 { return 0.3*left.Prob(x) + 0.7*right.Prob(x) })
	run := succeed(metro.Temper(t.Context(), target, metro.Ladder{Hottest: 60}, metro.Walk{Steps: 120_000, Thin: 4, Start: []float64{-3}}))(t)
	checkLaw(t, run, 0, func(x float64) float64 { return 0.3*left.CDF(x) + 0.7*right.CDF(x) })
	if plain := sampleRun(t, target, metro.Walk{Steps: 120_000, Step: 0.7, Start: []float64{-3}}); len(run.Warnings()) > 0 || plain.Mean(0) > -2.9 {
		t.Errorf("tempering warns %q, or the plain walk left its well: mean %v", run.Warnings(), plain.Mean(0))
	}
}

func TestSwapsHaveTheirExactRate(t *testing.T) {
	// The energies are exponential with means 0.5 and 1.5, and the rate is twice the chance that the colder is higher.
	target := metro.Boltzmann(func(x, y float64) float64 { return x*x + y*y }, 0.5)
	run := succeed(metro.Temper(t.Context(), target, metro.Ladder{Hottest: 1.5, Rungs: 2}, metro.Walk{Steps: 100_000, Step: 0.8}))(t)
	if kT, rates := run.Swaps(); !slices.Equal(kT, []float64{0.5, 1.5}) || math.Abs(rates[0]-0.5) > 0.01 {
		t.Errorf("rates %v at %v, want 0.5", rates, kT)
	}
	checkLaw(t, run, 1, distuv.Normal{Sigma: 0.5}.CDF)

	gapped := succeed(metro.Temper(t.Context(), target, metro.Ladder{Hottest: 1e4, Rungs: 2}, metro.Walk{}))(t)
	if !strings.Contains(gapped.String(), "hardly any swaps are accepted above kT = 0.5") {
		t.Error(gapped)
	}
}

func TestTemperRefusesWithAReason(t *testing.T) {
	for want, l := range map[string]metro.Ladder{"Hottest is 0": {}, "Hottest is NaN": {Hottest: math.NaN()}, "Rungs is 1": {Hottest: 2, Rungs: 1}} {
		_, err := metro.Temper(t.Context(), unitNormal, l, metro.Walk{})
		wantErrorWith(t, err, want)
	}
	_, err := metro.Temper(t.Context(), twoWells(0), metro.Ladder{Hottest: 1}, metro.Walk{})
	wantErrorWith(t, err, "positive kT")
}

func TestAnnealingFindsTheLowestOfManyWells(t *testing.T) {
	rugged := func(x, y float64) float64 {
		return (x-4)*(x-4)/4 + y*y/4 - math.Cos(2*math.Pi*x) - math.Cos(2*math.Pi*y)
	}
	a := succeed(metro.Anneal(t.Context(), metro.Boltzmann(rugged, 2), metro.Cooling{}, metro.Walk{Steps: 20_000, Start: []float64{-5, 5}}))(t)
	if math.Hypot(a.X[0]-4, a.X[1]) > 2e-3 || a.Energy != rugged(a.X[0], a.X[1]) || len(a.Summary().Rows) != 4 {
		t.Error(a.Summary())
	}
	if kT := a.Run.Draws(0, 3); kT[0] != 2 || math.Abs(kT[len(kT)-1]-0.002) > 1e-12 || !strings.Contains(a.Run.String(), "temperature falls") {
		t.Errorf("cooled from %v to %v in %v", kT[0], kT[len(kT)-1], a.Run)
	}
}

func TestAnnealingAtOneTemperatureSamples(t *testing.T) {
	steady := metro.Cooling{Schedule: func(float64) float64 { return 4 }}
	a := succeed(metro.Anneal(t.Context(), unitNormal, steady, metro.Walk{Steps: 100_000, Step: 4}))(t)
	checkLaw(t, a.Run, 0, distuv.Normal{Sigma: 2}.CDF)
}

func TestAnnealRefusesWithAReason(t *testing.T) {
	falling := func(fraction float64) float64 { return 0.5 - fraction }
	for want, c := range map[string]metro.Cooling{
		"From is -1": {From: -1}, "To is 2": {To: 2}, "one or the other": {From: 1, Schedule: falling}, "Schedule(0.5": {Schedule: falling},
	} {
		_, err := metro.Anneal(t.Context(), unitNormal, c, metro.Walk{})
		wantErrorWith(t, err, want)
	}
}

// quanta is an oscillator whose state is its number of quanta.
func quanta() metro.System {
	var n, change int
	return metro.System{
		Reset: func(rng *rand.Rand) { n = rng.IntN(5) },
		Move: func(rng *rand.Rand) float64 {
			if change = 2*rng.IntN(2) - 1; n+change < 0 {
				return math.Inf(1)
			}
			return float64(change)
		},
		Apply:   func() { n += change },
		Energy:  func() float64 { return float64(n) },
		Measure: map[string]func() float64{"ground": func() float64 { return float64(1 - min(n, 1)) }},
	}
}

func TestMetropolisOnASystemFollowsPlanck(t *testing.T) {
	const kT = 1.5
	run := succeed(metro.Metropolis(t.Context(), quanta(), kT, metro.Walk{Steps: 400_000, Burn: 100, Thin: 20}))(t)
	for i, want := range []float64{1 / math.Expm1(1/kT), -math.Expm1(-1 / kT)} {
		if d := run.Diagnostics(i); !(math.Abs(d.Mean-want) < 4*d.MCSE && d.MCSE < want/100) {
			t.Errorf("%s is %v ± %v, want %v", run.Name(i), d.Mean, d.MCSE, want)
		}
	}
	if got, want := run.Acceptance(), math.Exp(-1/kT); math.Abs(got-want) > 0.003 {
		t.Errorf("acceptance %v, want %v", got, want)
	}
}

func TestASystemAtZeroTemperatureTakesLevelMoves(t *testing.T) {
	for dE, want := range map[float64]float64{0: 1, -1: 1, 5e-324: 0} {
		s := metro.System{Move: func(*rand.Rand) float64 { return dE }, Apply: func() {}, Measure: quanta().Measure}
		if got := succeed(metro.Metropolis(t.Context(), s, 0, metro.Walk{Steps: 100}))(t).Acceptance(); got != want {
			t.Errorf("ΔE = %v is accepted at the rate %v", dE, got)
		}
	}
}

func TestMetropolisRefusesWithAReason(t *testing.T) {
	for want, spoil := range map[string]func(s *metro.System){
		"Move is nil":             func(s *metro.System) { s.Move = nil },
		"neither Apply nor Undo":  func(s *metro.System) { s.Apply = nil },
		"nothing to record":       func(s *metro.System) { s.Energy, s.Measure = nil, nil },
		"give the System a Reset": func(s *metro.System) { s.Reset = nil },
		`Measure["ground"]`:       func(s *metro.System) { s.Measure["ground"] = nil },
		`"ground" is NaN`:         func(s *metro.System) { s.Measure["ground"] = math.NaN },
		"NaN at the start":        func(s *metro.System) { s.Energy = math.NaN },
		"returned NaN at step 1":  func(s *metro.System) { s.Move = func(*rand.Rand) float64 { return math.NaN() } },
		"but Energy changed by 0": func(s *metro.System) { s.Apply = func() {} },
		"Undo must take back":     func(s *metro.System) { s.Undo = s.Apply },
	} {
		s := quanta()
		spoil(&s)
		_, err := metro.Metropolis(t.Context(), s, 1, metro.Walk{Chains: 2})
		wantErrorWith(t, err, want)
	}
	_, err := metro.Metropolis(t.Context(), quanta(), -1, metro.Walk{})
	wantErrorWith(t, err, "kT is -1")
}

func TestAnnealSystemFindsTheShortestTour(t *testing.T) {
	const cities = 20 // evenly spaced on the unit circle
	var tour, best []int
	length := func(tour []int) (sum float64) {
		for k, city := range tour {
			sum += 2 * math.Abs(math.Sin(math.Pi*float64(city-tour[(k+1)%cities])/cities))
		}
		return sum
	}
	var stretch []int
	s := metro.System{
		Reset: func(rng *rand.Rand) { tour = rng.Perm(cities) },
		Move: func(rng *rand.Rand) float64 {
			i, j, before := rng.IntN(cities), rng.IntN(cities), length(tour)
			stretch = tour[min(i, j) : max(i, j)+1]
			slices.Reverse(stretch)
			return length(tour) - before
		},
		Undo:   func() { slices.Reverse(stretch) },
		Energy: func() float64 { return length(tour) },
		Keep:   func() { best = slices.Clone(tour) },
	}
	// Ending warm, the last state is not the best.
	a := succeed(metro.AnnealSystem(t.Context(), s, metro.Cooling{From: 1, To: 0.15}, metro.Walk{}))(t)
	if want := 2 * cities * math.Sin(math.Pi/cities); math.Abs(a.Energy-want) > 1e-12 || length(best) != a.Energy {
		t.Errorf("%v, kept %v, want %v", a, best, want)
	}
}
