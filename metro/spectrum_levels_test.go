package metro_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro"
)

func ExampleLevels() {
	ctx := context.Background()
	// A Gaussian that narrows along x. Its mode along x rises past the others.
	family := func(a float64) *metro.Chain {
		c, err := metro.Grid(ctx, 24, metro.LogDensity(func(x, y float64) float64 { return -a*x*x - y*y }).On(-4, 4))
		if err != nil {
			log.Fatal(err)
		}
		return c
	}
	levels, err := metro.Levels(ctx, []float64{0.6, 1, 1.5, 3}, 2, family)
	if err != nil {
		log.Fatal(err)
	}
	for j := 1; j <= 2; j++ {
		fmt.Printf("%.4f at ranks %v\n", levels.Branch(j), levels.Ranks(j))
	}
	// Output:
	// [0.0281 0.0441 0.0622 0.1067] at ranks [1 1 2 4]
	// [0.0441 0.0441 0.0441 0.0441] at ranks [2 2 1 1]
}

type chainFamily = func(float64) *metro.Chain

func lineChain(t *testing.T, n int, logF func(x float64) float64) *metro.Chain {
	return succeed(metro.Grid(t.Context(), n, metro.LogDensity(logF).On(-1, 1)))(t)
}

func planeFamily(t *testing.T, n int, logF func(a, x, y float64) float64) chainFamily {
	return func(a float64) *metro.Chain {
		return succeed(metro.Grid(t.Context(), n, metro.LogDensity(func(x, y float64) float64 { return logF(a, x, y) }).On(-1, 1)))(t)
	}
}

func checkLogBranch(t *testing.T, b *metro.Branches, j int, want []float64) {
	t.Helper()
	if got := b.LogBranch(j); !slices.EqualFunc(got, want, func(a, b float64) bool { return a == b || math.Abs(a-b) < 1e-9 }) {
		t.Errorf("log branch %d at %v is\n%v, want\n%v", j, b.Values, got, want)
	}
}

// The levels of f(x)·g(y) are the means of one level of f and one of g, and those never cross.
func TestLevelsOfSeparableTargets(t *testing.T) {
	type factor = func(a, x float64) float64
	narrowing := func(a, x float64) float64 { return -a * x * x }
	fixed := func(_, x float64) float64 { return -4 * x * x }
	wells := func(a, x float64) float64 { return -a * max(0, 1-100*x*x) }
	for name, c := range map[string]struct {
		f, g   factor
		values []float64
	}{
		"crossings":        {narrowing, fixed, floats.Span(make([]float64, 12), 1, 15)},
		"at a crossing":    {narrowing, fixed, []float64{3, 4, 5}},
		"from a crossing":  {narrowing, fixed, []float64{4, 4.1, 9}},
		"one step":         {narrowing, fixed, []float64{0.5, 40}},
		"back and forth":   {narrowing, fixed, []float64{9, 4, 4, 2, 2, 4, 7, 1}},
		"repeated":         {narrowing, narrowing, []float64{1, 2, 8}},
		"one value":        {narrowing, fixed, []float64{2}},
		"no symmetry":      {func(a, x float64) float64 { return -a*x*x + x }, func(a, x float64) float64 { return (a-12)*x*x + a*x/3 }, []float64{1, 4, 7, 10}},
		"below float64":    {wells, func(a, x float64) float64 { return wells(2100-a, x) }, []float64{1000, 1040, 1100}},
		"a changing floor": {func(a, x float64) float64 { return math.Log(max(a-x, 0)) }, fixed, []float64{-0.2, 0.3, 0.9}},
	} {
		t.Run(name, func(t *testing.T) {
			const n, k = 20, 4
			logLevels := func(f factor, a float64) []float64 {
				return succeed(metro.Eigen(t.Context(), lineChain(t, n, func(x float64) float64 { return f(a, x) }), k))(t).LogValues
			}
			var want [][]float64
			for p := 0; p <= k; p++ {
				for q := 0; q <= k; q++ {
					var branch []float64
					for _, a := range c.values {
						branch = append(branch, floats.LogSumExp([]float64{logLevels(c.f, a)[p], logLevels(c.g, a)[q]})-math.Ln2)
					}
					want = append(want, branch)
				}
			}
			slices.SortFunc(want, func(a, b []float64) int {
				return slices.CompareFunc(a, b, func(x, y float64) int { return cmp.Compare(math.Round(x*1e7), math.Round(y*1e7)) })
			})
			family := planeFamily(t, n, func(a, x, y float64) float64 { return c.f(a, x) + c.g(a, y) })
			b := succeed(metro.Levels(t.Context(), c.values, k, family))(t)
			for j := 1; j <= k; j++ {
				checkLogBranch(t, b, j, want[j])
			}
			if underflows := want[1][0] < -709; math.IsNaN(b.Branch(1)[0]) != underflows || strings.Contains(b.String()+b.Summary().String(), "NaN") {
				t.Errorf("branch 1 is %v in %v", b.Branch(1), b)
			}
		})
	}
}

