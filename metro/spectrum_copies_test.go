package metro_test

import (
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro"
)

func flatHypercube(t *testing.T, dim int) *metro.Chain {
	return succeed(metro.Grid(t.Context(), 2, metro.Density(func([]float64) float64 { return 1 }).InDim(dim).On(0, 1)))(t)
}

// The eigenvalue k/d of the d-cube has multiplicity d choose k.
func TestMultiplicityCountsPastTheLastEigenvalue(t *testing.T) {
	c := flatHypercube(t, 10)
	few, all := succeed(metro.Eigen(t.Context(), c, 11))(t), succeed(metro.Eigen(t.Context(), c, 56))(t)
	if first, copies := few.Multiplicity(11); first != 11 || copies != 45 || !few.CountedAll(11) || !strings.Contains(few.String(), "multiplicity 45") {
		t.Error(few)
	}
	if _, copies := all.Multiplicity(56); copies != 120 {
		t.Errorf("the third eigenvalue has %d copies", copies)
	}
	if !floats.EqualApprox(few.Mode(11), all.Mode(11), 1e-9) {
		t.Error("φ11 depends on how many eigenfunctions were asked for")
	}
}

func TestMultiplicityThatIsTooDearToCountSaysSo(t *testing.T) {
	if testing.Short() {
		t.Skip("finds 90 eigenfunctions on 32,769 states")
	}
	const leaves = 1 << 15 // of a star, whose gap has a copy for each but one
	moves := make([]metro.Move, 0, 2*leaves)
	for leaf := 1; leaf <= leaves; leaf++ {
		moves = append(moves, metro.Move{To: leaf, Prob: 1.0 / leaves}, metro.Move{From: leaf, Prob: 1.0 / leaves})
	}
	s := succeed(metro.Eigen(t.Context(), succeed(metro.FromProposals(t.Context(), make([]float64, leaves+1), moves))(t), 1))(t)
	if s.CountedAll(1) || !s.CountedAll(0) || !strings.Contains(s.String(), "multiplicity at least") {
		t.Error(s)
	}
}
