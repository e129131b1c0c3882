package potential

import (
	"testing"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/internal/markov/markovtest"
	"metrolab/metro/internal/wide"
)

func TestSlowBasisSpansTheSlowModes(t *testing.T) {
	c, bottoms := markovtest.Line(t, -2, 0, -3, -7, -4, -1, -2, -8, -3, -2, -5), []int32{1, 5, 9}
	values, phi := c.Eigen(t)
	basis := markovtest.Must(SlowBasis(t.Context(), c.Chain, bottoms, wide.From(values[2])))(t)
	if len(basis) != 3 {
		t.Fatalf("got %d functions", len(basis))
	}
	for _, mode := range phi[:3] {
		sum := make([]float64, len(mode))
		for j, bottom := range bottoms {
			floats.AddScaled(sum, mode[bottom], basis[j])
		}
		markovtest.Near(t, "the distance of a mode from the span", floats.Distance(sum, mode, 1), 0, 1e-10)
	}
}