// Levels that never meet keep their ranks, however the values fall.
func TestLevelsTurnAtAvoidedCrossings(t *testing.T) {
	families := map[string]chainFamily{
		"turning by a right angle": planeFamily(t, 12, func(a, x, y float64) float64 {
			sin, cos := math.Sincos((a - 3) * math.Pi / 4)
			return -4*(x*x+y*y) - (x*cos+y*sin)*(x*cos+y*sin)
		}),
	}
	for _, coupling := range []float64{1, 1e-2, 1e-4} {
		families[fmt.Sprint(coupling)] = planeFamily(t, 12, func(a, x, y float64) float64 { return -a*x*x - 4*y*y + coupling*x*y })
	}
	for name, family := range families {
		for _, values := range [][]float64{{3, 5}, {3, 4, 5}, {5.3, 3.9, 2.1}} {
			for k := 1; k <= 2; k++ {
				b := succeed(metro.Levels(t.Context(), values, k, family))(t)
				if ranks := b.Ranks(k); slices.Min(ranks) != k || slices.Max(ranks) != k {
					t.Errorf("%s at %v: branch %d has the ranks %v", name, values, k, ranks)
				}
			}
		}
	}
}

// The square's modes along x and y are not those into which the coupling splits them.
func TestLevelsPartInAnyDirection(t *testing.T) {
	family := planeFamily(t, 10, func(a, x, y float64) float64 { return min(a, 0)*x*x + max(a-1, 0)*x*y })
	for _, values := range [][]float64{{0.5, 1, 2}, {-1, 0.5, 2}} {
		b := succeed(metro.Levels(t.Context(), values, 2, family))(t)
		if b.Ranks(1)[2] != 1 || b.Ranks(2)[2] != 2 {
			t.Errorf("at %v: %v", values, b)
		}
	}
}

func TestLevelsAcrossSizes(t *testing.T) {
	sizes, flat := []float64{7, 12, 13, 50}, metro.Density(func(_, _ float64) float64 { return 1 }).On(0, 1)
	grid := func(a float64) *metro.Chain { return succeed(metro.GridOf(t.Context(), []int{int(a), 12}, flat))(t) }
	b := succeed(metro.Levels(t.Context(), sizes, 2, grid))(t)
	level := func(n float64) float64 { return math.Log((1 - math.Cos(math.Pi/n)) / 2) }
	checkLogBranch(t, b, 1, slices.Repeat([]float64{level(12)}, 4))
	checkLogBranch(t, b, 2, []float64{level(7), level(12), level(13), level(50)})
}

