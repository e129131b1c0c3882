package metro_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"metrolab/metro"
)

type dynamicsCase struct {
	Name            string
	Dim, N          int
	LogF            string  `json:"log_f"`
	Gap             float64 `json:"gap,string"`
	PiMin           float64 `json:"pi_min,string"`
	MixContinuous   float64 `json:"t_mix_continuous,string"`
	MixDiscrete     float64 `json:"t_mix_discrete,string"`
	HitFromFirst    float64 `json:"hit_last_from_first,string"`
	HitFromPi       float64 `json:"hit_last_from_pi,string"`
	Kemeny          float64 `json:"kemeny,string"`
	Mean            float64 `json:"mean,string"`
	Variance        float64 `json:"variance,string"`
	Discrete        float64 `json:"asymptotic_variance_discrete,string"`
	Continuous      float64 `json:"asymptotic_variance_continuous,string"`
	Tau             float64 `json:"tau_int_discrete,string"`
	MoveProbability float64 `json:"move_probability,string"`
	TV              []struct {
		T               float64
		WorstContinuous float64 `json:"worst_continuous,string"`
		WorstDiscrete   float64 `json:"worst_discrete,string"`
		FirstContinuous float64 `json:"from_first_continuous,string"`
		FirstDiscrete   float64 `json:"from_first_discrete,string"`
	}
}

func TestReferenceDynamics(t *testing.T) {
	for _, ref := range readCases[dynamicsCase](t, "dynamics.json", 5) {
		t.Run(ref.Name, func(t *testing.T) {
			ctx, c := t.Context(), formulaGrid(t, ref.Dim, ref.N, ref.LogF)
			check := func(what string, got, want float64) { t.Helper(); checkRelative(t, what, got, want, 1e-11) }
			check("π*", slices.Min(c.Pi()), ref.PiMin)
			check("move probability", c.MoveProbability(), ref.MoveProbability)
			check("mixing time", succeed(metro.MixingTime(ctx, c, 0.25))(t), ref.MixContinuous)
			check("discrete mixing time", succeed(metro.MixingTimeOf(ctx, c, 0.25, metro.Dynamics{Discrete: true}))(t), ref.MixDiscrete)
			check("Kemeny", succeed(metro.Kemeny(ctx, c))(t), ref.Kemeny)
			h := succeed(metro.HittingTime(ctx, c, metro.States(c.Len()-1)))(t)
			check("hitting time", h.Values[0], ref.HitFromFirst)
			check("hitting time from π", h.Mean(), ref.HitFromPi)
			a := succeed(metro.AsymptoticVariance(ctx, c, func(x []float64) float64 { return x[0] }))(t)
			check("mean", a.Mean, ref.Mean)
			check("variance", a.Variance, ref.Variance)
			check("discrete variance", a.Discrete, ref.Discrete)
			check("continuous variance", a.Continuous, ref.Continuous)
			check("tau", a.Tau, ref.Tau)
			for _, tv := range ref.TV {
				for k, want := range []float64{tv.WorstContinuous, tv.WorstDiscrete, tv.FirstContinuous, tv.FirstDiscrete} {
					d := metro.Dynamics{Discrete: k%2 == 1, From: []metro.Region{{}, metro.States(0)}[k/2]}
					r := succeed(metro.ConvergeAt(ctx, c, []float64{tv.T}, d))(t)
					checkAbsolute(t, fmt.Sprintf("TV at %v %v", tv.T, d), r.TV[0], want, 1e-13)
					if k == 0 {
						check("the bound", r.L2Bound[0], math.Sqrt(1/ref.PiMin-1)*math.Exp(-ref.Gap*tv.T))
					}
				}
			}
		})
	}
}

