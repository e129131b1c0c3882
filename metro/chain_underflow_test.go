package metro_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"metrolab/metro"
)

func exponential(x float64) float64 { return math.Exp(-x) }

// disguises returns a density in the forms in which it reaches a grid.
func disguises(f func(float64) float64) map[string]metro.Target {
	return map[string]metro.Target{
		"as it is":      metro.Density(f),
		"scaled":        metro.Density(func(x float64) float64 { return 1e200 * f(x) }),
		"as a root":     metro.Density(func(x float64) float64 { return math.Sqrt(f(x)) }),
		"its logarithm": metro.LogDensity(func(x float64) float64 { return math.Log(f(x)) }),
		"shifted":       metro.LogDensity(func(x float64) float64 { return 100 + math.Log(f(x)) }),
		"in a sum":      metro.LogDensity(func(x float64) float64 { return math.Log(f(x)) + math.Sin(x/50) - x*x/1e4 }),
		"its energy":    metro.Boltzmann(func(x float64) float64 { return -math.Log(f(x)) }, 3),
		"in kT":         metro.Boltzmann(func(x float64) float64 { return -3 * math.Log(f(x)) }, 3),
	}
}

func TestADensityThatUnderflowsIsRefused(t *testing.T) {
	ctx := t.Context()
	posterior := metro.LogDensity(func(x float64) float64 { return math.Log(math.Exp(-720-x*x/2)) - x*x/200 })
	wantErrorWith(t, errorOf(metro.Grid(ctx, 50, posterior.On(-4, 4))), "has underflowed", "LogDensity")
	likelihood := metro.LogDensity(func(mean float64) (sum float64) {
		for _, datum := range []float64{-1.2, 0.3, 0.4, 2} {
			sum += math.Log(math.Exp(-(datum - mean) * (datum - mean) / 2))
		}
		return sum
	})
	wantErrorWith(t, errorOf(metro.Grid(ctx, 200, likelihood.On(-50, 50))), "has underflowed", "LogDensity")
	across := metro.Density(func(x, y float64) float64 { return math.Exp(-x) * max(0, y) }).On(0, 1000, -1, 1)
	wantErrorWith(t, errorOf(metro.GridOf(ctx, []int{10, 40}, across)), "underflows at (750, ", "LogDensity")
	wantErrorWith(t, errorOf(metro.SweepN(ctx, []int{4, 8}, func(int) metro.Target { return across })), "LogDensity")
	wantErrorWith(t, errorOf(metro.Grid(ctx, 4, metro.Density(exponential).On(800, 900))), "zero on every cell", "LogDensity")

	c := succeed(metro.Grid(ctx, 1000, metro.LogDensity(func(x float64) float64 { return -x }).On(0, 1000)))(t)
	checkRelative(t, "the gap from the logarithm", succeed(metro.Gap(ctx, c))(t), 0.0774120539794603, 1e-11)
}

func TestTheLogarithmOfAnOverflowIsNoWall(t *testing.T) {
	softplus := func(x float64) float64 { return math.Log(1 + math.Exp(x)) }
	for name, target := range map[string]metro.Target{
		"Fermi":             metro.LogDensity(func(x float64) float64 { return -softplus(x) }),
		"logistic":          metro.LogDensity(func(x float64) float64 { return x - 2*softplus(x) }),
		"hyperbolic secant": metro.LogDensity(func(x float64) float64 { return -2 * math.Log(math.Cosh(x)) }),
		"an energy":         metro.Boltzmann(softplus, 0.7),
	} {
		t.Run(name, func(t *testing.T) {
			for _, n := range []int{10, 1000} {
				wantErrorWith(t, errorOf(metro.Grid(t.Context(), n, target.On(0, 1000))), "overflowed", "LogDensity")
				succeed(metro.Grid(t.Context(), n, target.On(0, 700)))(t)
			}
		})
	}
	fermi := metro.LogDensity(func(x float64) float64 { return -softplus(x) }).On(-1000, 1000)
	checkRelative(t, "the integral", succeed(metro.NormalisingConstant(t.Context(), fermi, []int{1000}))(t).Limit, 1000, 1e-12)
}

