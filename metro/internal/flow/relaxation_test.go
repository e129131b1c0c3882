package flow

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/internal/network"
	"metrolab/metro/internal/progress"
)

// geometric returns 0, and then some times from 1 to the end.
func geometric(n int, end float64) []float64 {
	return append([]float64{0}, floats.LogSpan(make([]float64, n), 1, end)...)
}

// landscape returns a line or a rectangle with a slope, waves and roughness, each of a random height.
func landscape(rng *rand.Rand) *network.Network {
	rows, columns := 2+rng.IntN(150), 1
	if rng.IntN(2) == 0 {
		rows, columns = 2+rng.IntN(16), 2+rng.IntN(10)
	}
	height := func() float64 { return float64(rng.IntN(2)) * math.Pow(600, rng.Float64()) }
	slope, wave, rough, turns := height(), height()/4, height()/50, 20*rng.Float64()
	logMass := make([]float64, rows*columns)
	for i := range logMass {
		x, y := float64(i/columns)/float64(rows), float64(i%columns)/float64(columns)
		logMass[i] = slope*x + wave*math.Sin(turns*x)*math.Cos(5*y) + rough*rng.Float64()
	}
	floats.AddConst(-floats.Max(logMass), logMass)
	return grid(logMass, rng.IntN(4) == 0, rows, columns)
}

func relaxation(t *testing.T, g *network.Network, times, logValues []float64) *Relaxation {
	t.Helper()
	r, err := NewRelaxation(t.Context(), g, times, logValues)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func lawFrom(t *testing.T, r *Relaxation, start int32, k int) []float64 {
	t.Helper()
	law, err := r.Law(t.Context(), start, k)
	if err != nil {
		t.Fatal(err)
	}
	return law
}

func TestRelaxationAgreesWithSquaringInAnyOrder(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 1))
	worst := 0.0
	for trial := range 40 {
		g, times := landscape(rng), geometric(20, math.Pow(10, 3+15*rng.Float64()*rng.Float64()))
		starts := []int32{0, rng.Int32N(int32(g.Len())), rng.Int32N(int32(g.Len()))}
		inTurn, shuffled, every := relaxation(t, g, times, nil), relaxation(t, g, times, nil), Every(g, false)
		var kernels [][][]float64
		for _, time := range times {
			kernels = append(kernels, lawsAt(t, every, time))
			every.Keep()
		}
		for _, start := range starts {
			for k, time := range times {
				miss := floats.Distance(lawFrom(t, inTurn, start, k), kernels[k][start], 1) / 2
				if worst = max(worst, miss); !(miss <= Resolution) {
					t.Errorf("trial %d, from %d: off by %.1e at the time %.3g", trial, start, miss, time)
				}
			}
			lawFrom(t, shuffled, 1, rng.IntN(len(times)))
			for _, k := range rng.Perm(len(times)) {
				if !slices.Equal(lawFrom(t, shuffled, start, k), lawFrom(t, inTurn, start, k)) {
					t.Errorf("trial %d, from %d: the law at the time %.3g depends on the order", trial, start, times[k])
				}
			}
		}
	}
	t.Logf("the greatest error is %.1e", worst)
}

// On a long slope the drift outlasts the early times. The steepest is too much for Chebyshev's polynomials,
// and for a basis.
func TestRelaxationFollowsADrift(t *testing.T) {
	for fall, n := range map[float64]int{15: 400, 40: 500, 120: 800, 2000: 2400} {
		g, times := grid(floats.Span(make([]float64, n), -fall, 0), false, n), []float64{0, 3, 20, 700, 800, 2500, 4000, 6000, 9000}
		r, steps := relaxation(t, g, times, nil), newStepper(g, false)
		want, now := pointMass(n, 0), 0.0
		for k, time := range times {
			want, now = steps.advance(t.Context(), want, time-now), time
			if miss := floats.Distance(lawFrom(t, r, 0, k), want, 1) / 2; !(miss <= Resolution) {
				t.Errorf("a fall of %v: off by %.1e at the time %.3g", fall, miss, time)
			}
		}
	}
}

// Two wells of one state each are joined over a barrier, and the gap is e^-barrier/2.
func TestOneFactorServesALull(t *testing.T) {
	const barrier = 300
	gap := math.Exp(-barrier) / 2
	times := geometric(200, 8/gap)
	r := relaxation(t, grid([]float64{0, -barrier, 0}, false, 3), times, []float64{math.Inf(-1), math.Log(gap), 0})
	for k, time := range times {
		if got, want := lawFrom(t, r, 0, k)[2], -math.Expm1(-gap*time)/2; !(math.Abs(got-want) <= 1e-12) {
			t.Errorf("at the time %.3g: %v, want %v", time, got, want)
		}
	}
	if len(r.factors) > 4 {
		t.Errorf("%d factors", len(r.factors))
	}
}

func TestRelaxationGoesOnAfterAnInterrupt(t *testing.T) {
	g, times := grid(floats.Span(make([]float64, 300), -150, 0), false, 300), geometric(12, 1e5)
	whole, broken := relaxation(t, g, times, nil), relaxation(t, g, times, nil)
	for k := 1; k < len(times); k++ {
		ctx, cancel := context.WithCancel(t.Context())
		reports := 0
		_, err := broken.Law(progress.With(ctx, func(string, float64) {
			if reports++; reports == 2 {
				cancel()
			}
		}), 0, k)
		if cancel(); err != nil && !errors.Is(err, context.Canceled) || k == 1 && err == nil {
			t.Errorf("time %d: %v", k, err)
		}
		if !slices.Equal(lawFrom(t, broken, 0, k), lawFrom(t, whole, 0, k)) {
			t.Errorf("the law at the time %.3g has changed", times[k])
		}
	}
}

// On a chain of many dimensions the factorisation is nearly all of the wait.
func TestRelaxationReportsItsFactorisation(t *testing.T) {
	r, stages := relaxation(t, grid(make([]float64, 100*100), false, 100, 100), []float64{1e6}, nil), map[string]bool{}
	_, err := r.Law(progress.With(t.Context(), func(stage string, _ float64) { stages[stage] = true }), 0, 0)
	if err != nil || !stages["eliminating"] {
		t.Errorf("the stages are %v, and the error is %v", stages, err)
	}
}
