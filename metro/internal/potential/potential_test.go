package potential

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"metrolab/metro/internal/markov/markovtest"
	"metrolab/metro/internal/wide"
)

// drift returns (M - I)v at a state.
func drift(c markovtest.Case, v []wide.Float, x int) float64 {
	sum := -v[x].Float64()
	for y := range v {
		sum += c.M.At(x, y) * v[y].Float64()
	}
	return sum
}

func TestHittingTimesAndCommittorsSolveTheirEquations(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for n := 4; n < 15; n++ {
		c := markovtest.Random(t, rng, n)
		times, unreachable, err := HittingTime(t.Context(), c.Chain, []int32{0, 1})
		if err != nil || unreachable != nil {
			t.Fatal(unreachable, err)
		}
		q := markovtest.Must(Committor(t.Context(), c.Chain, []int32{0}, []int32{1}))(t)
		if !times[0].IsZero() || !times[1].IsZero() || !q[0].IsZero() || q[1].Float64() != 1 {
			t.Errorf("on the boundary the times are %v, and the committor %v", times[:2], q[:2])
		}
		for x := 2; x < n; x++ {
			markovtest.Near(t, "the drift of the time", drift(c, times, x), -1, 1e-10)
			markovtest.Near(t, "the drift of the committor", drift(c, q, x), 0, 1e-14)
		}
	}
}

func TestNodesOfAnotherPieceAreUnreachable(t *testing.T) {
	c := markovtest.Symmetric(t, mat.NewDense(3, 3, []float64{0.75, 0.25, 0, 0.25, 0.75, 0, 0, 0, 1}))
	times, unreachable, err := HittingTime(t.Context(), c, []int32{0})
	if err != nil || !slices.Equal(unreachable, []int32{2}) {
		t.Fatal(unreachable, err)
	}
	markovtest.Near(t, "the time", times[1].Float64(), 4, 1e-14)
}

// Kemeny's constant is Σ 1/λ, and the variance in continuous time is 2 Σ π(gφ)²/λ.
func TestKemenyAndVariancesEqualTheirSpectralSums(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for n := 2; n < 15; n++ {
		c, g := markovtest.Random(t, rng, n), make([]float64, n)
		for x := range g {
			g[x] = rng.NormFloat64()
		}
		values, phi := c.Eigen(t)
		var kemeny, continuous, variance float64
		for j := 1; j < n; j++ {
			a := floats.Dot(floats.MulTo(make([]float64, n), c.Law, g), phi[j])
			kemeny, continuous, variance = kemeny+1/values[j], continuous+2*a*a/values[j], variance+a*a
		}
		markovtest.Near(t, "Kemeny's constant", markovtest.Must(Kemeny(t.Context(), c.Chain))(t).Float64(), kemeny, 1e-11)
		a := markovtest.Must(AsymptoticVariance(t.Context(), c.Chain, markovtest.Wide(g)))(t)
		markovtest.Near(t, "the continuous variance", a.Continuous.Float64(), continuous, 1e-11)
		markovtest.Near(t, "the discrete variance", a.Discrete.Float64(), continuous-variance, 1e-11)
	}
}

func TestAnObservableThatAlternatesHasNoDiscreteVariance(t *testing.T) {
	c := markovtest.Symmetric(t, mat.NewDense(2, 2, []float64{0, 1, 1, 0}))
	if a := markovtest.Must(AsymptoticVariance(t.Context(), c, markovtest.Wide([]float64{1, 4})))(t); !a.DiscreteKnown || !a.Discrete.IsZero() {
		t.Errorf("got %+v", a)
	}
}
