package metro_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"metrolab/metro"
)

func transpositions(deck []int) (moves [][]int) {
	for i := range deck {
		for j := range i {
			next := slices.Clone(deck)
			next[i], next[j] = next[j], next[i]
			moves = append(moves, next)
		}
	}
	return moves
}

func TestSpacesFollowTheirDefinition(t *testing.T) {
	rng := rand.New(rand.NewPCG(15, 4))
	for trial := range 40 {
		// State x is x%3 zeros and then a multiple of x, so lengths, signs and sizes all vary.
		n, rule := 2+rng.IntN(20), metro.Rule{Barker: trial%2 == 1, Lazy: 0.2 * float64(trial%3)}
		label := func(x int) []int { return append(make([]int, x%3), -x<<40) }
		number := func(state []int) int { return -state[len(state)-1] >> 40 }
		weight, to, probs := make([]float64, n), make([][]int, n), make([][]float64, n)
		for x := range n {
			weight[x] = math.Exp(5 * rng.Float64())
			for _, y := range []int{(x + 1) % n, rng.IntN(n), rng.IntN(n)} {
				to[x], to[y] = append(to[x], y), append(to[y], x)
			}
		}
		for x := range n {
			for range to[x] {
				probs[x] = append(probs[x], 1/float64(len(to[x]))*max(0.1+0.9*rng.Float64(), float64(trial/20)))
			}
		}
		space := metro.Space{
			Start:     label(0),
			LogWeight: func(state []int) float64 { return math.Log(weight[number(state)]) },
			Moves: func(state []int) (moves [][]int) {
				for _, y := range to[number(state)] {
					moves = append(moves, label(y))
				}
				return moves
			},
		}
		if trial < 20 {
			space.Probs = func(state []int) []float64 { return probs[number(state)] }
		}
		c := succeed(metro.ChainOf(t.Context(), space, rule))(t)
		renumbered, q := make([]float64, n), mat.NewDense(n, n, nil)
		for x := range n {
			i := c.Index(label(x))
			if renumbered[i] = weight[x]; !slices.Equal(c.State(i), label(x)) {
				t.Fatalf("state %d is %v, want %v", i, c.State(i), label(x))
			}
			for k, y := range to[x] {
				j := c.Index(label(y))
				q.Set(i, j, q.At(i, j)+probs[x][k])
			}
		}
		want := underRule(renumbered, q, rule)
		wantMatrix(t, c, want)
		wantRelative(t, "the gap", succeed(metro.Gap(t.Context(), c))(t), gapOfMatrix(t, want), 1e-10)
	}
}

// Random transpositions of n cards have the gap 2/(n-1), with (n-1)² copies (Diaconis and Shahshahani).
func TestRandomTranspositions(t *testing.T) {
	c := succeed(metro.ChainOf(t.Context(), metro.Space{Start: []int{0, 1, 2, 3, 4}, Moves: transpositions}))(t)
	s := succeed(metro.Eigen(t.Context(), c, 1))(t)
	if _, copies := s.Multiplicity(1); c.Len() != 120 || copies != 16 || c.Index([]int{0, 1, 2, 3, 4}) != 0 || c.Index([]int{0, 1, 2, 3}) != -1 {
		t.Errorf("%v has %d copies of its gap", c, copies)
	}
	wantRelative(t, "the gap", s.Values[1], 0.5, 1e-12)

	fixedPoints := func(deck []int) (count float64) {
		for i, card := range deck {
			if i == card {
				count++
			}
		}
		return count
	}
	a := succeed(metro.AsymptoticVariance(t.Context(), c, fixedPoints))(t)
	wantRelative(t, "the variance of an eigenfunction", a.Continuous, 2/0.5, 1e-12)
	// The top card is replaced by a given other one with probability 1/10.
	wait := succeed(metro.HittingTime(t.Context(), c, metro.Where(func(deck []int) bool { return deck[0] == 4 })))(t)
	wantRelative(t, "the wait for the last card", wait.Values[0], 10, 1e-12)
}

// The walk is confined to two wells and the barrier between them, as in TestRulesKeepTinyRates.
func TestColdSpace(t *testing.T) {
	c := succeed(metro.ChainOf(t.Context(), metro.Space{
		Start:     []int{-1},
		Moves:     func(x []int) [][]int { return [][]int{{x[0] - 1}, {x[0] + 1}} },
		LogWeight: func(x []int) float64 { return []float64{-2000, 0, math.Inf(-1)}[max(x[0], -x[0])] },
	}))(t)
	if got := succeed(metro.LogGap(t.Context(), c))(t); c.Len() != 3 || c.Index([]int{2}) != -1 || !(math.Abs(got+2000+math.Ln2) < 1e-10) {
		t.Errorf("%v has the LogGap %v", c, got)
	}
}

