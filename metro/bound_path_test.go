package metro_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"metrolab/metro"
)

// readCases loads a list of reference cases, which must have a given length.
func readCases[T any](t *testing.T, name string, count int) (cases []T) {
	t.Helper()
	if err := json.Unmarshal(succeed(os.ReadFile("testdata/"+name))(t), &cases); err != nil || len(cases) != count {
		t.Fatalf("loaded %d cases of %d from %s: %v", len(cases), count, name, err)
	}
	return cases
}

func checkRelative(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if got != want && !(math.Abs(got-want) <= tolerance*math.Abs(want)) {
		t.Errorf("%s = %.15g, want %.15g", what, got, want)
	}
}

func checkAbsolute(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if got != want && !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %.15g, want %.15g", what, got, want)
	}
}

func TestReferencePathBounds(t *testing.T) {
	type reference struct {
		Dim, N        int
		LogF          string `json:"log_f"`
		A             string
		Theta         float64
		Oriented      float64 `json:"W_oriented,string"`
		Unoriented    float64 `json:"W_unoriented,string"`
		OrientedBound float64 `json:"bound_oriented,string"`
		Bound         float64 `json:"bound_unoriented,string"`
	}
	regions := map[string]metro.Region{"first cell": metro.States(0), "x<0.5": metro.Where(func(x []float64) bool { return x[0] < 0.5 })}
	for _, ref := range readCases[reference](t, "path_bounds.json", 54) {
		c := formulaGrid(t, ref.Dim, ref.N, ref.LogF)
		b := succeed(metro.PathBound(t.Context(), c, metro.Paths{Weights: metro.PowerWeights(ref.Theta), To: regions[ref.A]}))(t)
		name, classical := fmt.Sprintf("%s to %s at θ = %v: ", ref.LogF, ref.A, ref.Theta), 1/b.OrientedW
		if ref.A != "all" {
			classical /= 2
		}
		checkRelative(t, name+"W", b.W, ref.Unoriented, 1e-12)
		checkRelative(t, name+"oriented W", b.OrientedW, ref.Oriented, 1e-12)
		checkRelative(t, name+"bound", b.Value, ref.Bound, 1e-12)
		checkRelative(t, name+"classical bound", classical, ref.OrientedBound, 1e-12)
	}
}

func TestDefaultPathBoundIsSharpOnALine(t *testing.T) {
	lines := 0
	for _, ref := range loadSpectra(t).Cases {
		if ref.Dim == 1 {
			b := succeed(metro.PathBound(t.Context(), formulaGrid(t, 1, ref.N, ref.LogF), metro.Paths{}))(t)
			ratio := math.Exp(b.LogValue - logOfDecimal(t, ref.Gap))
			if t.Logf("%s: %.4f in %d rounds", ref.Name, ratio, b.Rounds); !(ratio >= 0.9 && ratio <= 1+1e-10) {
				t.Errorf("%s: the bound is %v of the gap", ref.Name, ratio)
			}
			lines++
		}
	}
	if lines != 22 {
		t.Errorf("checked %d chains", lines)
	}
}

// smallChain returns a connected chain of a few dozen states, whose log density varies by about
// height: a grid, a torus, a grid with a hole, or a graph.
func smallChain(t *testing.T, rng *rand.Rand, height float64) *metro.Chain {
	t.Helper()
	shape := [][]int{{2 + rng.IntN(30)}, {3 + rng.IntN(4), 3 + rng.IntN(4)}, {2 + rng.IntN(2), 1 + rng.IntN(3), 2 + rng.IntN(3)}}[rng.IntN(3)]
	n := 1
	for _, side := range shape {
		n *= side
	}
	table := metro.Tabulated{Shape: shape}
	for range n {
		table.LogDensity = append(table.LogDensity, height*rng.Float64())
	}
	switch kind := rng.IntN(6); {
	case kind == 0:
		var moves []metro.Move
		for x := 1; x < n; x++ {
			for range 2 {
				y := rng.IntN(x)
				moves = append(moves, metro.Move{From: x, To: y, Prob: rng.Float64() / float64(2*n)}, metro.Move{From: y, To: x, Prob: rng.Float64() / float64(2*n)})
			}
		}
		return succeed(metro.FromProposals(t.Context(), table.LogDensity, moves))(t)
	case kind == 1:
		table.Periodic = []int{0}
	case kind == 2 && len(shape) == 2:
		table.LogDensity[rng.IntN(n)] = math.Inf(-1)
	}
	return succeed(metro.FromTable(t.Context(), table))(t)
}

func liveStates(c *metro.Chain) (states []int) {
	for state, l := range c.LogPi() {
		if !math.IsInf(l, -1) {
			states = append(states, state)
		}
	}
	return states
}

