package metro_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"metrolab/metro"
)

func autoregression(phi, unit float64, n int) []float64 {
	rng := rand.New(rand.NewPCG(3, 4))
	draws, x := make([]float64, n), 0.0
	for i := range draws {
		x = phi*x + rng.NormFloat64()
		draws[i] = x * unit
	}
	return draws
}

func TestDiagnoseGivesNoESSWhereThereIsNone(t *testing.T) {
	level := func(v float64) []float64 { return slices.Repeat([]float64{v}, 50) }
	for name, chains := range map[string][][]float64{
		"constant": {level(0.1), level(0.1)},
		"stuck":    {level(0.1), level(0.7)},
		"short":    {{1, 2, 3}, {3, 1, 2}},
		"NaN":      {{1, 2, math.NaN(), 4, 5}},
		"infinite": {{1, 2, math.Inf(1), 4, 5}},
	} {
		d := metro.Diagnose(chains...)
		if !math.IsNaN(d.ESSBulk) || !math.IsNaN(d.ESSTail) || !math.IsNaN(d.MCSE) || d.RHat < math.Inf(1) {
			t.Errorf("%s: %+v", name, d)
		}
	}
	if d := metro.Diagnose(level(0.1)); d.Mean != 0.1 || d.SD != 0 {
		t.Errorf("constant draws: %+v", d)
	}
	wantPanicWith(t, "no draws", func() { metro.Diagnose() })
	wantPanicWith(t, "1 draws in chain 1 and 2 in chain 0", func() { metro.Diagnose([]float64{1, 2}, []float64{1}) })
}

func BenchmarkDiagnose(b *testing.B) {
	draws := autoregression(0.9, 1, 400_000)
	for b.Loop() {
		metro.Diagnose(slices.Collect(slices.Chunk(draws, 100_000))...)
	}
}
