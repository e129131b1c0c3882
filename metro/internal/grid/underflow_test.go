package grid

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/internal/density"
	"metrolab/metro/realfunc"
)

func target[F func(float64) float64 | func(x, y float64) float64](f F, form density.Form, kT float64) density.Target {
	g, _ := realfunc.Of(f)
	return density.New(g, form, kT)
}

// removed returns the number of zeros on a grid of n cells along each axis.
func removed(t *testing.T, n int, target density.Target, lo, hi float64) (zeros int, err error) {
	target.Bounds = []float64{lo, hi}
	v, err := Evaluate(t.Context(), &target, slices.Repeat([]int{n}, target.Dim))
	if err != nil {
		return 0, err
	}
	return floats.Count(func(l float64) bool { return math.IsInf(l, -1) }, v.LogMass), nil
}

func exponential(x float64) float64 { return math.Exp(-x) }

func bump(x float64) float64 {
	if math.Abs(x) >= 1 {
		return 0
	}
	return math.Exp(-1 / (1 - x*x))
}

// disguises returns a density in the forms in which it reaches a grid.
func disguises(f func(float64) float64) map[string]density.Target {
	return map[string]density.Target{
		"as it is":      target(f, density.Plain, 1),
		"scaled":        target(func(x float64) float64 { return 1e200 * f(x) }, density.Plain, 1),
		"as a root":     target(func(x float64) float64 { return math.Sqrt(f(x)) }, density.Plain, 1),
		"its logarithm": target(func(x float64) float64 { return math.Log(f(x)) }, density.Log, 1),
		"shifted":       target(func(x float64) float64 { return 100 + math.Log(f(x)) }, density.Log, 1),
		"in a sum":      target(func(x float64) float64 { return math.Log(f(x)) + math.Sin(x/50) - x*x/1e4 }, density.Log, 1),
		"its energy":    target(func(x float64) float64 { return -math.Log(f(x)) }, density.Energy, 3),
		"in kT":         target(func(x float64) float64 { return -3 * math.Log(f(x)) }, density.Energy, 3),
	}
}

func TestADensityThatUnderflowsIsRefused(t *testing.T) {
	for _, test := range []struct {
		name   string
		f      func(float64) float64
		lo, hi float64
		sizes  []int
	}{
		{"exponential", exponential, 0, 1000, []int{2, 7, 10, 1000, 20000}},
		{"Gaussian", func(x float64) float64 { return math.Exp(-x * x / 2) }, -100, 100, []int{3, 10, 11, 500}},
		{"gamma", func(x float64) float64 { return x * x * math.Exp(-x) }, 0, 2000, []int{10, 300}},
		{"Gumbel", func(x float64) float64 { return math.Exp(-math.Exp(x)) }, -5, 10, []int{5, 100}},
		{"barrier", func(x float64) float64 { return math.Exp(-2000 * (x*x - 1) * (x*x - 1)) }, -1.1, 1.1, []int{11, 64}},
		{"Lennard-Jones", func(r float64) float64 { return math.Exp(4 * (math.Pow(r, -6) - math.Pow(r, -12))) }, 0, 3, []int{6, 200}},
		{"bump", bump, -1, 1, []int{2000}},
	} {
		for form, target := range disguises(test.f) {
			for _, n := range test.sizes {
				if _, err := removed(t, n, target, test.lo, test.hi); err == nil || !strings.Contains(err.Error(), "LogDensity") {
					t.Errorf("%s, %s, N = %d: got the error %v", test.name, form, n, err)
				}
			}
		}
	}
	// These stop among the subnormals, short of 0.
	for _, form := range []string{"as it is", "scaled", "its logarithm", "shifted", "in a sum"} {
		for _, n := range []int{30, 740} {
			_, err := removed(t, n, disguises(exponential)[form], 0, 740)
			if err == nil || !strings.Contains(err.Error(), "LogDensity") {
				t.Errorf("%s, N = %d: got the error %v", form, n, err)
			}
		}
	}
}