func TestEvolveEqualsTheMatrixFunctions(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 3))
	for range 30 {
		c := smallChain(t, rng, logUniform(rng, 0.1, 20))
		m, live := succeed(metro.TransitionMatrix(t.Context(), c))(t), liveStates(c)
		x, steps := live[rng.IntN(len(live))], int(logUniform(rng, 1, 20000))
		var power, exponential, generator mat.Dense
		power.Pow(m, steps)
		generator.Apply(func(i, j int, p float64) float64 {
			if i == j {
				p--
			}
			return p * (float64(steps) + 0.3)
		}, m)
		exponential.Exp(&generator)
		whole := succeed(metro.Evolve(t.Context(), c, float64(steps), metro.Dynamics{From: metro.States(x), Discrete: true}))(t)
		law := make([]float64, c.Len())
		law[x] = 7
		smooth := succeed(metro.Evolve(t.Context(), c, float64(steps)+0.3, metro.Dynamics{Law: law}))(t)
		for _, y := range live {
			checkAbsolute(t, fmt.Sprintf("%v: M^%d", c, steps), whole.Values[y], power.At(x, y), 1e-10)
			checkAbsolute(t, fmt.Sprintf("%v: H at %d.3", c, steps), smooth.Values[y], exponential.At(x, y), 1e-10)
		}
	}
}

// orZero takes a distance that is too small to be known for 0.
func orZero(distance float64) float64 {
	if math.IsNaN(distance) {
		return 0
	}
	return distance
}

// The worst start comes from squaring, and one start from the resolvent, so each checks the other.
func TestWorstStartIsTheWorstOfTheStarts(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 4))
	for trial := range 16 {
		c := smallChain(t, rng, logUniform(rng, 3, 500))
		relaxation := math.Exp(-succeed(metro.LogGap(t.Context(), c))(t))
		times := []float64{3, math.Ceil(3 + math.Sqrt(relaxation)), math.Ceil(5 + relaxation), math.Ceil(9 + 6*relaxation)}
		d := metro.Dynamics{Discrete: trial%2 == 1}
		worst := succeed(metro.ConvergeAt(t.Context(), c, times, d))(t)
		tv, l2 := make([]float64, len(times)), make([]float64, len(times))
		for _, x := range liveStates(c) {
			d.From = metro.States(x)
			r := succeed(metro.ConvergeAt(t.Context(), c, times, d))(t)
			for k := range times {
				tv[k], l2[k] = max(tv[k], orZero(r.TV[k])), max(l2[k], orZero(r.L2[k]))
				if !(2*orZero(r.TV[k]) <= orZero(r.L2[k])+1e-9 && orZero(r.L2[k]) <= orZero(r.L2Bound[k])*(1+1e-9)+1e-10) {
					t.Errorf("%v %v at %v: 2·%v ≤ %v ≤ %v fails", c, d, times[k], r.TV[k], r.L2[k], r.L2Bound[k])
				}
			}
		}
		for k, time := range times {
			checkAbsolute(t, fmt.Sprintf("%v: TV at %v", c, time), tv[k], worst.TV[k], 1e-10)
			checkAbsolute(t, fmt.Sprintf("%v: L² at %v", c, time), l2[k], worst.L2[k], 1e-10*max(1, l2[k]))
		}
	}
}

func TestOneStartMixesInTheColdWell(t *testing.T) {
	ref := readCases[dynamicsCase](t, "dynamics.json", 5)[4]
	c := formulaGrid(t, ref.Dim, ref.N, ref.LogF)
	for _, discrete := range []bool{false, true} {
		got := succeed(metro.MixingTimeOf(t.Context(), c, 0.25, metro.Dynamics{From: metro.States(0), Discrete: discrete}))(t)
		checkRelative(t, "the mixing time from the tail", got, ref.MixContinuous, 1e-10)
	}
}

func TestConvergeLeapsAlongPlateausAndMissesNoFall(t *testing.T) {
	c := formulaGrid(t, 1, 30, "60*math.Cos(4*math.Pi*x)+25*x")
	for _, d := range []metro.Dynamics{{}, {From: metro.States(0), Discrete: true}} {
		r := succeed(metro.Converge(t.Context(), c, d))(t)
		same := succeed(metro.ConvergeAt(t.Context(), c, r.Times, d))(t)
		last, leaps := len(r.Times)-1, 0
		if !floats.EqualApprox(r.TV, same.TV, 1e-10) || r.TV[last] > 1e-6 || r.TV[last-1] < 1e-6 && r.L2[last-1] <= 1 {
			t.Errorf("got\n%v\nwant\n%v\nending at 1e-6", r.Summary(), same.Summary())
		}
		for k := 2; k <= last; k++ {
			if r.Times[k] > 2*r.Times[k-1] {
				leaps++
				checkRelative(t, "the distance after a leap", r.TV[k], r.TV[k-1], 1e-4)
			}
		}
		if leaps == 0 {
			t.Errorf("%v took all %d times", r, last+1)
		}
	}
}

