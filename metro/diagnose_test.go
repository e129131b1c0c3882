package metro_test

import (
	"math"
	"slices"
	"testing"

	"metrolab/metro"
)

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
