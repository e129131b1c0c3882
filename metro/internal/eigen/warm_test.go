package eigen

import (
	"errors"
	"math"
	"slices"
	"testing"

	"metrolab/metro/internal/network"
	"metrolab/metro/internal/vec"
)

// flatPath returns a path of n states of equal mass with its eigenpair j, which is known in closed form.
func flatPath(n int) (g *network.Network, pair func(j int) (float64, []float64)) {
	var edges []network.Edge
	for i := range int32(n - 1) {
		edges = append(edges, network.Edge{A: i, B: i + 1, LogSpeed: -math.Ln2})
	}
	return network.FromEdges(make([]float64, n), edges), func(j int) (float64, []float64) {
		wave, psi := math.Pi*float64(j)/float64(n), make([]float64, n)
		for i := range psi {
			psi[i] = math.Sqrt(2/float64(n)) * math.Cos(wave*(float64(i)+0.5))
		}
		return 2 * math.Pow(math.Sin(wave/2), 2), psi
	}
}

func TestNearProvesTheRank(t *testing.T) {
	const n, wanted = 50, 3
	g, pair := flatPath(n)
	value, exact := pair(wanted)
	near := func(ranks ...int) (*Window, error) {
		var guesses [][]float64
		for _, j := range ranks {
			_, psi := pair(j)
			_, noise := pair(j + 7)
			vec.Axpy(0.01, noise, psi)
			guesses = append(guesses, psi)
		}
		return Near(t.Context(), g, guesses, slices.Clone(exact))
	}
	for _, ranks := range [][]int{{1, 2, 3, 4}, {3, 2, 1}, {1, 1, 2, 3, 3, 5}} {
		w, err := near(ranks...)
		if err != nil || w.First != wanted || len(w.Values) != 1 {
			t.Fatalf("the guesses %v give %+v, %v", ranks, w, err)
		}
		if got := w.Values[0].Float64(); math.Abs(got/value-1) > w.Errors[0] {
			t.Errorf("the eigenvalue is %v ± %v, want %v", got, w.Errors[0], value)
		}
		for i, v := range w.Modes[0].Psi {
			if math.Abs(math.Abs(v.Float64())-math.Abs(exact[i])) > 1e-9 {
				t.Fatalf("ψ(%d) is %v, want ±%v", i, v.Float64(), exact[i])
			}
		}
	}
	// Guesses that lack a lower level are what is left when one has entered from above.
	for _, ranks := range [][]int{{1, 3, 4}, {2, 3}, {3}} {
		if w, err := near(ranks...); !errors.Is(err, ErrColdStart) {
			t.Errorf("the guesses %v give %+v, %v", ranks, w, err)
		}
	}
}