func TestATableThatUnderflowedIsRefused(t *testing.T) {
	table := func(n int, f func(float64) float64) (values []float64) {
		for i := range n {
			values = append(values, f(1000*(float64(i)+0.5)/float64(n)))
		}
		return values
	}
	for _, n := range []int{4, 10, 1000} {
		for _, scale := range []float64{1, 1e200} {
			values := table(n, func(x float64) float64 { return scale * math.Exp(-x) })
			wantErrorWith(t, errorOf(metro.FromTable(t.Context(), metro.Tabulated{Density: values})), "underflows", "LogDensity")
		}
	}
	cut := table(100, exponential)
	clear(cut[60:])
	if c := succeed(metro.FromTable(t.Context(), metro.Tabulated{Density: cut}))(t); c.Removed() != 40 {
		t.Error(c)
	}
	// The logarithm of a subnormal number, as math.Log gives it on amd64.
	plateau := []float64{0, -700, -709.0895657128241, math.Inf(-1)}
	wantErrorWith(t, errorOf(metro.FromTable(t.Context(), metro.Tabulated{LogDensity: plateau})), "has underflowed")
}

func TestSubnormalProbabilitiesAreRightOrRefused(t *testing.T) {
	for p, accurate := range map[float64]bool{1e-309: true, 1e-320: false} {
		byMatrix, matrixErr := metro.FromMatrix(t.Context(), mat.NewDense(2, 2, []float64{1, p, p, 1}))
		byMoves, movesErr := metro.FromProposals(t.Context(), []float64{0, 0}, []metro.Move{{From: 0, To: 1, Prob: p}, {From: 1, To: 0, Prob: p}})
		if !accurate {
			wantErrorWith(t, matrixErr, "1e-320", "underflow")
			wantErrorWith(t, movesErr, "1e-320", "underflow")
			continue
		}
		for _, c := range []*metro.Chain{succeed(byMatrix, matrixErr)(t), succeed(byMoves, movesErr)(t)} {
			checkAbsolute(t, "log gap", succeed(metro.LogGap(t.Context(), c))(t), math.Ln2-309*math.Ln10, 1e-12)
		}
	}
}

func TestQuadratureRefusesOnlyAnUnderflowThatMatters(t *testing.T) {
	ctx, identity := t.Context(), func(x float64) float64 { return x }
	exact := metro.LogDensity(func(x float64) float64 { return -x }).On(0, 1000)
	for _, n := range []int{2, 10, 1000} {
		want := succeed(metro.Expectation(ctx, exact, identity, []int{n}))(t).Limit
		for _, form := range []string{"as it is", "scaled", "its logarithm", "in kT"} {
			target := disguises(exponential)[form].On(0, 1000)
			checkRelative(t, form, succeed(metro.Expectation(ctx, target, identity, []int{n}))(t).Limit, want, 1e-12)
			for _, f := range []func(float64) float64{
				func(x float64) float64 { return math.Exp(x - 400) },
				func(x float64) float64 { return max(0, x-746) },
			} {
				if q, err := metro.Expectation(ctx, target, f, []int{n}); err == nil || !strings.Contains(err.Error(), "LogDensity") {
					t.Errorf("%s, N = %d: got %v and the error %v", form, n, q, err)
				}
			}
		}
	}
	z := succeed(metro.NormalisingConstant(ctx, metro.Density(exponential).On(0, 1000), []int{1000}))(t)
	checkRelative(t, "the constant", z.Limit, 0.5/math.Sinh(0.5), 1e-13)
	for _, lo := range []float64{720, 740, 800} {
		for _, form := range []string{"as it is", "its logarithm"} {
			wantErrorWith(t, errorOf(metro.NormalisingConstant(ctx, disguises(exponential)[form].On(lo, 1000), []int{100})), "LogDensity")
		}
	}
}

