package ieee

import (
	"math"
	"testing"
)

func TestLogOfEveryPowerOfTwo(t *testing.T) {
	for e := -1074; e <= 1023; e++ {
		if got, want := Log(math.Ldexp(1, e)), float64(e)*math.Ln2; math.Abs(got-want) > 4e-16*math.Abs(want) {
			t.Errorf("Log(2^%d) = %v, want %v", e, got, want)
		}
	}
	if !math.IsInf(Log(0), -1) || !math.IsNaN(Log(-1e-320)) || !math.IsNaN(Log(math.NaN())) {
		t.Errorf("Log of 0, -1e-320 and NaN gives %v, %v and %v", Log(0), Log(-1e-320), Log(math.NaN()))
	}
}