func TestLevelsWithNothingBetweenTheValues(t *testing.T) {
	family := planeFamily(t, 10, func(a, x, y float64) float64 { return -a*x*x - 4*y*y })
	chains := map[float64]*metro.Chain{3: family(3), 5: family(5)}
	b := succeed(metro.Levels(t.Context(), []float64{3, 5}, 1, func(a float64) *metro.Chain { return chains[a] }))(t)
	if !slices.Equal(b.Ranks(1), []int{1, 2}) {
		t.Error(b)
	}
}

func TestLevelsFailWithTheCause(t *testing.T) {
	bell := func(a float64) *metro.Chain {
		return lineChain(t, 40, func(x float64) float64 { return -200 * (x - a) * (x - a) })
	}
	path := func(a float64) *metro.Chain {
		var moves []metro.Move
		for i := 1; i < int(a); i++ {
			moves = append(moves, metro.Move{From: i - 1, To: i, Prob: 0.5}, metro.Move{From: i, To: i - 1, Prob: 0.5})
		}
		return succeed(metro.FromProposals(t.Context(), make([]float64, int(a)), moves))(t)
	}
	rough := func(a float64) *metro.Chain {
		return lineChain(t, 8, func(x float64) float64 { return 40*x*math.Sin(1e6*(1+a)*(1+a)) - 20*x*x })
	}
	for want, c := range map[string]struct {
		values []float64
		k      int
		family chainFamily
	}{
		"nil function":       {[]float64{0}, 1, nil},
		"no values":          {nil, 1, bell},
		"values[1] = NaN":    {[]float64{0, math.NaN()}, 1, bell},
		"a k of 1 or more":   {[]float64{0}, 0, bell},
		"40 states has 39":   {[]float64{0}, math.MaxInt, bell},
		"(at the value 3)":   {[]float64{6, 3}, 4, path},
		"5 states cannot be": {[]float64{5, 6}, 1, path},
		"nil or empty chain": {[]float64{0, 1}, 1, func(a float64) *metro.Chain { return map[float64]*metro.Chain{0: bell(0)}[a] }},
		"too few to follow":  {[]float64{0, 1}, 1, rough},
		"branch 1 is lost":   {[]float64{-1, 1}, 1, func(a float64) *metro.Chain { return bell(math.Copysign(0.5, a)) }},
	} {
		wantErrorWith(t, errorOf(metro.Levels(t.Context(), c.values, c.k, c.family)), want)
	}
	b := succeed(metro.Levels(t.Context(), []float64{-1, 1}, 1, func(a float64) *metro.Chain { return bell(math.Copysign(0.015, a)) }))(t)
	if !strings.Contains(b.Warning(), "jump in 1 of the steps") || !strings.Contains(b.Summary().String(), b.Warning()) {
		t.Errorf("a small jump gives %v", b)
	}
	wantPanicWith(t, "branches are 1 to 1", func() { b.Branch(0) })
}

func TestLevelsReportProgressAndStop(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var fractions []float64
	ctx = metro.WithProgress(ctx, func(_ string, fraction float64) {
		if fractions = append(fractions, fraction); fraction >= 0.5 {
			cancel()
		}
	})
	_, err := metro.Levels(ctx, []float64{1, 2, 3, 4}, 2, planeFamily(t, 10, func(a, x, _ float64) float64 { return -a * x * x }))
	if !errors.Is(err, context.Canceled) || !slices.IsSorted(fractions) || slices.Max(fractions) != 0.5 {
		t.Errorf("got %v after %v", err, slices.Compact(fractions))
	}
}

func TestLevelsKeepFewChains(t *testing.T) {
	const states = 4000
	var heap []float64
	succeed(metro.Levels(t.Context(), floats.Span(make([]float64, 40), 1, 2), 1, func(a float64) *metro.Chain {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		heap = append(heap, float64(stats.HeapAlloc))
		return lineChain(t, states, func(x float64) float64 { return -a * x * x })
	}))(t)
	if growth := heap[39] - heap[4]; growth > 20*8*states {
		t.Errorf("35 more values hold %.0f more bytes", growth)
	}
}
