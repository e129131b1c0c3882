package metro_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro"
)

// narrowing is a Gaussian whose mode along x rises past the others.
func narrowing(a float64) *metro.Chain {
	c, err := metro.Grid(context.Background(), 12, metro.LogDensity(func(x, y float64) float64 { return -a*x*x - y*y }).On(-3, 3))
	if err != nil {
		log.Fatal(err)
	}
	return c
}

func ExampleFollowFamily() {
	f, err := metro.FollowFamily(context.Background(), 0.5, 1.5, 2, narrowing)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(slices.Compact(f.Levels.Ranks(1)), slices.Compact(f.Levels.Ranks(2)))
	// Output: [1 2] [2 1]
}

func ExampleBranchAt() {
	ctx := context.Background()
	f, err := metro.FollowFamily(ctx, 0.5, 1.5, 2, narrowing)
	if err != nil {
		log.Fatal(err)
	}
	for _, a := range []float64{0.9, 1.1} {
		s, err := metro.BranchAt(ctx, f, 1, a)
		if err != nil {
			log.Fatal(err)
		}
		rank := len(s.Values) - 1
		fmt.Printf("λ%d = %.4f, φ = %.2f in the last cell\n", rank, s.Values[rank], s.Mode(rank)[143])
	}
	// Output:
	// λ1 = 0.0794, φ = 6.49 in the last cell
	// λ2 = 0.0926, φ = 9.20 in the last cell
}

type rangedFamily struct {
	lo, hi float64
	chain  chainFamily
}

func smoothFamilies(t *testing.T) map[string]rangedFamily {
	well := func(x float64) float64 { return (2*x*x - 1) * (2*x*x - 1) }
	ring := func(a float64) *metro.Chain {
		var moves []metro.Move
		logF := make([]float64, 30)
		for i := range logF {
			logF[i] = math.Cos(2*math.Pi*float64(i)/30 - a)
			moves = append(moves, metro.Move{From: i, To: (i + 1) % 30, Prob: 0.3 + 0.1*float64(i%2)}, metro.Move{From: (i + 1) % 30, To: i, Prob: 0.4})
		}
		return succeed(metro.FromProposals(t.Context(), logF, moves))(t)
	}
	return map[string]rangedFamily{
		"crossings":       {1, 12, planeFamily(t, 11, func(a, x, y float64) float64 { return -a*x*x - 4*y*y })},
		"from a crossing": {0, 1, planeFamily(t, 10, func(a, x, y float64) float64 { return -a * (x + 2*y) * (x + 2*y) })},
		"parting late":    {-1, 1, planeFamily(t, 10, func(a, x, y float64) float64 { return -max(a, 0) * (x + 2*y) * (x + 2*y) })},
		"repeated":        {1, 5, planeFamily(t, 10, func(a, x, y float64) float64 { return -a * (x*x + y*y) })},
		"avoided":         {3, 5, planeFamily(t, 10, func(a, x, y float64) float64 { return -a*x*x - 4*y*y + x*y/2 })},
		"double well":     {0.02, 1, planeFamily(t, 14, func(kT, x, y float64) float64 { return -(well(x) + y*y) / kT })},
		"tilt": {-8, 8, func(a float64) *metro.Chain {
			return lineChain(t, 60, func(x float64) float64 { return a*x - 8*well(x) })
		}},
		"ring": {0, 7, ring},
	}
}

// Each frame is an eigenpair of its chain by the full solver, and is close to the frame before.
func TestBranchesAreTrueAndContinuous(t *testing.T) {
	const k, steps = 4, 75
	for name, family := range smoothFamilies(t) {
		t.Run(name, func(t *testing.T) {
			f := succeed(metro.FollowFamily(t.Context(), family.lo, family.hi, k, family.chain))(t)
			values := floats.Span(make([]float64, steps+1), family.lo, family.hi)
			if f.Logarithmic {
				floats.LogSpan(values, family.lo, family.hi)
			}
			values[0], values[steps] = family.lo, family.hi
			var before [k][]float64
			for i, a := range values {
				var full *metro.Spectrum
				if i%5 == 0 {
					full = succeed(metro.Eigen(t.Context(), family.chain(a), 14))(t)
				}
				for j := range k {
					s := succeed(metro.BranchAt(t.Context(), f, j+1, a))(t)
					rank := len(s.Values) - 1
					psi := s.Weighted(rank)
					if i > 0 && floats.Dot(psi, before[j]) < 0.9 {
						t.Fatalf("branch %d has the product %v with itself before %v", j+1, floats.Dot(psi, before[j]), a)
					}
					before[j] = psi
					for other := range j {
						if product := floats.Dot(psi, before[other]); math.Abs(product) > 0.01 {
							t.Fatalf("branches %d and %d have the product %v at %v", other+1, j+1, product, a)
						}
					}
					if full != nil {
						checkLastEigenpair(t, s, full)
					}
				}
			}
		})
	}
}