// A front that drifts for long makes a series in the resolvent diverge in total variation.
func TestEvolveFollowsADriftingFront(t *testing.T) {
	const n, steps = 3000, 6001
	c := formulaGrid(t, 1, n, "-2000*x")
	want, next := make([]float64, n), make([]float64, n)
	want[n-1] = 1
	up, down := c.M(1, 2), c.M(1, 0)
	for range steps {
		next[0], next[n-1] = (1-up)*want[0]+down*want[1], (1-down)*want[n-1]+up*want[n-2]
		for i := 1; i < n-1; i++ {
			next[i] = up*want[i-1] + (1-up-down)*want[i] + down*want[i+1]
		}
		want, next = next, want
	}
	got := succeed(metro.Evolve(t.Context(), c, steps, metro.Dynamics{From: metro.States(n - 1), Discrete: true}))(t)
	checkAbsolute(t, "the distance from plain steps", floats.Distance(got.Values, want, 1), 0, 1e-10)
}

func TestL2IsWithheldWhereItRestsOnUnderflow(t *testing.T) {
	c := formulaGrid(t, 1, 100, "-2000*x")
	r := succeed(metro.ConvergeAt(t.Context(), c, []float64{10, 1e4}, metro.Dynamics{From: metro.States(99)}))(t)
	if !math.IsNaN(r.L2[0]) || !math.IsNaN(r.L2[1]) || r.TV[0] < 0.999 || len(r.Summary().Notes) != 1 {
		t.Errorf("got\n%v", r.Summary())
	}
}

// In continuous time the axes of a product density move independently, each at half the speed.
func TestOneStartOnALargeGridIsAProduct(t *testing.T) {
	const n, time = 256, 1e8
	square := formulaGrid(t, 2, n, "-12*math.Pow(16*(x-0.5)*(x-0.5)-1, 2)-3*y")
	got := succeed(metro.Evolve(t.Context(), square, time, metro.Dynamics{From: metro.Cell(0, 0)}))(t)
	across := succeed(metro.Evolve(t.Context(), formulaGrid(t, 1, n, "-12*math.Pow(16*(x-0.5)*(x-0.5)-1, 2)"), time/2, metro.Dynamics{From: metro.Cell(0)}))(t)
	along := formulaGrid(t, 1, n, "-3*x").Pi()
	var distance float64
	for state, p := range got.Values {
		distance += math.Abs(p-across.Values[state/n]*along[state%n]) / 2
	}
	checkAbsolute(t, "the distance from the product", distance, 0, 1e-10)
	if crossed := floats.Sum(across.Values[n/2:]); crossed < 0.1 || crossed > 0.49 {
		t.Errorf("%v has crossed, so the time is not that of the slow mode", crossed)
	}
}

func TestWorstStartOfALargeChain(t *testing.T) {
	for _, test := range []struct {
		logF     string
		discrete bool
	}{{"0", false}, {"2*math.Log(math.Abs(x+y-1)+0.025)", false}, {"2*math.Log(math.Abs(x+y-1)+0.025)", true}, {"-40*math.Pow(16*(x-0.5)*(x-0.5)-1, 2)-x-y", false}} {
		c := formulaGrid(t, 2, 40, test.logF)
		d := metro.Dynamics{Discrete: test.discrete}
		got := succeed(metro.MixingTimeOf(t.Context(), c, 0.25, d))(t)
		var want float64
		for _, corner := range []int{0, 39, 1560, 1599} {
			d.From = metro.States(corner)
			want = max(want, succeed(metro.MixingTimeOf(t.Context(), c, 0.25, d))(t))
		}
		checkRelative(t, test.logF+": the mixing time", got, want, 1e-9)
	}
}

