package bounds

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"metrolab/metro/internal/markov"
	"metrolab/metro/internal/markov/markovtest"
	"metrolab/metro/internal/paths"
	"metrolab/metro/internal/spectrum"
	"metrolab/metro/internal/wide"
)

func TestDirichletFormOfAnEigenfunctionIsItsEigenvalue(t *testing.T) {
	c := markovtest.Random(t, rand.New(rand.NewPCG(1, 1)), 12)
	values, phi := c.Eigen(t)
	for j, want := range values {
		markovtest.Near(t, "E(φ)", Dirichlet(c.Chain, markovtest.Wide(phi[j])).Float64(), want, 1e-13)
	}
}

func TestCutFlowsEqualTheSumsOverPairs(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for n := 2; n < 20; n++ {
		c := markovtest.Random(t, rng, n)
		var order []int32
		for _, i := range rng.Perm(n) {
			order = append(order, int32(i))
		}
		for k, got := range cutFlows(c.Chain, order) {
			var want float64
			for _, x := range order[:k+1] {
				for _, y := range order[k+1:] {
					want += c.Law[x] * c.M.At(int(x), int(y))
				}
			}
			markovtest.Near(t, "the flow over the true one", got.Float64()/want, 1, 1e-13)
		}
	}
}

func TestSweepCutFindsABarrierBelowTheFloatRange(t *testing.T) {
	c := markovtest.Line(t, 0, 0, 0, -3000, -1000, 0).Chain
	cut := SweepCut(c, markovtest.Must(spectrum.Lowest(t.Context(), c, 1))(t))
	markovtest.Near(t, "the mass", cut.Mass.Float64(), 0.25, 1e-14)
	markovtest.Near(t, "log conductance", cut.Conductance.Log(), -3000-math.Ln2, 1e-14)
	if !slices.Contains(cut.Nodes, 5) || cut.Nodes[0] < 3 {
		t.Errorf("the cut is %v", cut.Nodes)
	}
}

func TestBoundsEncloseTheGapOfADenseSolver(t *testing.T) {
	ctx, rng := t.Context(), rand.New(rand.NewPCG(1, 3))
	for range 20 {
		n := 3 + rng.IntN(12)
		c := markovtest.Random(t, rng, n)
		values, _ := c.Eigen(t)
		encloses := func(method string, lower, upper float64) {
			if gap := values[1]; !(lower > 0 && lower <= gap*(1+1e-10) && gap <= upper*(1+1e-10)) {
				t.Errorf("%s: the gap %v is not from %v to %v", method, gap, lower, upper)
			}
		}
		logLower, logUpper, err := GroundState(ctx, c.Chain)
		if err != nil {
			t.Fatal(err)
		}
		encloses("ground state", math.Exp(logLower), math.Exp(logUpper))
		cut := SweepCut(c.Chain, markovtest.Must(spectrum.Lowest(ctx, c.Chain, 1))(t))
		encloses("Cheeger", cut.Lower.Float64(), cut.Upper.Float64())
		encloses("paths to one node", pathBound(t, c.Chain, 1), math.Inf(1))
		encloses("paths to every node", pathBound(t, c.Chain, n), math.Inf(1))
	}
}

func TestOptimisedPathsOnALineGiveTheGap(t *testing.T) {
	c := markovtest.Line(t, 0, -1, -4, -2, 1)
	values, _ := c.Eigen(t)
	markovtest.Near(t, "the bound", pathBound(t, c.Chain, 5), values[1], 1e-11)
}

// pathBound returns the bound from the paths of fewest steps to the first nodes, with optimised lengths.
func pathBound(t *testing.T, c *markov.Chain, nodes int) float64 {
	var targets []int32
	for i := range int32(nodes) {
		targets = append(targets, i)
	}
	ones := slices.Repeat([]wide.Float{wide.From(1)}, len(c.Net.To))
	family := markovtest.Must(paths.Shortest(t.Context(), Demand(c, targets), ones))(t)
	congestion := markovtest.Must(paths.Congest(t.Context(), c.Net, family, c.Flows(), ones, 50, 1e-13))(t)
	return FromCongestion(c, congestion.W, nodes).Float64()
}
