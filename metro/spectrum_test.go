package metro_test

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"metrolab/metro"
)

func TestValleyGap(t *testing.T) {
	if got := math.Exp(logGapOfGrid(t, 256, valleyTarget(2, 256))); !(math.Abs(got-2.08186926e-07) <= 5e-16) {
		t.Errorf("gap %v", got)
	}
}

// A sum of one function for each axis has the means of their eigenvalues as its own. Those of
// each line are proved by the oracle, which puts an exact answer on a large grid.
func TestLargeSeparableGrids(t *testing.T) {
	well := func(beta, tilt float64) func(float64) float64 {
		return func(x float64) float64 { return -beta*(16*(x-0.5)*(x-0.5)-1)*(16*(x-0.5)*(x-0.5)-1) - tilt*x }
	}
	ladder := func(x float64) float64 { return -40 * (1 + 3*x) * math.Cos(10*math.Pi*x) }
	deep := func(x float64) float64 { return -700*math.Cos(4*math.Pi*x) - 10*x }
	bowl := func(x float64) float64 { return -150 * (x - 0.4) * (x - 0.4) }
	slope := func(x float64) float64 { return -200 * x }
	for name, test := range map[string]struct {
		shape []int
		axes  []func(float64) float64
	}{
		"metastable":     {[]int{300, 260}, []func(float64) float64{well(40, 3), well(15, 0)}},
		"below float64":  {[]int{100, 120}, []func(float64) float64{deep, well(30, 0)}},
		"edge of range":  {[]int{100, 90}, []func(float64) float64{well(100, 1), bowl}},
		"many scales":    {[]int{150, 100}, []func(float64) float64{ladder, well(20, 1)}},
		"cluster":        {[]int{200, 150}, []func(float64) float64{slope, slope}},
		"3-D mild":       {[]int{30, 28, 26}, []func(float64) float64{well(5, 1), bowl, well(2, 0)}},
		"3-D metastable": {[]int{26, 24, 25}, []func(float64) float64{well(40, 1), bowl, well(9, 0)}},
		"4-D":            {[]int{12, 9, 10, 8}, []func(float64) float64{well(3, 1), math.Sin, well(1, 0), math.Exp}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const k = 5
			dim := len(test.shape)
			want := []float64{math.Inf(-1)}
			var slowest *metro.Spectrum
			slowAxis := 0
			for axis, f := range test.axes {
				line := succeed(metro.Grid(t.Context(), test.shape[axis], metro.LogDensity(f).On(0, 1)))(t)
				s := succeed(metro.Eigen(t.Context(), line, k))(t)
				certify(t, s)
				if axis == 0 || s.LogValues[1] < slowest.LogValues[1] {
					slowest, slowAxis = s, axis
				}
				for _, sum := range want {
					for _, l := range s.LogValues[1:] {
						want = append(want, floats.LogSumExp([]float64{sum, l - math.Log(float64(dim))}))
					}
				}
			}
			slices.Sort(want)
			c := succeed(metro.GridOf(t.Context(), test.shape, metro.LogDensity(func(x []float64) (sum float64) {
				for axis, f := range test.axes {
					sum += f(x[axis])
				}
				return sum
			}).InDim(dim).On(0, 1)))(t)
			s := succeed(metro.Eigen(t.Context(), c, k))(t)
			for j := 1; j <= k; j++ {
				if miss := math.Abs(s.LogValues[j] - want[j]); !(miss <= min(s.Errors[j]+slowest.Errors[1], 1e-10)) {
					t.Errorf("eigenvalue %d is off by %.1e, with an estimate of %.1e", j, miss, s.Errors[j])
				}
			}
			if got := succeed(metro.LogGap(t.Context(), c))(t); !(math.Abs(got-want[1]) <= 1e-10) {
				t.Errorf("LogGap = %v, want %v", got, want[1])
			}
			checkOrthonormal(t, s)

			got, _ := s.Scaled(1)
			line, _ := slowest.Scaled(1)
			for state, v := range got {
				if want := line[int(c.Point(state)[slowAxis]*float64(len(line)))]; !(math.Abs(v-want) <= 1e-7) {
					t.Fatalf("φ1 at %v is %v, want %v", c.Point(state), v, want)
				}
			}
		})
	}
}

