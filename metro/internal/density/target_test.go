package density

import (
	"math"
	"strings"
	"testing"

	"metrolab/metro/realfunc"
)

func line(form Form, kT float64, f func(float64) float64) Target {
	return New(realfunc.Func{Line: f}, form, kT)
}

func TestTheThreeFormsGiveOneLogDensity(t *testing.T) {
	for _, target := range []Target{
		line(Energy, 2, func(x float64) float64 { return 2 * x }),
		line(Plain, 1, func(x float64) float64 { return math.Exp(-x) }),
		line(Log, 1, func(x float64) float64 { return -x }),
	} {
		for _, x := range []float64{0, 3, 715} { // The last density is subnormal.
			if l, err := target.LogAt([]float64{x}); err != nil || math.Abs(l+x) > 1e-12 {
				t.Errorf("the %v at %v has the logarithm %v, and the error %v", target.Form, x, l, err)
			}
		}
	}
}

func TestAValueThatNoDensityHasIsNamed(t *testing.T) {
	for form, value := range map[Form]float64{Energy: math.Inf(-1), Plain: -1, Log: math.NaN()} {
		target := line(form, 1, func(float64) float64 { return value })
		if _, err := target.EnergyAt([]float64{0.5}); err == nil || !strings.Contains(err.Error(), "at (0.5)") {
			t.Errorf("a %v of %v gives the error %v", form, value, err)
		}
	}
}

func TestHidesUnderflow(t *testing.T) {
	for name, c := range map[string]struct {
		target Target
		want   bool
	}{
		"a logarithm in a sum":   {line(Log, 1, func(x float64) float64 { return math.Log(math.Exp(-x)) + x }), true},
		"a multiple":             {line(Plain, 1, func(x float64) float64 { return 1e300 * math.Exp(-x) }), true},
		"a subnormal that shows": {line(Plain, 1, func(x float64) float64 { return math.Exp(-x) }), false},
		"a negligible term":      {line(Plain, 1, func(x float64) float64 { return 1 + math.Exp(-x) }), false},
		"a true zero":            {line(Energy, 1, func(float64) float64 { return math.Inf(1) }), false},
	} {
		if got := c.target.HidesUnderflow([]float64{730}); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