func TestAConstantFactorChangesNothingOrIsRefused(t *testing.T) {
	ctx, rng := t.Context(), rand.New(rand.NewPCG(11, 1))
	square := func(x float64) float64 { return x * x }
	for trial := range 90 {
		n, height, phase, end := 4+rng.IntN(60), logUniform(rng, 0.1, 1200), 6*rng.Float64(), 0.6+rng.Float64()
		shape := []func(float64) float64{
			func(x float64) float64 { return -x },
			func(x float64) float64 { return -4 * square(x-0.5) },
			func(x float64) float64 { return (math.Cos(9*x+phase) - 1) / 2 },
		}[trial%3]
		top := 30 * rng.Float64() // so that the greatest constants overflow
		logF := func(x float64) float64 {
			if x > end {
				return math.Inf(-1)
			}
			return height * shape(x)
		}
		exact := metro.LogDensity(logF).On(0, 1)
		c := succeed(metro.Grid(ctx, n, exact))(t)
		logGap, mean := succeed(metro.LogGap(ctx, c))(t), succeed(metro.Rayleigh(ctx, c, square))(t).Mean

		for _, power := range []float64{-320, 300, -320 + 620*rng.Float64(), -320 + 30*rng.Float64(), 20*rng.Float64() - 10} {
			constant := math.Pow(10, power/2) * math.Pow(10, power/2)
			f := func(x float64) float64 { return constant * (math.Exp(top) * math.Exp(logF(x))) }
			what := fmt.Sprintf("trial %d, times 1e%.1f", trial, power)
			ordinary := power > -50 && power < 280 && height < 250
			accepted := func(err error) bool {
				if err != nil && (ordinary || !strings.Contains(err.Error(), "LogDensity") && !strings.Contains(err.Error(), "logarithm")) {
					t.Errorf("%s: %v", what, err)
				}
				return err == nil
			}
			check := func(c *metro.Chain, err error) {
				if accepted(err) {
					checkAbsolute(t, what+": log gap", succeed(metro.LogGap(ctx, c))(t), logGap, 1e-10)
					checkRelative(t, what+": the mean", succeed(metro.Rayleigh(ctx, c, square))(t).Mean, mean, 1e-10)
				}
			}
			check(metro.Grid(ctx, n, metro.Density(f).On(0, 1)))
			var table metro.Tabulated
			for _, x := range c.Centres(0) {
				table.Density = append(table.Density, f(x))
			}
			check(metro.FromTable(ctx, table))
			if q, err := metro.Expectation(ctx, metro.Density(f).On(0, 1), square, []int{n}); accepted(err) {
				checkRelative(t, what+": the expectation", q.Limit, mean, 1e-10)
			}
		}
	}
}

func TestALargeConstantInTheLogDensityIsNotHidden(t *testing.T) {
	ctx := t.Context()
	plus := func(constant float64) metro.Target {
		return metro.LogDensity(func(x float64) float64 { return constant + 3*math.Cos(9*x) }).On(0, 1)
	}
	want := succeed(metro.Gap(ctx, succeed(metro.Grid(ctx, 20, plus(0)))(t)))(t)
	for _, constant := range []float64{1e3, -1e6, 1e9, -1e10} {
		c := succeed(metro.Grid(ctx, 20, plus(constant)))(t)
		s := succeed(metro.Eigen(ctx, c, 1))(t)
		checkRelative(t, fmt.Sprint("the eigenvalue with ", constant), s.Values[1], want, s.Errors[1])
		if gap, err := metro.Gap(ctx, c); math.Abs(constant) > 1e6 {
			wantErrorWith(t, err, "leave the large constant out", "Eigen")
		} else {
			checkRelative(t, fmt.Sprint("the gap with ", constant), succeed(gap, err)(t), want, 1e-10)
		}
	}
	wantErrorWith(t, errorOf(metro.Grid(ctx, 20, plus(1e17))), "1e+17", "constant")
	wantErrorWith(t, errorOf(metro.NormalisingConstant(ctx, plus(1e14), []int{20})), "1e+14", "constant")
}