func randomPaths(c *metro.Chain, rng *rand.Rand) (p metro.Paths) {
	random := func(metro.Edge) float64 { return math.Exp(2 * rng.NormFloat64()) }
	// The walks wander, and cross some edges many times.
	walk := func(from, to int) []int {
		path := []int{from}
		for at := from; at != to; path = append(path, at) {
			var next []int
			for y := range c.LogMoves(at) {
				next = append(next, y)
			}
			at = next[rng.IntN(len(next))]
		}
		return path
	}
	routes := []metro.Route{{}, metro.SpreadPaths(), metro.ShortestPaths(nil), metro.ShortestPaths(random)}
	if c.Len() <= 16 {
		routes = append(routes, metro.PathsBy(walk))
	}
	if c.Dim() > 0 && c.Removed() == 0 {
		routes = append(routes, metro.AxisPaths(), metro.StraightPaths(), metro.StraightPaths())
	}
	p.Route = routes[rng.IntN(len(routes))]
	p.Weights = []metro.Weights{{}, metro.ConstantWeights(), metro.PowerWeights(rng.Float64()), metro.WeightsBy(random), metro.OptimisedWeights(rng.IntN(5))}[rng.IntN(5)]
	live := liveStates(c)
	rng.Shuffle(len(live), func(i, j int) { live[i], live[j] = live[j], live[i] })
	p.To = []metro.Region{{}, metro.Peak(), metro.States(live[:1+rng.IntN(len(live))]...)}[rng.IntN(3)]
	return p
}

func TestBoundsHoldOnRandomChains(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 1))
	for range 300 {
		c := smallChain(t, rng, logUniform(rng, 0.1, 3000))
		all, p := succeed(metro.Bracket(t.Context(), c))(t), randomPaths(c, rng)
		b := succeed(metro.PathBound(t.Context(), c, p))(t)
		u := make([]float64, c.Len())
		for i := range u {
			u[i] = rng.NormFloat64()
		}
		forms := succeed(metro.Rayleigh(t.Context(), c, u))(t)
		for _, lower := range append(all.Lowers, metro.Bound{Method: b.String(), LogValue: b.LogValue}) {
			if !(lower.LogValue <= all.LogGap+1e-10) || math.IsInf(lower.LogValue, 0) {
				t.Errorf("%v: the lower bound %v is not below %v", c, lower, all)
			}
		}
		for _, upper := range append(all.Uppers, metro.Bound{Method: "random", LogValue: forms.LogBound}) {
			if !(upper.LogValue >= all.LogGap-1e-10) {
				t.Errorf("%v: the upper bound %v is not above %v", c, upper, all)
			}
		}
	}
}

func TestLoadsEqualTheEnumerationOfPairs(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 2))
	for range 200 {
		c := smallChain(t, rng, logUniform(rng, 0.1, 30))
		b := succeed(metro.PathBound(t.Context(), c, randomPaths(c, rng)))(t)
		pi, length, carried := c.Pi(), map[[2]int]float64{}, map[[2]int]float64{}
		for _, e := range b.Loads() {
			length[[2]int{e.From, e.To}] = math.Exp(-2 * e.LogWeight)
		}
		var mass float64
		for _, y := range b.Targets() {
			mass += pi[y]
			for _, x := range liveStates(c) {
				path := b.Path(x, y)
				if path[0] != x || path[len(path)-1] != y {
					t.Fatalf("the path from %d to %d is %v", x, y, path)
				}
				var edges [][2]int
				var total float64
				for k, next := range path[1:] {
					edges = append(edges, [2]int{min(path[k], next), max(path[k], next)})
					total += length[edges[k]]
				}
				for _, e := range edges {
					carried[e] += total * pi[x] * pi[y]
				}
			}
		}
		var worst float64
		for _, e := range b.Loads() {
			key, want := [2]int{e.From, e.To}, 0.0
			if carried[key] > 0 {
				want = carried[key] / mass / (c.Q(e.From, e.To) * length[key])
			}
			checkRelative(t, fmt.Sprintf("%v: load on %v", b, key), math.Exp(e.LogLoad), want, 1e-12)
			if e.Edge == b.Worst {
				checkRelative(t, "the load on the worst edge", want, b.W, 1e-12)
			}
			worst = max(worst, want)
			delete(carried, key)
		}
		if checkRelative(t, "W", b.W, worst, 1e-12); len(carried) > 0 {
			t.Errorf("%v: the paths take steps that are no edges: %v", b, carried)
		}
	}
}

