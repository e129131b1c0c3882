package spectrum

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro/internal/markov/markovtest"
)

func TestEigenpairsEqualThoseOfADenseSolver(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 10 {
		n := 4 + rng.IntN(12)
		c := markovtest.Random(t, rng, n)
		values, phi := c.Eigen(t)
		markovtest.Near(t, "the gap", markovtest.Must(AccurateGap(t.Context(), c.Chain))(t).Float64(), values[1], 1e-13)
		markovtest.Near(t, "β", markovtest.Must(LeastOfM(t.Context(), c.Chain))(t), 1-values[n-1], 1e-13)
		s := markovtest.Must(Lowest(t.Context(), c.Chain, 3))(t)
		if s.Incomplete() != nil {
			t.Errorf("the modes %v are incomplete", s.Incomplete())
		}
		for j, v := range s.Values {
			markovtest.Near(t, "an eigenvalue", v.Float64(), values[j], 1e-13)
			markovtest.Near(t, "the norm", s.MaxNorm(j).Float64(), floats.Norm(phi[j], math.Inf(1)), 1e-7)
			for i, want := range phi[j] {
				got, _ := s.Phi(j, i)
				markovtest.Near(t, "|φ|", got.Abs().Float64(), math.Abs(want), 1e-7)
			}
		}
	}
}

// Between two equal wells with a barrier b, the odd mode has the eigenvalue e^-b/2.
func TestAGapBehindABarrierIsRightOrRefused(t *testing.T) {
	gap := markovtest.Must(Gap(t.Context(), markovtest.Line(t, 0, -5000, 0).Chain))(t)
	markovtest.Near(t, "log gap", gap.Log(), -5000-math.Ln2, 1e-14)
	if _, err := Gap(t.Context(), markovtest.Line(t, 0, -1e300, 0).Chain); err == nil || !strings.Contains(err.Error(), "out of reach") {
		t.Errorf("behind a wall that was lowered, got the error %v", err)
	}
}

func TestALargeConstantCountsInTheError(t *testing.T) {
	c := markovtest.Line(t, 1e9, 1e9-1, 1e9-2).Chain
	if _, err := AccurateGap(t.Context(), c); err == nil || !strings.Contains(err.Error(), "constant") {
		t.Errorf("got the error %v", err)
	}
	if s := markovtest.Must(Lowest(t.Context(), c, 1))(t); s.Errors[1] < math.Nextafter(1e9, 2e9)-1e9 {
		t.Errorf("the error %v is less than the spacing of the log densities", s.Errors[1])
	}
}
