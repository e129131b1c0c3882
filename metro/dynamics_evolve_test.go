package metro_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"

	"metrolab/metro"
)

// logKernel returns the logarithms of the entries of M^(2^doublings), or of H at that time. It only
// ever adds positive terms, as logarithms.
func logKernel(c *metro.Chain, doublings int, discrete bool) [][]float64 {
	n := c.Len()
	table := func(entry func(x, y int) float64) [][]float64 {
		rows := make([][]float64, n)
		for x := range rows {
			for y := range n {
				rows[x] = append(rows[x], entry(x, y))
			}
		}
		return rows
	}
	terms := make([]float64, n)
	product := func(a, b [][]float64) [][]float64 {
		return table(func(x, y int) float64 {
			for z := range terms {
				terms[z] = a[x][z] + b[z][y]
			}
			return floats.LogSumExp(terms)
		})
	}
	step := table(func(x, y int) float64 { return math.Log(c.M(x, y)) })
	for x := range n {
		for y, logRate := range c.LogMoves(x) {
			step[x][y] = logRate
		}
	}
	kernel := step
	if !discrete {
		kernel = table(func(x, y int) float64 { return math.Log(float64(1 - min(1, (x-y)*(x-y)))) })
		for k := n + 20; k > 0; k-- { // Horner's rule for exp(M)
			rest := product(step, kernel)
			kernel = table(func(x, y int) float64 {
				if l := rest[x][y] - math.Log(float64(k)); x != y {
					return l
				}
				return math.Log1p(math.Exp(rest[x][y]) / float64(k))
			})
		}
	}
	for k := 0; ; k++ {
		for _, row := range kernel {
			floats.AddConst(-floats.LogSumExp(row), row)
		}
		if k == doublings {
			return kernel
		}
		kernel = product(kernel, kernel)
	}
}

func TestEvolveIsRightOrNaNAtEveryState(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 1))
	withheld, all := 0, 0
	for trial := range 2 * *chainsPerFamily {
		c := smallChain(t, rng, logUniform(rng, 1, 1000))
		live, doublings := liveStates(c), rng.IntN(1+rng.IntN(120))
		x, discrete := live[rng.IntN(len(live))], trial%2 == 0
		got := succeed(metro.Evolve(t.Context(), c, math.Ldexp(1, doublings), metro.Dynamics{From: metro.States(x), Discrete: discrete}))(t)
		want := logKernel(c, doublings, discrete)[x]
		for _, y := range live {
			l, p := got.LogValues[y], got.Values[y]
			if l != want[y] && math.Abs(l-want[y]) > 1e-7 || math.Abs(p-math.Exp(want[y])) > 1e-7*p+1e-322 {
				t.Errorf("trial %d, %v at 2^%d: state %d has %v, of logarithm %v, want the logarithm %v", trial, c, doublings, y, p, l, want[y])
			}
			if want[y] > -745 {
				if all++; math.IsNaN(l) {
					withheld++
				}
			}
		}
	}
	if withheld > all/100 {
		t.Errorf("%d of %d probabilities above 1e-324 are NaN", withheld, all)
	}
}

func TestEvolveKeepsTheDigitsOfAStateThatWasLeftLongAgo(t *testing.T) {
	c := succeed(metro.Grid(t.Context(), 2000, metro.LogDensity(func(x float64) float64 { return -x }).On(0, 100)))(t)
	p := succeed(metro.Evolve(t.Context(), c, 3e5, metro.Dynamics{From: metro.States(1999)}))(t)
	checkRelative(t, "p/π at the start", math.Exp(p.LogValues[1999]-c.LogPi()[1999]), 1.828256894, 1e-9)
	checkAbsolute(t, "the total", floats.Sum(p.Values), 1, 1e-12)

	rough := succeed(metro.Evolve(t.Context(), c, 3e5, metro.Dynamics{From: metro.States(1999), Absolute: true}))(t)
	checkAbsolute(t, "the distance of the absolute law", floats.Distance(rough.Values, p.Values, 1), 0, 1e-10)
	if checkRelative(t, "its mean", rough.Mean(), p.Mean(), 1e-9); !math.IsNaN(rough.LogValues[1999]) {
		t.Errorf("noise has the logarithm %v", rough.LogValues[1999])
	}
}

