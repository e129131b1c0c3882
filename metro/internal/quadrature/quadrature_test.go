package quadrature

import (
	"math"
	"testing"

	"metrolab/metro/internal/density"
	"metrolab/metro/internal/wide"
	"metrolab/metro/realfunc"
)

func onInterval(logF func(float64) float64, lo, hi float64) *density.Target {
	f, _ := realfunc.Of(logF)
	t := density.New(f, density.Log, 1)
	t.Bounds = []float64{lo, hi}
	return &t
}

// The midpoint sum of exp(c - x) on [0, 2] is a geometric series, e^c·(1 - e^-2)·h/(2 sinh(h/2)).
func TestMidpointSumsAGeometricSeriesAtAnyScale(t *testing.T) {
	for _, c := range []float64{0, 5000, -5000} {
		for _, n := range []int{1, 7, 3000} {
			got, noise, err := Midpoint(t.Context(), onInterval(func(x float64) float64 { return c - x }, 0, 2), nil, n)
			h := 2 / float64(n)
			want := wide.Exp(c).Scale(-math.Expm1(-2) * h / (2 * math.Sinh(h/2)))
			if err != nil || !got.Sub(want).Abs().Less(noise) || !noise.Less(want.Scale(1e-10)) {
				t.Errorf("c = %v, N = %d: got exp(%v) ± exp(%v) and the error %v, want exp(%v)", c, n, got.Log(), noise.Log(), err, want.Log())
			}
		}
	}
}

func TestTheFunctionIsNotCalledWhereTheDensityIsZero(t *testing.T) {
	right := onInterval(func(x float64) float64 { return math.Log(max(0, math.Copysign(1, x))) }, -1, 1)
	got, _, err := Midpoint(t.Context(), right, func(x []float64) float64 { return math.Sqrt(x[0]) }, 4)
	if want := (math.Sqrt(0.25) + math.Sqrt(0.75)) / 2; err != nil || math.Abs(got.Float64()-want) > 1e-15 {
		t.Errorf("got %v and the error %v, want %v", got.Float64(), err, want)
	}
}

func TestExtrapolationNeedsAFourthGridToAgree(t *testing.T) {
	for _, order := range []float64{0.5, 2, 3.5} {
		law := func(n int) (wide.Float, bool) { return wide.From(3 - 5*math.Pow(float64(n), -order)), true }
		s := Series{Sizes: []int{4, 7, 15}, Noise: wide.From(1e-15)}
		for _, n := range s.Sizes {
			v, _ := law(n)
			s.Values = append(s.Values, v)
		}
		if limit, p, ok := s.Extrapolate(law); !ok || math.Abs(limit.Float64()-3) > 1e-10 || math.Abs(p-order) > 1e-10 {
			t.Errorf("order %v: got the limit %v, the order %v and %v", order, limit.Float64(), p, ok)
		}
		if p, e := s.Order(wide.From(3)), s.Errors(wide.From(3))[0]; math.Abs(p-order) > 1e-10 || math.Abs(e+5*math.Pow(4, -order)/3) > 1e-15 {
			t.Errorf("order %v: against the limit, got the order %v and the error %v", order, p, e)
		}
		if _, _, ok := s.Extrapolate(func(int) (wide.Float, bool) { return wide.From(3), true }); ok {
			t.Errorf("order %v: a fourth grid that is off the law confirmed it", order)
		}
	}
}

func TestFourthSizeIsNewAndInProgression(t *testing.T) {
	for _, s := range [][4]int{{8, 16, 32, 24}, {10, 20, 30, 40}, {5, 25, 35, 15}, {3, 9, 27, 15}} {
		if got := fourthSize(s[0], s[1], s[2]); got != s[3] {
			t.Errorf("after %v got %d, want %d", s[:3], got, s[3])
		}
	}
}