func TestRoutesHaveTheirShapes(t *testing.T) {
	c := formulaGrid(t, 2, 5, "0")
	// Only the edges along the rim are cheap.
	rim := func(e metro.Edge) float64 {
		if e.To < 5 || e.From%5 == 4 {
			return 1
		}
		return 100
	}
	for _, test := range []struct {
		route metro.Route
		want  []int
	}{
		{metro.AxisPaths(), []int{0, 5, 10, 11, 12, 13, 14}},
		{metro.StraightPaths(), []int{0, 1, 6, 7, 8, 13, 14}},
		{metro.ShortestPaths(rim), []int{0, 1, 2, 3, 4, 9, 14}},
	} {
		b := succeed(metro.PathBound(t.Context(), c, metro.Paths{Route: test.route, To: metro.States(14)}))(t)
		if got := b.Path(0, 14); !slices.Equal(got, test.want) || b.Path(14, 0) != nil {
			t.Errorf("%v: the path is %v, want %v, and none to a state that is no target", test.route, got, test.want)
		}
	}
}

func TestOptimisedWeightsRiseToTheGapOnALine(t *testing.T) {
	c := formulaGrid(t, 1, 60, "3*math.Cos(9*x)")
	var last float64
	for _, rounds := range []int{0, 1, 2, 3, 5, 200} {
		value := succeed(metro.PathBound(t.Context(), c, metro.Paths{Weights: metro.OptimisedWeights(rounds)}))(t).Value
		if value < last {
			t.Errorf("%d rounds lower the bound from %v to %v", rounds, last, value)
		}
		last = value
	}
	checkRelative(t, "the limit", last, succeed(metro.Gap(t.Context(), c))(t), 1e-10)
}

// BenchmarkPathBound shows by its time per state that the default bound has a linear cost.
func BenchmarkPathBound(b *testing.B) {
	for _, n := range []int{64, 128, 256, 512, 1024} {
		b.Run(fmt.Sprintf("%dx%d", n, n), func(b *testing.B) {
			c := succeed(metro.Grid(b.Context(), n, valleyTarget(2, n)))(b)
			var rounds int
			for b.Loop() {
				rounds = succeed(metro.PathBound(b.Context(), c, metro.Paths{}))(b).Rounds
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*c.Len()), "ns/state")
			b.ReportMetric(float64(rounds), "rounds")
		})
	}
}

// Shortest paths hug the inner rim of a ring, and give 0.26 of its gap at this size, and less on finer grids.
func TestDefaultPathBoundOnDomainsThatAreNotBoxes(t *testing.T) {
	for name, c := range map[string]struct {
		inside func(x, y float64) bool
		depth  float64
	}{
		"disc":      {inside: func(x, y float64) bool { return x*x+y*y < 1 }},
		"L":         {inside: func(x, y float64) bool { return x < 0 || y < 0 }},
		"ring":      {inside: func(x, y float64) bool { return x*x+y*y < 1 && x*x+y*y > 0.25 }},
		"U":         {inside: func(x, y float64) bool { return x*x > 0.01 || y < -0.3 }},
		"cold disc": {inside: func(x, y float64) bool { return x*x+y*y < 1 }, depth: 200},
	} {
		chain := succeed(metro.Grid(t.Context(), 32, metro.LogDensity(func(x, y float64) float64 {
			if !c.inside(x, y) {
				return math.Inf(-1)
			}
			return -c.depth * ((4*x*x-1)*(4*x*x-1) + 2*(y-x/2)*(y-x/2))
		}).On(-1, 1)))(t)
		bound := succeed(metro.PathBound(t.Context(), chain, metro.Paths{}))(t)
		if ratio := math.Exp(bound.LogValue - succeed(metro.LogGap(t.Context(), chain))(t)); !(0.35 <= ratio && ratio <= 1) {
			t.Errorf("%s: the bound is %.3g of the gap", name, ratio)
		}
	}
}

// BenchmarkPathBoundOnDomains gives the default bound over the gap, on 128² cells.
func BenchmarkPathBoundOnDomains(b *testing.B) {
	run := func(name string, inside func(x, y float64) bool) {
		b.Run(name, func(b *testing.B) {
			chain := succeed(metro.Grid(b.Context(), 128, metro.Density(func(x, y float64) float64 {
				if inside(x, y) {
					return 1
				}
				return 0
			}).On(-1, 1)))(b)
			var bound float64
			for b.Loop() {
				bound = succeed(metro.PathBound(b.Context(), chain, metro.Paths{}))(b).Value
			}
			b.ReportMetric(bound/succeed(metro.Gap(b.Context(), chain))(b), "over-gap")
		})
	}
	run("disc", func(x, y float64) bool { return x*x+y*y < 1 })
	run("L", func(x, y float64) bool { return x < 0 || y < 0 })
	run("ring", func(x, y float64) bool { return x*x+y*y < 1 && x*x+y*y > 0.25 })
}
