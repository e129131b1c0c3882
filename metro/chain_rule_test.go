package metro_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"metrolab/metro"
)

// underRule follows the textbook, given the proposal matrix.
func underRule(weight []float64, q *mat.Dense, rule metro.Rule) *mat.Dense {
	m := mat.NewDense(len(weight), len(weight), nil)
	for x := range weight {
		for y := range weight {
			if x != y && weight[x]*q.At(x, y) > 0 {
				r := weight[y] * q.At(y, x) / (weight[x] * q.At(x, y))
				accept := min(1, r)
				if rule.Barker {
					accept = r / (1 + r)
				}
				m.Set(x, y, (1-rule.Lazy)*q.At(x, y)*accept)
			}
		}
		m.Set(x, x, 1-floats.Sum(m.RawRowView(x)))
	}
	return m
}

func wantMatrix(t *testing.T, c *metro.Chain, want mat.Matrix) {
	t.Helper()
	if got := succeed(metro.TransitionMatrix(t.Context(), c))(t); !mat.EqualApprox(got, want, 1e-14) {
		t.Errorf("%v has the matrix\n%.3f\nwant\n%.3f", c, mat.Formatted(got, mat.Excerpt(6)), mat.Formatted(want, mat.Excerpt(6)))
	}
}

// gapOfMatrix gives the symmetric form of a reversible matrix to a dense solver.
func gapOfMatrix(t *testing.T, m *mat.Dense) float64 {
	n, _ := m.Dims()
	a := mat.NewSymDense(n, nil)
	for x := range n {
		for y := range x {
			a.SetSym(x, y, -math.Sqrt(m.At(x, y)*m.At(y, x)))
		}
		a.SetSym(x, x, 1-m.At(x, x))
	}
	var solver mat.EigenSym
	if !solver.Factorize(a, false) {
		t.Fatal("the dense solver failed")
	}
	return solver.Values(nil)[1]
}

func wantRelative(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*math.Abs(want)) {
		t.Errorf("%s is %.15g, want %.15g", what, got, want)
	}
}

// stepProposals returns the proposal matrix of some steps on a grid of two axes.
func stepProposals(shape, periodic []int, steps [][]int) *mat.Dense {
	n := shape[0] * shape[1]
	q := mat.NewDense(n, n, nil)
	for x := range n {
		for _, step := range steps {
			for _, sign := range []int{-1, 1} {
				to := []int{x/shape[1] + sign*step[0], x%shape[1] + sign*step[1]}
				for _, axis := range periodic {
					to[axis] = (to[axis]%shape[axis] + shape[axis]) % shape[axis]
				}
				if y := to[0]*shape[1] + to[1]; min(to[0], to[1]) >= 0 && to[0] < shape[0] && to[1] < shape[1] {
					q.Set(x, y, q.At(x, y)+0.5/float64(len(steps)))
				}
			}
		}
	}
	return q
}

func TestRulesOnRandomGrids(t *testing.T) {
	rng := rand.New(rand.NewPCG(15, 3))
	for trial := range 120 {
		table := metro.Tabulated{Shape: []int{1 + rng.IntN(7), 2 + rng.IntN(6)}, Periodic: [][]int{nil, {0}, {1}, {0, 1}}[trial%4]}
		for cell := range table.Shape[0] * table.Shape[1] {
			if table.Density = append(table.Density, math.Exp(4*rng.Float64())); cell > 0 && trial%3 == 0 && rng.IntN(5) == 0 {
				table.Density[cell] = 0
			}
		}
		rule, steps := metro.Rule{Barker: rng.IntN(2) == 0, Lazy: 0.3 * float64(rng.IntN(3))}, [][]int{{1, 0}, {0, 1}}
		for range rng.IntN(5) {
			rule.Steps = append(rule.Steps, []int{rng.IntN(9) - 4, rng.IntN(5) - 2})
			steps = rule.Steps
		}
		c := succeed(metro.FromTable(t.Context(), table, rule))(t)
		want := underRule(table.Density, stepProposals(table.Shape, table.Periodic, steps), rule)
		wantMatrix(t, c, want)
		if c.Removed() == 0 {
			if got, want := succeed(metro.Gap(t.Context(), c))(t), gapOfMatrix(t, want); !(math.Abs(got-want) < 1e-13) {
				t.Errorf("%v has the gap %v, want %v", c, got, want)
			}
		}
	}
}