func TestWholeSpectrum(t *testing.T) {
	var complete []metro.Move
	for i := range 40 * 40 {
		complete = append(complete, metro.Move{From: i / 40, To: i % 40, Prob: 1. / 40})
	}
	star := make([]metro.Move, 0, 120)
	for leaf := 1; leaf <= 60; leaf++ {
		star = append(star, metro.Move{From: 0, To: leaf, Prob: 1. / 60}, metro.Move{From: leaf, To: 0, Prob: 1})
	}
	for _, c := range []*metro.Chain{
		formulaGrid(t, 1, 150, "-20*(x-0.3)*(x-0.3)"),
		formulaGrid(t, 2, 11, "2*math.Log(math.Abs(x+y-1)+0.1)"),
		formulaGrid(t, 3, 4, "0"),
		succeed(metro.Grid(t.Context(), 8, metro.Density(func(x, y float64) float64 { return 1 }).On(0, 1).Periodic()))(t),
		spinRing(t, 6, 0), spinRing(t, 6, 0.6),
		succeed(metro.FromProposals(t.Context(), make([]float64, 40), complete))(t),
		succeed(metro.FromProposals(t.Context(), make([]float64, 61), star))(t),
	} {
		n, m := c.Len(), transitionMatrix(c)
		symmetric := mat.NewSymDense(n, nil)
		for x := range n {
			for y := range x {
				symmetric.SetSym(x, y, -math.Sqrt(m.At(x, y)*m.At(y, x)))
			}
			symmetric.SetSym(x, x, 1-m.At(x, x))
		}
		var dense mat.EigenSym
		if !dense.Factorize(symmetric, false) {
			t.Fatal("the dense solver failed")
		}
		want := dense.Values(nil)
		for _, k := range []int{0, 2, n - 1} {
			s := succeed(metro.Eigen(t.Context(), c, k))(t)
			if !floats.EqualApprox(s.Values, want[:k+1], 1e-12) || !slices.IsSorted(s.Values) {
				t.Errorf("%v: got %v, want %v", c, s.Values, want[:k+1])
			}
			checkOrthonormal(t, s)
			for j, value := range s.Values {
				phi := mat.NewVecDense(n, s.Mode(j))
				var residual mat.VecDense
				residual.MulVec(m, phi)
				residual.AddScaledVec(&residual, value-1, phi)
				if size := residual.Norm(math.Inf(1)) / phi.Norm(math.Inf(1)); !(size <= 1e-9) {
					t.Errorf("%v: mode %d has a residual of %.1e", c, j, size)
				}
			}
		}
		if got := succeed(metro.MinEigenvalue(t.Context(), c))(t); !(math.Abs(got-(1-want[n-1])) <= 1e-13) {
			t.Errorf("%v: MinEigenvalue = %v, want %v", c, got, 1-want[n-1])
		}
	}
}

func TestBasisRule(t *testing.T) {
	c := formulaGrid(t, 2, 12, "0")
	waves := [][2]float64{{0, 0}, {1, 0}, {0, 1}, {1, 1}, {2, 0}, {0, 2}, {2, 1}, {1, 2}}
	// Each k must give the same functions, also where it cuts a repeated eigenvalue in two.
	for k := range waves {
		s := succeed(metro.Eigen(t.Context(), c, k))(t)
		for j, wave := range waves[:k+1] {
			for state, got := range s.Mode(j) {
				want := 1.0
				for axis, x := range c.Point(state) {
					if wave[axis] > 0 {
						want *= math.Sqrt2 * math.Cos(wave[axis]*math.Pi*(1-x))
					}
				}
				if !(math.Abs(got-want) <= 1e-10) {
					t.Fatalf("k = %d: φ%d at %v is %v, want %v", k, j, c.Point(state), got, want)
				}
			}
		}
		first, copies := s.Multiplicity(k)
		if first != []int{0, 1, 1, 3, 4, 4, 6, 6}[k] || copies != []int{1, 2, 2, 1, 2, 2, 2, 2}[k] {
			t.Errorf("Multiplicity(%d) = %d, %d", k, first, copies)
		}
	}
}

func TestSameOnAnyNumberOfThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for n, target := range map[int]metro.Target{200: doubleWellTarget(2, 12), 30: valleyTarget(3, 30)} {
		var results [][]float64
		for _, threads := range []int{1, 5} {
			runtime.GOMAXPROCS(threads)
			s := succeed(metro.Eigen(t.Context(), succeed(metro.Grid(t.Context(), n, target))(t), 2))(t)
			results = append(results, slices.Concat(s.Values, s.Errors, s.Mode(1), s.Mode(2)))
		}
		if !slices.Equal(results[0], results[1]) {
			t.Errorf("%v: the results differ", target)
		}
	}
}

func TestPieces(t *testing.T) {
	gone := math.Inf(-1)
	c := succeed(metro.FromTable(t.Context(), metro.Tabulated{LogDensity: []float64{0, 0, gone, -2000, -2001, gone, 1, gone}}))(t)
	if gap, logGap := succeed(metro.Gap(t.Context(), c))(t), succeed(metro.LogGap(t.Context(), c))(t); gap != 0 || logGap != gone {
		t.Errorf("Gap = %v and LogGap = %v", gap, logGap)
	}
	s := succeed(metro.Eigen(t.Context(), c, 4))(t)
	const why = "the gap is 0: the chain falls into 3 pieces, and cannot move between (0.0625) and (0.4375)"
	if c.Warning() != why || s.Warning() != why || !strings.Contains(s.String(), "3 removed; "+why) {
		t.Error(s)
	}
	if want := []float64{0, 0, 0, (1 + math.Exp(-1)) / 2, 1}; !floats.EqualApprox(s.Values, want, 1e-12) {
		t.Errorf("Values = %v, want %v", s.Values, want)
	}
	checkOrthonormal(t, s)
	if phi := s.Mode(1); !(phi[0] > 0 && phi[3] < 0 && math.Abs(phi[3]-phi[6]) < 1e-12 && math.IsNaN(phi[2])) {
		t.Errorf("φ1 = %v", phi)
	}
	if few := succeed(metro.Eigen(t.Context(), c, 1))(t); !floats.Same(few.Mode(1), s.Mode(1)) {
		t.Errorf("φ1 = %v when it is the last", few.Mode(1))
	}
}

func TestHardWalls(t *testing.T) {
	lennardJones := func(limit float64) *metro.Chain {
		energy := func(r float64) float64 { return 4 * (math.Pow(r, -12) - math.Pow(r, -6)) }
		return succeed(metro.Grid(t.Context(), 200, metro.Boltzmann(func(r float64) float64 {
			if energy(r) > limit {
				return math.Inf(1)
			}
			return energy(r)
		}, 0.2).On(0, 3)))(t)
	}
	c := lennardJones(math.Inf(1))
	if l := c.LogPi()[0]; !(math.Abs(l/(-20*math.Pow(0.0075, -12))-1) <= 1e-12) {
		t.Errorf("log π at the wall is %v", l)
	}
	s, want := succeed(metro.Eigen(t.Context(), c, 3))(t), succeed(metro.Eigen(t.Context(), lennardJones(100), 3))(t)
	if !floats.EqualApprox(s.LogValues[1:], want.LogValues[1:], 1e-11) || floats.HasNaN(s.Mode(3)) {
		t.Errorf("%v\nwant %v", s, want)
	}

	split := succeed(metro.FromTable(t.Context(), metro.Tabulated{LogDensity: []float64{0, -1e20, 0}}))(t)
	_, err := metro.LogGap(t.Context(), split)
	wantErrorWith(t, err, "spans 1e+20", "cap the energy")
	_, err = metro.Eigen(t.Context(), split, 1)
	wantErrorWith(t, err, "spans 1e+20")

	high := succeed(metro.FromTable(t.Context(), metro.Tabulated{LogDensity: []float64{0, -1e6, 0}}))(t)
	if got := succeed(metro.LogGap(t.Context(), high))(t); !(math.Abs(got-(-1e6-math.Ln2)) <= 1e-9) {
		t.Errorf("LogGap = %v", got)
	}
}