func TestAZeroFromRoundingIsNoWall(t *testing.T) {
	for name, c := range map[string]struct {
		f  func(float64) float64
		hi float64
	}{
		"Poisson":          {func(x float64) float64 { return math.Pow(3, x) / math.Gamma(x+1) }, 300},
		"1 - tanh":         {func(x float64) float64 { return 1 - math.Tanh(x) }, 40},
		"1 - a normal law": {func(x float64) float64 { return 1 - math.Erfc(-x/math.Sqrt2)/2 }, 12},
	} {
		for form, target := range disguises(c.f) {
			for _, n := range []int{10, 200} {
				if _, err := removed(t, n, target, 0, c.hi); err == nil || !strings.Contains(err.Error(), "overflows or cancels") {
					t.Errorf("%s, %s, N = %d: got the error %v", name, form, n, err)
				}
			}
		}
	}
}

func TestTrueZerosAreWalls(t *testing.T) {
	until := func(end float64, f func(float64) float64) func(float64) float64 {
		return func(x float64) float64 {
			if x > end {
				return 0
			}
			return f(x)
		}
	}
	for _, test := range []struct {
		name       string
		f          func(float64) float64
		lo, hi     float64
		n, removed int
	}{
		{"indicator", until(0.5, func(float64) float64 { return 1 }), 0, 1, 10, 5},
		{"cut exponential", until(600, exponential), 0, 1000, 100, 40},
		{"cut stairs", until(600, func(x float64) float64 { return math.Exp(-math.Floor(x)) }), 0, 1000, 100, 40},
		{"counting stairs", math.Floor, 0, 100, 200, 2},
		{"ramp", func(x float64) float64 { return max(0, x) }, -1, 1, 64, 32},
		{"cube", func(x float64) float64 { return math.Pow(max(0, x), 3) }, -1, 1, 101, 51},
		{"root", func(x float64) float64 { return math.Sqrt(math.Abs(x)) }, -1, 1, 11, 1},
		{"high power", func(x float64) float64 { return math.Pow(x, 40) }, -1, 1, 11, 1},
		{"bump", bump, -2, 2, 100, 50},
		{"fine bump", bump, -2, 2, 1000, 500},
		{"bump with centres on its ends", bump, -2, 2, 10, 6},
		{"no zero, to the end of the range", exponential, 0, 705, 300, 0},
	} {
		for form, target := range disguises(test.f) {
			if zeros, err := removed(t, test.n, target, test.lo, test.hi); err != nil || zeros != test.removed {
				t.Errorf("%s, %s: got %d zeros and the error %v", test.name, form, zeros, err)
			}
		}
	}
	// A true log density may end anywhere, and a true density may span more than 1e308.
	for _, end := range []float64{708.5, 709, 709.5, 730, 744.44} {
		if _, err := removed(t, 5000, target(func(x float64) float64 { return -x }, density.Log, 1), 0, end); err != nil {
			t.Error(err)
		}
	}
	if _, err := removed(t, 100, target(exponential, density.Plain, 1), -700, 700); err != nil {
		t.Error(err)
	}
}

func TestTellingWallsFromUnderflowTakesFewCalls(t *testing.T) {
	const n = 128
	calls := 0
	disc := func(x, y float64) float64 { calls++; return max(0, 1-x*x-y*y) }
	for _, form := range []density.Target{target(disc, density.Plain, 1), target(func(x, y float64) float64 { return math.Log(disc(x, y)) }, density.Log, 1)} {
		calls = 0
		if _, err := removed(t, n, form, -1, 1); err != nil || calls > n*n*11/10 {
			t.Errorf("%v: %d calls for %d cells, and the error %v", form.Form, calls, n*n, err)
		}
	}
}

func TestTrueLogDensitiesAreNeverTakenForUnderflow(t *testing.T) {
	rng := rand.New(rand.NewPCG(11, 2))
	for trial := range 1000 {
		height, waves, end := logUniform(rng, 1, 1e5), logUniform(rng, 1, 60), 0.4+rng.Float64()
		shape := []func(float64) float64{
			func(x float64) float64 { return math.Cos(waves * x) },
			func(x float64) float64 { return math.Abs(math.Sin(waves * x)) },
			func(x float64) float64 { return min(x, 0.3) },
			func(x float64) float64 { return math.Floor(waves*x) / waves },
		}[trial%4]
		energy := func(x float64) float64 {
			if x > end {
				return math.Inf(1)
			}
			return height * shape(x)
		}
		if _, err := removed(t, 3+rng.IntN(100), target(energy, density.Energy, logUniform(rng, 0.3, 3)), 0, 1); err != nil {
			t.Errorf("trial %d: %v", trial, err)
		}
	}
}