// The solvers for large grids must not take the steps for those between neighbours. On a flat torus the
// eigenfunctions are waves, whatever the steps.
func TestLongStepsOnLargeGrids(t *testing.T) {
	flat := metro.Density(func([]float64) float64 { return 1 })
	for _, test := range []struct {
		n     int
		steps [][]int
	}{
		{45, [][]int{{1, 2}, {2, 1}, {1, -2}, {2, -1}}},
		{23, [][]int{{1, 0, 0}, {0, 1, 0}, {0, 0, 2}, {1, 1, 1}}},
	} {
		dim, want := len(test.steps[0]), math.Inf(1)
		c := succeed(metro.Grid(t.Context(), test.n, flat.InDim(dim).On(0, 1).Periodic(), metro.Rule{Steps: test.steps}))(t)
		for wave := 1; wave < c.Len(); wave++ {
			value := 0.0
			for _, step := range test.steps {
				phase := 0
				for axis, k := range c.State(wave) {
					phase += k * step[axis]
				}
				value += 2 * math.Pow(math.Sin(math.Pi*float64(phase%test.n)/float64(test.n)), 2) / float64(len(test.steps))
			}
			want = min(want, value)
		}
		wantRelative(t, c.String(), succeed(metro.Gap(t.Context(), c))(t), want, 1e-10)
	}

	// With walls there is no closed form, so the same moves are given as a chain that is no grid.
	wells := metro.Boltzmann(func(x, y float64) float64 { return (x*x-1)*(x*x-1) + y*y + x*y/2 }, 0.2).On(-1.5, 1.5)
	for _, steps := range [][][]int{{{1, 2}, {2, 1}, {1, -2}, {2, -1}}, {{1, 0}, {0, -1}, {1, 1}, {5, 0}}} {
		c := succeed(metro.Grid(t.Context(), 36, wells, metro.Rule{Steps: steps, Barker: true}))(t)
		gap := succeed(metro.Gap(t.Context(), succeed(metro.FromMatrix(t.Context(), transitionMatrix(c)))(t)))(t)
		wantRelative(t, c.String(), succeed(metro.Gap(t.Context(), c))(t), gap, 1e-10)
		if b := succeed(metro.Bracket(t.Context(), c))(t); !(b.Lower.Value <= gap && gap <= b.Upper.Value) {
			t.Errorf("%v has the gap %v, and the bounds %v", c, gap, b)
		}
		if bound := succeed(metro.PathBound(t.Context(), c, metro.Paths{To: metro.Peak()}))(t).Value; !(bound > 0 && bound <= gap) {
			t.Errorf("%v has the gap %v, and the path bound %v", c, gap, bound)
		}
	}
}

// Between two equal wells, the odd eigenfunction vanishes at the barrier. So the gap is the rate of climbing it.
func TestRulesKeepTinyRates(t *testing.T) {
	for _, barrier := range []float64{1, 200, 5000} {
		table := metro.Tabulated{LogDensity: []float64{0, -barrier, 0}}
		for _, test := range []struct {
			rule metro.Rule
			want float64
		}{
			{metro.Rule{Lazy: 0.75}, -barrier - math.Log(8)},
			{metro.Rule{Barker: true}, -barrier - math.Log(2) - math.Log1p(math.Exp(-barrier))},
			{metro.Rule{Steps: [][]int{{1}, {7}}}, -barrier - math.Log(4)},
		} {
			c := succeed(metro.FromTable(t.Context(), table, test.rule))(t)
			if got := succeed(metro.LogGap(t.Context(), c))(t); !(math.Abs(got-test.want) < 1e-10) {
				t.Errorf("%v: LogGap = %v, want %v", c, got, test.want)
			}
		}
	}
}