// On this slope every eigenvalue but 0 is 1/2 to within rounding, and φ hangs on their differences.
func TestTailsOutOfReach(t *testing.T) {
	s := succeed(metro.Eigen(t.Context(), formulaGrid(t, 1, 8, "-500*x"), 7))(t)
	certify(t, s)
	hidden := false
	for j := range s.Values {
		hidden = hidden || floats.HasNaN(s.Mode(j))
		if floats.HasNaN(s.Weighted(j)) {
			t.Errorf("√π·φ%d = %v", j, s.Weighted(j))
		}
	}
	if !hidden || !strings.Contains(s.Warning(), "NaN where π is tiny") || !strings.Contains(s.String(), s.Warning()) {
		t.Error(s)
	}
}

func TestSpectrumRefusals(t *testing.T) {
	ctx := t.Context()
	single := formulaGrid(t, 2, 1, "0")
	_, err := metro.Gap(ctx, single)
	wantErrorWith(t, err, "one state")
	if got := succeed(metro.MinEigenvalue(ctx, single))(t); got != 1 {
		t.Errorf("MinEigenvalue = %v", got)
	}
	for _, k := range []int{-1, 4} {
		_, err = metro.Eigen(ctx, formulaGrid(t, 1, 4, "0"), k)
		wantErrorWith(t, err, "a chain of 4 states has 3")
	}
	for _, c := range []*metro.Chain{nil, {}} {
		_, gapErr := metro.LogGap(ctx, c)
		_, eigenErr := metro.Eigen(ctx, c, 1)
		_, minErr := metro.MinEigenvalue(ctx, c)
		for _, err := range []error{gapErr, eigenErr, minErr} {
			wantErrorWith(t, err, "chain is empty")
		}
	}
}

// The work is interrupted at the first report of each of its stages in turn.
func TestProgressAndCancellation(t *testing.T) {
	for n, test := range map[int]struct {
		target metro.Target
		stages []string
	}{
		70: {doubleWellTarget(2, 200), []string{"evaluating", "ordering", "eliminating", "finding eigenvalue 2 of 2", "looking", "refining"}},
		36: {valleyTarget(3, 36), []string{"coarsening", "finding eigenvalue 1 of 2"}},
	} {
		for _, stopAt := range test.stages {
			ctx, cancel := context.WithCancel(t.Context())
			late := 0
			ctx = metro.WithProgress(ctx, func(stage string, fraction float64) {
				if !(fraction >= 0 && fraction <= 1) {
					t.Errorf("%s is %v done", stage, fraction)
				}
				if ctx.Err() != nil {
					late++
				} else if strings.HasPrefix(stage, stopAt) {
					cancel()
				}
			})
			c, err := metro.Grid(ctx, n, test.target)
			if err == nil {
				_, err = metro.Eigen(ctx, c, 2)
			}
			if !errors.Is(err, context.Canceled) || late > 0 {
				t.Errorf("interrupted while %s: error %v, after %d more reports", stopAt, err, late)
			}
			cancel()
		}
	}
}
