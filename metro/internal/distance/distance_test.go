package distance

import (
	"math"
	"testing"
)

func TestDistancesOfSmallLaws(t *testing.T) {
	const u = 1e-6
	for _, c := range []struct {
		name       string
		logPi, law []float64
		want       [Kinds]float64
	}{
		{"three states", []float64{-math.Ln2, -2 * math.Ln2, -2 * math.Ln2}, []float64{0.125, 0.125, 0.75},
			[Kinds]float64{0.5, math.Sqrt(43.0 / 32), 2, 0.75, 0.75*math.Log(3) - 0.375*math.Ln2}},
		{"nearly π", []float64{-math.Ln2, -math.Ln2}, []float64{(1 + u) / 2, (1 - u) / 2},
			[Kinds]float64{u / 2, u, u, u, u * u / 2}},
		{"π underflows", []float64{0, -1000}, []float64{0, 1},
			[Kinds]float64{1, math.Exp(500), math.Inf(1), 1, 1000}},
	} {
		for k := range Kinds {
			if got := NewMeter(c.logPi).Of(k, c.law); got != c.want[k] && !(math.Abs(got/c.want[k]-1) < 1e-9) {
				t.Errorf("%s: the %v is %v, want %v", c.name, k, got, c.want[k])
			}
		}
	}
}