// Barker's rates lie between Metropolis' and half of them, and so do its gap and its Dirichlet form.
func TestPeskunsOrdering(t *testing.T) {
	target := metro.Boltzmann(func(x, y float64) float64 { return (x*x-1)*(x*x-1) + y*y }, 0.3).On(-2, 2)
	var gaps, variances []float64
	for _, rule := range []metro.Rule{{}, {Barker: true}, {Lazy: 0.5}} {
		c := succeed(metro.Grid(t.Context(), 12, target, rule))(t)
		gaps = append(gaps, -succeed(metro.Gap(t.Context(), c))(t))
		variances = append(variances, succeed(metro.AsymptoticVariance(t.Context(), c, func(x, _ float64) float64 { return x }))(t).Continuous)
	}
	if !slices.IsSorted(gaps) || !slices.IsSorted(variances) {
		t.Errorf("the gaps are minus %v, and the variances %v", gaps, variances)
	}
	wantRelative(t, "the lazy variance", variances[2], 2*variances[0], 1e-12)
}

func TestRuleRefusals(t *testing.T) {
	flat := metro.Density(func(_, _ float64) float64 { return 1 }).On(0, 1)
	for want, rules := range map[string][]metro.Rule{
		"Lazy is 1":       {{Lazy: 1}},
		"Lazy is NaN":     {{Lazy: math.NaN()}},
		"Steps[1] is [1]": {{Steps: [][]int{{1, 0}, {1}}}},
		"2 rules":         {{Barker: true}, {Lazy: 0.5}},
	} {
		_, err := metro.Grid(t.Context(), 4, flat, rules...)
		wantErrorWith(t, err, want)
	}
	_, err := metro.FromProposals(t.Context(), []float64{0}, nil, metro.Rule{Steps: [][]int{{1}}})
	wantErrorWith(t, err, "Steps is for grids")

	steps := [][]int{{1, 1}, {1, -1}}
	bishop := succeed(metro.Grid(t.Context(), 4, flat, metro.Rule{Steps: steps}))(t)
	steps[0][0] = 9
	if want := "Metropolis chain on 4 x 4 cells of [0, 1] x [0, 1], with the steps ±[[1 1] [1 -1]]; " + bishop.Warning(); bishop.Pieces() != 2 || bishop.String() != want {
		t.Errorf("a bishop has %d pieces, and is the %v", bishop.Pieces(), bishop)
	}
	knight := succeed(metro.Grid(t.Context(), 5, flat, metro.Rule{Steps: [][]int{{1, 2}, {2, 1}, {1, -2}, {2, -1}}}))(t)
	_, err = metro.PathBound(t.Context(), knight, metro.Paths{Route: metro.AxisPaths()})
	wantErrorWith(t, err, "a step of one cell along each axis")
}

// A region is cut out of the grid, and must keep the grid's steps. The rate is the least eigenvalue of a block of I - M.
func TestEscapeWithLongSteps(t *testing.T) {
	wells := metro.Boltzmann(func(x, y float64) float64 { return (x*x-1)*(x*x-1) + y*y + x*y/2 }, 0.3).On(-1.5, 1.5)
	c := succeed(metro.Grid(t.Context(), 20, wells, metro.Rule{Steps: [][]int{{1, 2}, {2, 1}, {1, -2}, {2, -1}}}))(t)
	n := c.Len() / 2
	block := mat.NewSymDense(n, nil)
	for x := range n {
		for y := range x {
			block.SetSym(x, y, -math.Sqrt(c.M(x, y)*c.M(y, x)))
		}
		block.SetSym(x, x, 1-c.M(x, x))
	}
	var solver mat.EigenSym
	if !solver.Factorize(block, false) {
		t.Fatal("the dense solver failed")
	}
	escape := succeed(metro.QuasiStationary(t.Context(), c, metro.Where(func(x, _ float64) bool { return x < 0 })))(t)
	wantRelative(t, "the rate of escape", escape.Rate, solver.Values(nil)[0], 1e-10)
}