// checkLastEigenpair compares the last eigenpair of s with the full solver's, and checks (I - M)φ = λφ
// at every state. The full solver answers for φ at every state only if its eigenvalue is isolated.
func checkLastEigenpair(t *testing.T, s, full *metro.Spectrum) {
	t.Helper()
	rank := len(s.Values) - 1
	if got, want := s.LogValues[rank], full.LogValues[rank]; !(math.Abs(got-want) <= 2e-10) || !(s.Errors[rank] <= 1e-10) {
		t.Fatalf("log λ%d is %v ± %v, want %v", rank, got, s.Errors[rank], want)
	}
	isolated := min(full.LogValues[rank]-full.LogValues[rank-1], full.LogValues[rank+1]-full.LogValues[rank]) > 1e-6
	phi, want := s.Mode(rank), full.Mode(rank)
	floats.Scale(floats.Dot(full.Weighted(rank), s.Weighted(rank)), want)
	for state, v := range phi {
		residual := -s.Values[rank] * v
		for next, logMove := range s.Chain.LogMoves(state) {
			residual += math.Exp(logMove) * (v - phi[next])
		}
		if tolerance := 1e-6 * (1 + math.Abs(v)); !(math.Abs(residual) <= tolerance) || isolated && !(math.Abs(v-want[state]) <= tolerance) {
			t.Fatalf("φ%d is %v at state %d with the residual %v, want %v", rank, v, state, residual, want[state])
		}
	}
}

func TestBranchesDoNotDependOnThePath(t *testing.T) {
	family, rng := smoothFamilies(t)["crossings"], rand.New(rand.NewPCG(3, 4))
	at := func(f *metro.Family, step int) []float64 {
		s := succeed(metro.BranchAt(t.Context(), f, 1+step%3, 1+0.5*float64(step)))(t)
		return append(s.Mode(len(s.Values)-1), s.Values[len(s.Values)-1])
	}
	first := succeed(metro.FollowFamily(t.Context(), family.lo, family.hi, 3, family.chain))(t)
	second := succeed(metro.FollowFamily(t.Context(), family.lo, family.hi, 3, family.chain))(t)
	var want [][]float64
	for step := range 23 {
		want = append(want, at(first, step))
	}
	for _, step := range rng.Perm(len(want)) {
		if !slices.Equal(at(second, step), want[step]) {
			t.Errorf("step %d differs", step)
		}
	}
}

// The mode along x of a rectangle keeps its sign and its closed form while the rectangle passes through a square.
func TestBranchOfARectangle(t *testing.T) {
	flat := metro.Density(func(_, _ float64) float64 { return 1 }).On(0, 1)
	f := succeed(metro.FollowFamily(t.Context(), 7, 60, 2, func(a float64) *metro.Chain {
		return succeed(metro.GridOf(t.Context(), []int{int(a), 10}, flat))(t)
	}))(t)
	for _, n := range []float64{7, 9, 10, 11, 27, 60} {
		s := succeed(metro.BranchAt(t.Context(), f, 2, n))(t)
		rank := len(s.Values) - 1
		got, want := []float64{s.Values[rank], s.Mode(rank)[0]}, []float64{(1 - math.Cos(math.Pi/n)) / 2, -math.Sqrt2 * math.Cos(math.Pi/2/n)}
		if !floats.EqualApprox(got, want, 1e-9) {
			t.Errorf("on %v cells λ and φ(0) are %v, want %v", n, got, want)
		}
	}
}

func TestFamiliesFailWithTheCause(t *testing.T) {
	ctx := t.Context()
	wantErrorWith(t, errorOf(metro.FollowFamily(ctx, 1, 2, 1, nil)), "nil function")
	wantErrorWith(t, errorOf(metro.FollowFamily(ctx, 2, 2, 1, narrowing)), "from 2 to 2")
	wantErrorWith(t, errorOf(metro.FollowFamily(ctx, 1, math.Inf(1), 1, narrowing)), "from 1 to +Inf")
	wantErrorWith(t, errorOf(metro.FollowFamily(ctx, 1, 2, 0, narrowing)), "a k of 1 or more")
	wantErrorWith(t, errorOf(metro.FollowFamily(ctx, 1, 2, 144, narrowing)), "144 states has 143")
	f := succeed(metro.FollowFamily(ctx, 2, 3, 1, func(a float64) *metro.Chain {
		switch a {
		case 2.01:
			return nil
		case 2.02:
			return lineChain(t, 5, math.Abs)
		}
		return narrowing(a)
	}))(t)
	wantErrorWith(t, errorOf(metro.BranchAt(ctx, nil, 1, 2)), "nil or empty")
	wantErrorWith(t, errorOf(metro.BranchAt(ctx, f, 2, 2)), "no branch 2")
	wantErrorWith(t, errorOf(metro.BranchAt(ctx, f, 1, math.NaN())), "choose from 2 to 3")
	wantErrorWith(t, errorOf(metro.BranchAt(ctx, f, 1, 2.01)), "(at the value 2.01)")
	wantErrorWith(t, errorOf(metro.BranchAt(ctx, f, 1, 2.02)), "cannot be compared")
	stopped, cancel := context.WithCancel(ctx)
	cancel()
	if _, err := metro.BranchAt(stopped, f, 1, 2.5); !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupt gives %v", err)
	}
}

func TestFamilyReportsProgressAndStops(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var fractions []float64
	ctx = metro.WithProgress(ctx, func(_ string, fraction float64) {
		if fractions = append(fractions, fraction); fraction > 0.1 {
			cancel()
		}
	})
	_, err := metro.FollowFamily(ctx, 1, 2, 2, narrowing)
	if !errors.Is(err, context.Canceled) || !slices.IsSorted(fractions) || slices.Max(fractions) > 0.15 {
		t.Errorf("got %v after %v", err, slices.Compact(fractions))
	}
}