func TestPeriodicChainHasNoDiscreteMixingTime(t *testing.T) {
	c := spinRing(t, 4, 0)
	if _, err := metro.MixingTimeOf(t.Context(), c, 0.25, metro.Dynamics{Discrete: true}); !errors.Is(err, metro.ErrPeriodic) {
		t.Errorf("got %v", err)
	}
	for _, from := range []metro.Region{{}, metro.States(3)} {
		r := succeed(metro.ConvergeAt(t.Context(), c, []float64{100001, 1e30}, metro.Dynamics{From: from, Discrete: true}))(t)
		if !r.Periodic || !floats.EqualApprox(r.TV, []float64{0.5, 0.5}, 1e-10) {
			t.Errorf("got\n%v", r.Summary())
		}
	}
	// An odd cycle never holds either, but mixes.
	ring := succeed(metro.FromTable(t.Context(), metro.Tabulated{Density: []float64{1, 1, 1}, Periodic: []int{0}}))(t)
	checkAbsolute(t, "the mixing time of a triangle", succeed(metro.MixingTimeOf(t.Context(), ring, 0.25, metro.Dynamics{Discrete: true}))(t), 2, 0)
}

// On a line the committor is a ratio of sums of the resistances 1/Q.
func TestCommittorOnALine(t *testing.T) {
	for _, logF := range []string{"math.Cos(9*x)", "-400*math.Pow(16*(x-0.5)*(x-0.5)-1, 2)"} {
		const from, to = 10, 30
		c := formulaGrid(t, 1, 40, logF)
		q := succeed(metro.Committor(t.Context(), c, metro.States(from), metro.States(to)))(t)
		var resistances []float64
		for x := from; x < to; x++ {
			resistances = append(resistances, -c.LogQ(x, x+1))
		}
		for x := from + 1; x < c.Len(); x++ {
			want := floats.LogSumExp(resistances[:min(x, to)-from]) - floats.LogSumExp(resistances)
			checkAbsolute(t, fmt.Sprintf("%s: log q(%d)", logF, x), q.LogValues[x], want, 1e-11)
		}
		if slices.Max(q.Values[:from+1]) != 0 {
			t.Errorf("q is %v behind the first region", q.Values[:from+1])
		}
	}
}

func TestHittingTimeAcrossPiecesIsInfinite(t *testing.T) {
	c := succeed(metro.FromTable(t.Context(), metro.Tabulated{Density: []float64{1, 1, 0, 1}}))(t)
	h := succeed(metro.HittingTime(t.Context(), c, metro.States(0)))(t)
	if got := fmt.Sprintf("%.6g", h.Values); got != "[0 2 NaN +Inf]" || !math.IsInf(h.Mean(), 1) {
		t.Errorf("got %v with mean %v", got, h.Mean())
	}
}

func BenchmarkMixingTime(b *testing.B) {
	corner := metro.Dynamics{From: metro.States(0)}
	for _, test := range []struct {
		name   string
		n      int
		target metro.Target
		d      metro.Dynamics
	}{
		{"valley/32/worst", 32, valleyTarget(2, 32), metro.Dynamics{}},
		{"cold/32/worst", 32, doubleWellTarget(2, 50), metro.Dynamics{}},
		{"valley/256/worst", 256, valleyTarget(2, 256), metro.Dynamics{}},
		{"valley/256/corner", 256, valleyTarget(2, 256), corner},
		{"valley/256/corner/discrete", 256, valleyTarget(2, 256), metro.Dynamics{From: corner.From, Discrete: true}},
		{"cold/256/corner", 256, doubleWellTarget(2, 50), corner},
	} {
		b.Run(test.name, func(b *testing.B) {
			c := succeed(metro.Grid(b.Context(), test.n, test.target))(b)
			var time float64
			for b.Loop() {
				time = succeed(metro.MixingTimeOf(b.Context(), c, 0.25, test.d))(b)
			}
			b.ReportMetric(math.Log10(time), "log10-tmix")
		})
	}
}

func BenchmarkConverge(b *testing.B) {
	for name, target := range map[string]metro.Target{"valley": valleyTarget(2, 256), "cold": doubleWellTarget(2, 50)} {
		b.Run(name, func(b *testing.B) {
			c := succeed(metro.Grid(b.Context(), 256, target))(b)
			for b.Loop() {
				succeed(metro.Converge(b.Context(), c, metro.Dynamics{From: metro.States(0)}))(b)
			}
		})
	}
}