// On a flat line the walk is at a distance k with probability exp(-t)·I_k(t), which is a series in t.
func TestEvolveReachesFarStatesInAShortTime(t *testing.T) {
	const time, middle = 0.5, 400
	p := succeed(metro.Evolve(t.Context(), formulaGrid(t, 1, 2*middle+1, "0"), time, metro.Dynamics{From: metro.States(middle)}))(t)
	for _, k := range []float64{0, 30, 300} {
		var terms []float64
		for m := range 20 {
			a, _ := math.Lgamma(float64(m) + 1)
			b, _ := math.Lgamma(float64(m) + k + 1)
			terms = append(terms, (2*float64(m)+k)*math.Log(time/2)-a-b-time)
		}
		checkAbsolute(t, fmt.Sprint("the logarithm at the distance ", k), p.LogValues[middle+int(k)], floats.LogSumExp(terms), 1e-11)
	}
}

// Away from the ends, the walk on a flat line has the binomial law.
func TestEvolveWithholdsWhatIsFarAheadOfTheFront(t *testing.T) {
	if testing.Short() {
		t.Skip("spends all the work that Evolve allows")
	}
	const middle, steps = 10000, 200000
	p := succeed(metro.Evolve(t.Context(), formulaGrid(t, 1, 2*middle+1, "0"), steps, metro.Dynamics{From: metro.States(middle), Discrete: true}))(t)
	for d := 0; d < middle*3/4; d += 2 {
		want := combin.LogGeneralizedBinomial(steps, float64(steps+d)/2) - steps*math.Ln2
		if got := p.LogValues[middle+d]; math.Abs(got-want) > 1e-7 || math.IsNaN(got) && want > -20 || p.Values[middle+d] == 0 {
			t.Fatalf("at the distance %d the logarithm is %v, want %v", d, got, want)
		}
	}
}

func TestEvolveOnAColdGridHasEveryValue(t *testing.T) {
	c := formulaGrid(t, 2, 32, "-300*math.Pow(16*(x-0.5)*(x-0.5)-1, 2)-4000*(y-0.5)*(y-0.5)")
	for _, time := range []float64{1e6, 1e120} {
		for _, from := range []metro.Region{metro.Peak(), metro.States(0)} {
			p := succeed(metro.Evolve(t.Context(), c, time, metro.Dynamics{From: from}))(t)
			checkAbsolute(t, fmt.Sprint("the total at ", time, " from ", from), floats.Sum(p.Values), 1, 1e-12)
		}
	}
}

func TestEvolveGivesZeroOnlyWhereTheChainCannotBe(t *testing.T) {
	ring := succeed(metro.FromTable(t.Context(), metro.Tabulated{Density: []float64{1, 1, 1, 1}, Periodic: []int{0}}))(t)
	split := succeed(metro.FromTable(t.Context(), metro.Tabulated{Density: []float64{1, 1, 0, 1}}))(t)
	steep, walled := formulaGrid(t, 1, 4, "-4000*x"), succeed(metro.FromTable(t.Context(), metro.Tabulated{LogDensity: []float64{0, 0, -1e300}}))(t)
	for _, test := range []struct {
		c        *metro.Chain
		time     float64
		discrete bool
		want     string
	}{
		{ring, 0, false, "[1 0 0 0] [0 -Inf -Inf -Inf]"},
		{ring, 1e9 + 1, true, "[0 0.5 0 0.5] [-Inf -0.693 -Inf -0.693]"},
		{split, 1e30, false, "[0.5 0.5 NaN 0] [-0.693 -0.693 NaN -Inf]"},
		{steep, 2, true, "[1 0 0 0] [0 -1e+03 -2e+03 -Inf]"},
		{steep, 1e30, false, "[1 0 0 0] [0 NaN NaN NaN]"},
		{walled, 100, false, "[0.5 0.5 0] [-0.693 -0.693 NaN]"},
	} {
		p := succeed(metro.Evolve(t.Context(), test.c, test.time, metro.Dynamics{From: metro.States(0), Discrete: test.discrete}))(t)
		if got := fmt.Sprintf("%.3g %.3g", p.Values, p.LogValues); got != test.want || math.IsNaN(p.Mean()) {
			t.Errorf("%v at %v: got %s with the mean %v, want %s", test.c, test.time, got, p.Mean(), test.want)
		}
	}
}

