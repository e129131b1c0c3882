package metro_test

import (
	"context"
	"errors"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"metrolab/metro"
)

// slopeChain has 3 x 4 cells, of which the last is removed, and its transition matrix is made here from the definition.
func slopeChain(t *testing.T) (*metro.Chain, *mat.Dense) {
	l := func(x, y float64) float64 {
		if x > 2 && y > 3 {
			return math.Inf(-1)
		}
		return 0.7*x - 0.4*y
	}
	m := mat.NewDense(12, 12, nil)
	for from := range 11 {
		i, j, stay := from/4, from%4, 1.0
		for _, to := range [][2]int{{i - 1, j}, {i + 1, j}, {i, j - 1}, {i, j + 1}} {
			if min(to[0], to[1]) >= 0 && to[0] < 3 && to[1] < 4 {
				p := min(1, math.Exp(l(float64(to[0])+0.5, float64(to[1])+0.5)-l(float64(i)+0.5, float64(j)+0.5))) / 4
				m.Set(from, 4*to[0]+to[1], p)
				stay -= p
			}
		}
		m.Set(from, from, stay)
	}
	return succeed(metro.GridOf(t.Context(), []int{3, 4}, metro.LogDensity(l).On(0, 3, 0, 4)))(t), m
}

func TestWalksOfAChainFollowItsMatrix(t *testing.T) {
	const paths, dt = 40_000, 0.8
	c, m := slopeChain(t)
	var generator, flow mat.Dense
	generator.Apply(func(i, j int, v float64) float64 {
		if i == j {
			v--
		}
		return dt * v
	}, m)
	flow.Exp(&generator)

	w := metro.Walk{Steps: 4, Chains: paths, Start: []float64{0.1, 1.9}} // state 1
	for step, run := range map[*mat.Dense]*metro.Run{
		m:     succeed(metro.WalkChain(t.Context(), c, w))(t),
		&flow: succeed(metro.WalkContinuous(t.Context(), c, dt, w))(t),
	} {
		for n := range w.Steps {
			var law mat.Dense
			law.Pow(step, n+1)
			for state, got := range run.LawAt(n) {
				if p := law.At(1, state); !(math.Abs(got-p) <= 4*math.Sqrt(p*(1-p)/paths)) {
					t.Errorf("%s: state %d at draw %d has frequency %v, want %v", run.Summary().Title, state, n, got, p)
				}
			}
		}
	}
}

func TestOccupancyTendsToTheStationaryLaw(t *testing.T) {
	grid, _ := slopeChain(t)
	pair := succeed(metro.FromMatrix(t.Context(), mat.NewDense(2, 2, []float64{0.9, 0.1, 0.4, 0.6})))(t)
	for _, c := range []*metro.Chain{grid, pair} {
		run := succeed(metro.WalkChain(t.Context(), c, metro.Walk{Steps: 200_000, Burn: 100}))(t)
		for state, got := range run.Occupancy() {
			if want := math.Exp(c.LogPi()[state]); math.Abs(got-want) > 0.018*math.Sqrt(want) {
				t.Errorf("state %d of the %v has frequency %v, want %v", state, c, got, want)
			}
		}
		if state := run.States(1)[7]; c.Dim() > 0 && c.Point(state)[1] != run.Draws(1, 1)[7] {
			t.Errorf("state %d is at y = %v", state, run.Draws(1, 1)[7])
		}
	}
}

func TestWalkChainRefusesWithAReason(t *testing.T) {
	c, _ := slopeChain(t)
	for want, start := range map[string][]float64{"outside": {4, 0}, "density is zero": {3, 4}, "Start has 1": {1}} {
		_, err := metro.WalkChain(t.Context(), c, metro.Walk{Start: start})
		wantErrorWith(t, err, want)
	}
	_, err := metro.WalkChain(t.Context(), nil, metro.Walk{})
	wantErrorWith(t, err, "make one with Grid")
	_, err = metro.WalkContinuous(t.Context(), c, 0, metro.Walk{})
	wantErrorWith(t, err, "dt = 0")
	wantPanicWith(t, "no numbered states", func() { sampleRun(t, unitNormal, metro.Walk{Steps: 1}).Occupancy() })
}

func TestOneEndlessStepCanBeInterrupted(t *testing.T) {
	c, _ := slopeChain(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ctx = metro.WithProgress(ctx, func(stage string, _ float64) {
		if stage == "sampling" {
			cancel()
		}
	})
	if _, err := metro.WalkContinuous(ctx, c, 1e300, metro.Walk{Steps: 1}); !errors.Is(err, context.Canceled) {
		t.Errorf("error %v", err)
	}
}

func TestACentreThatRoundsToTheEndOfTheBoxIsInTheLastCell(t *testing.T) {
	const n, lo, hi = 8, 1 << 53, 1<<53 + 4
	c, err := metro.Grid(t.Context(), n, metro.Density(func(float64) float64 { return 1 }).On(lo, hi))
	if err != nil {
		t.Fatal(err)
	}
	run, err := metro.WalkChain(t.Context(), c, metro.Walk{Steps: 1000, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	if share := run.Occupancy()[n-1]; share == 0 {
		t.Error("no draw is in the last cell")
	}
}
