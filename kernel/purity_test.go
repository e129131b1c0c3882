package kernel

import (
	"runtime"
	"strings"
	"testing"
)

// Each of these has the bits of -x*x/2, by way of what a private copy must share or make for itself.
func TestPureSpellingsSampleAlikeOnAllCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	l := newLanguage()
	valueOf(t, l, `import ("sort"; "gonum.org/v1/gonum/floats")
		type Term interface{ At(float64) float64 }
		type Square struct{ k float64 }
		func (s Square) At(x float64) float64 { return s.k * x * x }
		func (s *Square) Scale(k float64) { s.k *= k }
		terms, abs, one := []Term{Square{-0.5}}, math.Abs, mat.NewDense(1, 1, []float64{1})`)
	var first string
	for _, body := range []string{
		"return -x * x / 2",
		"return -abs(x) * abs(x) / 2",
		"return 1 * terms[0].At(x)",
		"s := Square{1}; s.Scale(-0.5); return s.At(x)",
		"d := floats.ScaleTo(make([]float64, 1), -1, []float64{x}); return -floats.Dot(d, d) / 2",
		"var y mat.VecDense; y.MulVec(one, mat.NewVecDense(1, []float64{x})); return -mat.Dot(&y, &y) / 2",
		"m := map[int][]float64{}; m[0] = append(m[0], x); return -m[0][0] * x / 2",
		"y := 0.0; sort.Search(1, func(int) bool { y = x * x; return true }); return -y / 2",
	} {
		valueOf(t, l, "func f(x float64) float64 {"+body+"}")
		if why := valueOf(t, l, "%why f"); !strings.Contains(why, "no side effects") {
			t.Errorf("%s: %s", body, why)
		}
		draws := valueOf(t, l, `fmt.Sprint(lab.Sample(metro.LogDensity(f), metro.Walk{Steps: 2000, Step: 0.8, Seed: 3}).Draws(3, 0)[1990:])`)
		if first == "" {
			first = draws
		}
		if draws != first {
			t.Errorf("%s gives %s, want %s", body, draws, first)
		}
	}
}

// The target has no side effects, so it gets a private copy. The observable then changes what that calls.
func TestAnObservableMayAssignWhatTheTargetCalls(t *testing.T) {
	l := newLanguage()
	valueOf(t, l, `k, shape := 1.0, func(x float64) float64 { return x * x }
		func byNumber(x float64) float64 { return k * (x * x) }
		func byFunction(x float64) float64 { return shape(x) }
		func draws(U func(float64) float64, change func()) string {
			observe := map[string]func([]float64) float64{"zero": func([]float64) float64 { change(); return 0 }}
			return fmt.Sprint(lab.Sample(metro.Boltzmann(U, 1), metro.Walk{Steps: 5000, Chains: 1, Step: 3, Seed: 3, Observe: observe}).Draws(0, 0)[4990:])
		}`)
	unchanged := valueOf(t, l, `draws(byNumber, func() {})`)
	want := valueOf(t, l, `draws(byNumber, func() { k = 4 })`)
	got := valueOf(t, l, `draws(byFunction, func() { shape = func(x float64) float64 { return 4 * (x * x) } })`)
	if got != want || want == unchanged {
		t.Errorf("the draws are %s, want %s and not %s", got, want, unchanged)
	}
}