func TestDistancesBelowTheirErrorAreNaN(t *testing.T) {
	r := succeed(metro.ConvergeAt(t.Context(), formulaGrid(t, 1, 2, "0"), []float64{10, 50, 1000}, metro.Dynamics{}))(t)
	checkRelative(t, "the distance at 10", r.TV[0], math.Exp(-10)/2, 1e-9)
	checkRelative(t, "the bound at 50", r.L2Bound[1], math.Exp(-50), 1e-12)
	if !math.IsNaN(r.TV[1]) || !math.IsNaN(r.L2[1]) || !math.IsNaN(r.L2Bound[2]) || !strings.Contains(r.String(), "variation of < 1e-10") {
		t.Errorf("got %v\n%v", r, r.Summary())
	}
}

// Along the middle row of three, q falls by a factor of 2 + √3 in each cell.
func TestCommittorFadesAlongAChannelWithoutUnderflow(t *testing.T) {
	const n = 1000
	c := succeed(metro.GridOf(t.Context(), []int{n, 3}, metro.Density(func(x, y float64) float64 { return 1 }).On(0, n, 0, 3)))(t)
	sides := metro.Where(func(x, y float64) bool { return y != 1.5 })
	q := succeed(metro.Committor(t.Context(), c, sides, metro.Cell(0, 1.5)))(t)
	for _, k := range []float64{1, 500, 900} {
		checkRelative(t, fmt.Sprint("log q at ", k), q.LogValues[c.StateAt(k, 1.5)], -k*math.Log(2+math.Sqrt(3)), 1e-12)
	}
}

// A chain that flips with probability 1 - h has the autocorrelation time h/(1 - h).
func TestAutocorrelationTimeThatCancelsIsNotNoise(t *testing.T) {
	tau := func(h float64) float64 {
		c := succeed(metro.FromMatrix(t.Context(), mat.NewDense(2, 2, []float64{h, 1 - h, 1 - h, h})))(t)
		return succeed(metro.AsymptoticVariance(t.Context(), c, []float64{0.1, 0.7}))(t).Tau
	}
	checkRelative(t, "τ", tau(1e-6), 1e-6/(1-1e-6), 1e-8)
	if tau(0) != 0 || !math.IsNaN(tau(1e-12)) {
		t.Errorf("τ is %v with no holding, and %v with a holding of 1e-12", tau(0), tau(1e-12))
	}
}

// BenchmarkEvolve reports the cost of the small probabilities, as a ratio to that of the absolute law.
func BenchmarkEvolve(b *testing.B) {
	c := succeed(metro.Grid(b.Context(), 256, valleyTarget(2, 256)))(b)
	for _, at := range []float64{1, 10, 100, 1000} {
		b.Run(fmt.Sprint(at), func(b *testing.B) {
			spent := map[bool]time.Duration{}
			for b.Loop() {
				for _, absolute := range []bool{false, true} {
					begun := time.Now()
					succeed(metro.Evolve(b.Context(), c, at, metro.Dynamics{From: metro.Cell(0.3, 0.3), Absolute: absolute}))(b)
					spent[absolute] += time.Since(begun)
				}
			}
			b.ReportMetric(float64(spent[true].Milliseconds())/float64(b.N), "absolute-ms")
			b.ReportMetric(float64(spent[false])/float64(spent[true]), "pointwise/absolute")
		})
	}
}
