package kernel

import (
	"fmt"
	"strings"
	"testing"

	"metrolab/kernel/eval/jit"
	"metrolab/kernel/eval/lower"
	"metrolab/kernel/jupyter"
)

// TestWhichLoopsRunInLanes holds the vectoriser to the loops that the manual names. Their results
// are compared with those of go run by the random programs of package eval.
func TestWhichLoopsRunInLanes(t *testing.T) {
	for body, want := range map[string]bool{
		`for _, x := range xs { s += x * x }`:                                                         true,
		`for i := range xs { ys[i] = math.Exp(-xs[i]) }`:                                              true,
		`for i := 1; i < len(xs)-1; i++ { ys[i] = xs[i-1] - 2*xs[i] + xs[i+1] }`:                      true,
		`for i := range xs { xs[i] *= 2 }`:                                                            true,
		`for k := 1; k <= n; k++ { s += 1 / float64(k) }`:                                             true,
		`for _, x := range xs { if x < 0 { continue }; s += math.Log(x) }`:                            true,
		`for _, x := range xs { s = max(s, math.Abs(x-1)) }`:                                          true,
		`for _, x := range xs { if x*x < 1 { n++ } }; s = float64(n)`:                                 true,
		`for _, x := range xs { s += square(math.Cos(x)) }`:                                           true,
		`for _, p := range points { s += math.Sqrt(p.X*p.X + p.Y*p.Y) }`:                              true,
		`for _, row := range rows { z := 0.0; for _, x := range row { z += x }; s += math.Log1p(z) }`: true,
		`for i := range n { s += m.At(i, 0) * math.Sin(xs[i]) }`:                                      true,

		`for i := 1; i < len(xs); i++ { xs[i] += xs[i-1] }`:   false,
		`for _, x := range xs { s = s/2 + x*s }`:              false,
		`for _, x := range xs { ys[int(x)] += x }`:            false,
		`for i, x := range xs { if x > 0 { ys[i] = x * x } }`: false,
		`for range n { s += rand.Float64() }`:                 false,
	} {
		l := newLanguage()
		valueOf(t, l, `type Point struct{ X, Y float64 }
			func square(x float64) float64 { return x * x }
			func f(xs, ys []float64, rows [][]float64, points []Point, m *mat.Dense, n int) (s float64) { `+body+`; return s }`)
		if why := valueOf(t, l, "%why f"); strings.Contains(why, "vector lanes") != (want && jit.Host.Vectors) {
			t.Errorf("%s:\n%s", body, why)
		}
	}
}

// TestBatchesChangeNoDraw samples with the proposals evaluated in lanes, and one by one in yaegi.
// A batch also evaluates proposals that the walk never makes, which must go unnoticed.
func TestBatchesChangeNoDraw(t *testing.T) {
	for _, target := range []string{
		`metro.Boltzmann(func(x float64) float64 { return math.Pow(x, 4) - math.Log1p(x*x) }, 0.3)`,
		`metro.Density(func(x, y float64) float64 { return math.Exp(-x * y) }).On(0, 2)`,
		`metro.LogDensity(func(x, y, z float64) float64 { return 3 * math.Cos(x-y+z) }).On(0, 2*math.Pi).Periodic()`,
		`metro.LogDensity(func(x float64) float64 { if x <= 0 { return math.Inf(-1) }; return math.Log(x) - 4*x })`,
		`metro.Boltzmann(func(x float64) float64 { return table[int(math.Abs(x))] * x * x }, 1)`, // It panics far out.
		`metro.Boltzmann(func(x float64) float64 { return 9*x*x + math.Sqrt(5.5-x) }, 1)`,        // It is NaN far out.
	} {
		var outcomes []string
		for _, policy := range []lower.Policy{lower.WhenHot, lower.Never} {
			s := newLanguage()
			s.session.Policy = policy
			code := "table := []float64{9, 9, 9, 9, 9, 9}\nr := lab.Sample(" + target + ", metro.Walk{Steps: 3000, Chains: 1, Step: 1.6, Seed: 5})\nfmt.Println(r.Draws(0, 0))"
			out := new(printout)
			_, err := s.Execute(t.Context(), jupyter.Cell{Code: code, Count: 1}, out)
			outcomes = append(outcomes, fmt.Sprint(&out.text, err))
		}
		if outcomes[0] != outcomes[1] {
			t.Errorf("%s gives\n%.300s\nand in yaegi\n%.300s", target, outcomes[0], outcomes[1])
		}
		if fails := strings.Contains(target, "table") || strings.Contains(target, "Sqrt"); strings.HasPrefix(outcomes[0], "[") == fails {
			t.Errorf("%s gives %.300s", target, outcomes[0])
		}
	}
}
