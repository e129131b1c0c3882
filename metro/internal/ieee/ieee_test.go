package ieee

import (
	"math"
	"runtime"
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

func TestFlushedLosesSubnormalsAndRestoresThem(t *testing.T) {
	for x, lost := range map[float64]bool{-700: false, -712: true, -744: true} {
		scaled := func() float64 { return 1e300 * math.Exp(x) }
		if got, usual := Flushed(scaled), scaled(); usual == 0 || lost && got != 0 || !lost && got != usual {
			t.Errorf("1e300 exp(%v) is %v, and %v when flushed", x, usual, got)
		}
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer func() {
		if recover() == nil || floatMode()&flushToZero != 0 {
			t.Error("the panic was lost, or left the mode set")
		}
	}()
	Flushed(func() float64 { panic("in the density") })
}