func TestCallbacksCannotChangeASpace(t *testing.T) {
	logWeight := func(deck []int) float64 { return float64(deck[0] * deck[2]) }
	want := succeed(metro.ChainOf(t.Context(), metro.Space{Start: []int{0, 1, 2, 3}, Moves: transpositions, LogWeight: logWeight}))(t)
	start := []int{0, 1, 2, 3}
	kept := [][]int{start}
	spoil := func(more ...[]int) {
		for _, s := range append(kept, more...) {
			clear(s[:cap(s)])
		}
		kept = more
	}
	got := succeed(metro.ChainOf(t.Context(), metro.Space{
		Start: start,
		Moves: func(deck []int) [][]int {
			moves := transpositions(deck)
			spoil(deck)
			kept = append(kept, moves...)
			return moves
		},
		LogWeight: func(deck []int) float64 { defer spoil(deck); return logWeight(deck) },
		Probs:     func(deck []int) []float64 { spoil(deck); return slices.Repeat([]float64{1.0 / 6}, 6) },
	}))(t)
	spoil(got.State(5))
	succeed(metro.Observe(t.Context(), got, func(deck []int) float64 { spoil(deck); return 0 }))(t)
	wantMatrix(t, got, transitionMatrix(want))
	for i := range want.Len() {
		if !slices.Equal(got.State(i), want.State(i)) {
			t.Errorf("state %d is %v, want %v", i, got.State(i), want.State(i))
		}
	}
}

// The top card goes to a uniform place, so a lazy step from the start reaches each other place with probability 1/8.
func TestAcceptingEveryMove(t *testing.T) {
	space := metro.Space{Start: []int{0, 1, 2, 3}, Moves: func(deck []int) (moves [][]int) {
		for place := range deck {
			moves = append(moves, slices.Insert(slices.Clone(deck[1:]), place, deck[0]))
		}
		return moves
	}}
	if w := succeed(metro.ChainOf(t.Context(), space))(t).Warning(); !strings.Contains(w, "from state 0 [0 1 2 3] to") || !strings.Contains(w, "AcceptAll") {
		t.Errorf("the warning is %q", w)
	}
	space.AcceptAll = true
	c := succeed(metro.ChainOf(t.Context(), space, metro.Rule{Lazy: 0.5}))(t)
	last := c.Index([]int{1, 2, 3, 0})
	if c.IsReversible() || c.M(last, 0) != 0 {
		t.Errorf("the %v can go back", c)
	}
	wantRelative(t, "the probability of the move", c.M(0, last), 1.0/8, 1e-14)
	for _, p := range c.Pi() {
		wantRelative(t, "π", p, 1.0/24, 1e-14)
	}
}

func TestSpaceRefusals(t *testing.T) {
	start, line := []int{0}, func(x []int) [][]int { return [][]int{{x[0] - 1}, {x[0] + 1}} }
	probs := func(p ...float64) func([]int) []float64 { return func([]int) []float64 { return p } }
	for want, space := range map[string]metro.Space{
		"no Moves":    {Start: start},
		"Limit is -1": {Start: start, Moves: line, Limit: -1},
		"more than 10 states, and the search had reached [5]": {Start: start, Moves: line, Limit: 10},
		"NaN at the state [-1]":                               {Start: start, Moves: line, LogWeight: func(x []int) float64 { return math.Sqrt(float64(x[0])) }},
		"-Inf at the Start [0]":                               {Start: start, Moves: line, LogWeight: func([]int) float64 { return math.Inf(-1) }},
		"1 probabilities for 2 moves":                         {Start: start, Moves: line, Probs: probs(1)},
		"sums to 1.5":                                         {Start: start, Moves: line, Probs: probs(1, 0.5)},
		"move 1 the probability NaN":                          {Start: start, Moves: line, Probs: probs(1, math.NaN())},
		"with AcceptAll":                                      {Start: start, Moves: line, AcceptAll: true, LogWeight: func([]int) float64 { return 0 }},
		"all one slice":                                       {Start: start, Moves: func(x []int) [][]int { return [][]int{x, x} }},
	} {
		_, err := metro.ChainOf(t.Context(), space)
		wantErrorWith(t, err, want)
	}
	succeed(metro.ChainOf(t.Context(), metro.Space{Start: []int{0, 1, 2}, Moves: transpositions, Limit: 6}))(t)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := metro.ChainOf(metro.WithProgress(ctx, func(stage string, _ float64) {
		if strings.Contains(stage, "66 states so far") {
			cancel()
		}
	}), metro.Space{Start: start, Moves: line})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("an interrupted search gives %v", err)
	}
}

func TestStatesOfAnyChain(t *testing.T) {
	c := succeed(metro.FromTable(t.Context(), metro.Tabulated{Shape: []int{2, 3}, LogDensity: []float64{0, 0, math.Inf(-1), 0, 0, 0}}))(t)
	if !slices.Equal(c.State(5), []int{1, 2}) || c.Index([]int{1, 0}) != 3 || c.Index([]int{0, 3}) != -1 || c.Index([]int{1}) != -1 {
		t.Errorf("state 5 is %v, and [1 0] is state %d", c.State(5), c.Index([]int{1, 0}))
	}
	labelled := succeed(metro.Labelled(t.Context(), c, func(i int) []int { return []int{10 * i} }))(t)
	got := succeed(metro.Observe(t.Context(), labelled, func(s []int) float64 { return float64(s[0]) }))(t)
	if got[5] != 50 || !math.IsNaN(got[2]) || labelled.Index([]int{30}) != 3 || len(c.State(0)) != 2 {
		t.Errorf("the labels are %v", got)
	}
	_, err := metro.Labelled(t.Context(), c, func(i int) []int { return []int{i % 4} })
	wantErrorWith(t, err, "states 0 and 4 both have the label [0]")
}
