package metro_test

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"metrolab/metro"
)

func TestADirectedReactionAgreesWithADenseSolver(t *testing.T) {
	rng := rand.New(rand.NewPCG(15, 6))
	for _, n := range []int{4, 15, 60} {
		c := randomDirected(t, rng, n, 3)
		r, pi := succeed(metro.Reactive(t.Context(), c, metro.States(0), metro.States(2)))(t), c.Pi()
		var reversed []metro.Move
		for x := range n {
			for y := range c.LogMoves(x) {
				reversed = append(reversed, metro.Move{From: y, To: x, Prob: c.Q(x, y) / pi[y]})
			}
		}
		forward := solveDirichlet(t, c, 0, map[int]float64{0: 0, 2: 1})
		backward := solveDirichlet(t, succeed(fromSteps(t.Context(), reversed))(t), 0, map[int]float64{0: 1, 2: 0})
		flux := func(x, y int) float64 { return backward[x] * c.Q(x, y) * forward[y] }
		capacity := 0.0
		for x := range n {
			capacity += flux(x, 2)
			for y := range n {
				if want := max(flux(x, y)-flux(y, x), 0); !(math.Abs(r.Flux(x, y)-want) < 1e-13) {
					t.Errorf("%v: the flux from %d to %d is %v, want %v", c, x, y, r.Flux(x, y), want)
				}
			}
		}
		checkRelative(t, "the capacity", r.Capacity, capacity, 1e-11)
		checkRelative(t, "the rate", r.Rate, capacity/floats.Dot(pi, backward), 1e-11)
		checkRelative(t, "the time back", 1/r.ReverseRate, succeed(metro.HittingTime(t.Context(), c, metro.States(0)))(t).Values[2], 1e-11)
		checkRelative(t, "the duration", r.Duration, floats.Dot(floats.MulTo(pi, pi, backward), forward)/capacity, 1e-11)
	}
}

func TestADirectedEscapeAgreesWithADenseSolver(t *testing.T) {
	rng := rand.New(rand.NewPCG(15, 7))
	for _, n := range []int{5, 20, 60} {
		c := randomDirected(t, rng, n, 12)
		e := succeed(metro.QuasiStationary(t.Context(), c, metro.Where(func(x float64) bool { return x >= 2 })))(t)
		inside := generatorOf(c).Slice(2, n, 2, n)
		var eigen mat.Eigen
		if !eigen.Factorize(inside, mat.EigenNone) {
			t.Fatal("gonum found no eigenvalues")
		}
		least := math.Inf(1)
		for _, v := range eigen.Values(nil) {
			least = min(least, cmplx.Abs(v))
		}
		checkRelative(t, "the rate", e.Rate, least, 1e-11)
		var image mat.VecDense
		image.MulVec(inside.T(), mat.NewVecDense(n-2, e.Law.Values[2:]))
		if image.ScaleVec(1/least, &image); !floats.EqualApprox(image.RawVector().Data, e.Law.Values[2:], 1e-11) || e.Law.Values[1] != 0 {
			t.Errorf("%v: the law %v is not an eigenvector", c, e.Law.Values)
		}
	}
}

// With rates of every size the shifts come within 1e-24 of the rate, and that must not be taken for a tie.
func TestADirectedEscapeIsNotDoubtedWithoutATie(t *testing.T) {
	const n = 40
	rng := rand.New(rand.NewPCG(15, 8))
	for trial := range 100 {
		var moves []metro.Move
		for x := range n {
			for _, step := range []int{1, n - 1, 2 + rng.IntN(2)} {
				moves = append(moves, metro.Move{From: x, To: (x + step) % n, Prob: math.Exp(-200*rng.Float64()) / 3})
			}
		}
		c := succeed(fromSteps(t.Context(), moves))(t)
		if e := succeed(metro.QuasiStationary(t.Context(), c, metro.Where(func(x float64) bool { return x >= 4 })))(t); e.Warning() != "" {
			t.Errorf("trial %d: %s", trial, e.Warning())
		}
	}
}

// A walk with a drift, absorbed at both ends, has the law (up/down)^(x/2)·sin(πx/n).
func TestEscapeOfAnAbsorbedWalk(t *testing.T) {
	const n, up, down = 400, 0.005, 0.5
	var moves []metro.Move
	for x := 1; x < n; x++ {
		moves = append(moves, metro.Move{From: x, To: x + 1, Prob: up}, metro.Move{From: x, To: x - 1, Prob: down})
	}
	c := succeed(fromSteps(t.Context(), moves))(t)
	e := succeed(metro.QuasiStationary(t.Context(), c, metro.Where(func(x float64) bool { return x > 0 && x < n })))(t)
	checkRelative(t, "the rate", e.Rate, up+down-2*math.Sqrt(up*down)*math.Cos(math.Pi/n), 1e-12)
	for x := 1; x < n; x++ {
		want := float64(x-1)/2*math.Log(up/down) + math.Log(math.Sin(math.Pi*float64(x)/n)/math.Sin(math.Pi/n))
		if got := e.Law.LogValues[x] - e.Law.LogValues[1]; !(math.Abs(got-want) < 1e-9) {
			t.Fatalf("the log of the law at %d is %v, want %v", x, got, want)
		}
	}
	_, err := metro.QuasiStationary(t.Context(), c, metro.States(0, 1))
	wantErrorWith(t, err, "never leaves the region from state 0")
	_, err = metro.QuasiStationary(t.Context(), c, metro.States(1, 3))
	wantErrorWith(t, err, "cannot move from state 1 to state 3")
	_, err = metro.Reactive(t.Context(), c, metro.States(0), metro.States(n))
	wantErrorWith(t, err, "one closed class")
}

func TestEscapeFromAWhirl(t *testing.T) {
	const eps = 1e-200
	c := twoWhirls(t, eps, 3*eps)
	checkRelative(t, "the rate of escape", succeed(metro.QuasiStationary(t.Context(), c, metro.States(0, 1, 2)))(t).Rate, eps/3, 1e-12)
	r := succeed(metro.Reactive(t.Context(), c, metro.States(1), metro.States(5)))(t)
	checkRelative(t, "the capacity", r.Capacity, eps/4, 1e-13)
	checkRelative(t, "the reverse rate", r.ReverseRate, eps, 1e-13)
	checkRelative(t, "the flux", r.Flux(0, 4), eps/4, 1e-13)
}
