package metro_test

import (
	"context"
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"metrolab/metro"
)

// fromSteps returns the chain whose transition probabilities are those of the moves.
func fromSteps(ctx context.Context, moves []metro.Move) (*metro.Chain, error) {
	jumps := make([]metro.Jump, len(moves))
	for k, m := range moves {
		jumps[k] = metro.Jump{From: m.From, To: m.To, Rate: m.Prob}
	}
	return metro.FromRates(ctx, jumps)
}

// randomDirected returns an irreducible chain with some random one-way moves from each state.
func randomDirected(t testing.TB, rng *rand.Rand, n, degree int) *metro.Chain {
	var moves []metro.Move
	for x := range n {
		moves = append(moves, metro.Move{From: x, To: (x + 1) % n, Prob: (0.1 + 0.9*rng.Float64()) / float64(degree+1)})
		for range degree {
			moves = append(moves, metro.Move{From: x, To: rng.IntN(n), Prob: rng.Float64() / float64(degree+1)})
		}
	}
	c, err := fromSteps(t.Context(), moves)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// oneWayRing moves from x to x+1 with the probability given for x. So π is in proportion to its reciprocal.
func oneWayRing(t *testing.T, probs ...float64) *metro.Chain {
	var moves []metro.Move
	for x, p := range probs {
		moves = append(moves, metro.Move{From: x, To: (x + 1) % len(probs), Prob: p})
	}
	return succeed(fromSteps(t.Context(), moves))(t)
}

func TestDirectedLawIsStationary(t *testing.T) {
	rng := rand.New(rand.NewPCG(15, 1))
	for _, n := range []int{3, 5, 17, 40, 150, 400} {
		for _, degree := range []int{1, 3, 30} {
			c := randomDirected(t, rng, n, degree)
			var next mat.VecDense
			next.MulVec(transitionMatrix(c).T(), mat.NewVecDense(n, c.Pi()))
			if c.IsReversible() || !floats.EqualApprox(next.RawVector().Data, c.Pi(), 1e-15) || math.Abs(floats.Sum(c.Pi())-1) > 1e-14 {
				t.Errorf("%v: πM - π reaches %v", c, floats.Distance(next.RawVector().Data, c.Pi(), math.Inf(1)))
			}
		}
	}
}

// A climb that slips back to 0 has π(x) in proportion to the x-th power of up/(up + slip), but at the top.
func TestDirectedLawKeepsTinyProbabilities(t *testing.T) {
	const n, up, slip = 500, 1e-3, 0.5
	var moves []metro.Move
	for x := 1; x < n; x++ {
		moves = append(moves, metro.Move{From: x - 1, To: x, Prob: up}, metro.Move{From: x, To: 0, Prob: slip})
	}
	logPi := succeed(fromSteps(t.Context(), moves))(t).LogPi()
	for x, l := range logPi[:n-1] {
		if want := math.Log(slip/(up+slip)) + float64(x)*math.Log(up/(up+slip)); !(math.Abs(l-want) < 1e-11) {
			t.Fatalf("log π(%d) = %v, want %v", x, l, want)
		}
	}
}

func TestDetailedBalanceIsRecognised(t *testing.T) {
	grid := formulaGrid(t, 2, 14, "-100*math.Pow(16*(x-0.5)*(x-0.5)-1, 2)-900*y*x")
	var moves []metro.Move
	for x := range grid.Len() {
		for y, l := range grid.LogMoves(x) {
			moves = append(moves, metro.Move{From: x, To: y, Prob: math.Exp(l)})
		}
	}
	c := succeed(fromSteps(t.Context(), moves))(t)
	if got, want := succeed(metro.LogGap(t.Context(), c))(t), succeed(metro.LogGap(t.Context(), grid))(t); !(math.Abs(got-want) <= 1e-11) {
		t.Errorf("LogGap = %v, want %v", got, want)
	}
	moves[100].Prob *= 1 - 1e-9
	if succeed(fromSteps(t.Context(), moves))(t).IsReversible() {
		t.Error("an imbalance of 1e-9 was taken for rounding")
	}
}

func TestReversiblePart(t *testing.T) {
	c := randomDirected(t, rand.New(rand.NewPCG(15, 2)), 12, 2)
	part := succeed(metro.ReversiblePart(t.Context(), c))(t)
	for x := range c.Len() {
		for y := range c.Len() {
			if got, want := part.Q(x, y), (c.Q(x, y)+c.Q(y, x))/2; !(math.Abs(got-want) < 1e-15) {
				t.Errorf("Q(%d, %d) = %v, want %v", x, y, got, want)
			}
		}
	}
}

func TestVerbsThatNeedReversibilitySaySo(t *testing.T) {
	ctx, c := t.Context(), oneWayRing(t, 0.5, 0.25, 1)
	refused := func(_ any, err error) {
		t.Helper()
		wantErrorWith(t, err, "needs a reversible chain", "from state 0 to state 1 has no reverse", "ReversiblePart")
	}
	refused(metro.Gap(ctx, c))
	refused(metro.LogGap(ctx, c))
	refused(metro.Eigen(ctx, c, 1))
	refused(metro.MinEigenvalue(ctx, c))
	refused(metro.Bracket(ctx, c))
	refused(metro.Bottleneck(ctx, c))
	refused(metro.GroundStateBound(ctx, c))
	refused(metro.PathBound(ctx, c, metro.Paths{}))
	refused(metro.Rayleigh(ctx, c, []float64{1, 2, 3}))
	refused(metro.Metastable(ctx, c, 2))
	part := succeed(metro.ReversiblePart(ctx, c))(t)
	for _, from := range []float64{0, 0.5} {
		family := func(a float64) *metro.Chain {
			if a < from {
				return part
			}
			return c
		}
		refused(metro.Levels(ctx, []float64{0, 1}, 1, family))
		refused(metro.FollowFamily(ctx, 0, 1, 1, family))
	}
	_, err := metro.Gap(ctx, succeed(metro.FromRows(ctx, [][]float64{{0, 0.6, 0.4}, {0.4, 0, 0.6}, {0.6, 0.4, 0}}))(t))
	wantErrorWith(t, err, "is 1.5 times the flow back")
}

func TestAWalkStartsInTransientStatesToo(t *testing.T) {
	c := succeed(metro.FromRows(t.Context(), [][]float64{{0.999, 0.001}, {0, 1}}))(t)
	run := succeed(metro.WalkChain(t.Context(), c, metro.Walk{Steps: 10, Chains: 400, Seed: 1}))(t)
	if law := run.LawAt(0); math.Abs(law[0]-0.5) > 0.1 {
		t.Errorf("the first law is %v", law)
	}
}
