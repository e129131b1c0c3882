package fig

import (
	"fmt"
	"strings"
	"testing"

	"metrolab/metro"
)

func TestAWellWithNearlyAllTheMassIsANodalDomain(t *testing.T) {
	// φ₁ is below 1e-10 in the deep well. On a line, mode j has j + 1 domains (Sturm).
	for _, depth := range []float64{50, 200} {
		s := spectrum(t, 300, 4, metro.LogDensity(func(x float64) float64 { return depth * (x/2 - 2*(x*x-1)*(x*x-1)) }).On(-1.5, 1.5))
		for j := 1; j <= 4; j++ {
			// Modes 3 and 4 can live in the shallow well, and be lost in rounding in the other.
			got := ModeView(s, j, View{Show: NodalDomains}).String()
			if !strings.HasPrefix(got, fmt.Sprint(j+1, " nodal domains")) && (j < 3 || !strings.Contains(got, "not counted")) {
				t.Errorf("depth %v: %s", depth, got)
			}
		}
	}
}
