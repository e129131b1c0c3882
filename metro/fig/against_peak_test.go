package fig

import (
	"math"
	"testing"
)

func TestRoundingDoesNotChooseBetweenPeaks(t *testing.T) {
	for _, c := range []struct {
		density []float64
		want    int
	}{{[]float64{0, 1, 0, math.Nextafter(1, 2)}, 1}, {[]float64{0, 1, 0, 1.001}, 3}} {
		if got := firstPeak(c.density); got != c.want {
			t.Errorf("the peak of %v is at %d, want %d", c.density, got, c.want)
		}
	}
}
