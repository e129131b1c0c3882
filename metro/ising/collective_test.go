package ising

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// checkEstimate wants a trusted estimate within 4 errors of a value, and an error of at most precision.
func checkEstimate(t *testing.T, r *Result, q Quantity, precision float64) {
	t.Helper()
	if e := q.Estimate; !(math.Abs(e.Mean-q.Exact) < 4*e.Error && e.Error < precision) || r.Warnings != nil {
		t.Errorf("%s is %v, want %v, in\n%v", q.Name, e, q.Exact, r)
	}
}

func TestAnOrderedLatticeTakesBothSigns(t *testing.T) {
	large := Square(32).At(1.8)
	twoPhases := func(H float64) float64 { return large.Spontaneous() * math.Tanh(1024*large.Spontaneous()*H/large.T) }
	for m, want := range map[Model]float64{
		Square(5).Field(0.01).At(1.2): 0.204226, large: 0, large.Field(1e-4): twoPhases(1e-4), large.Field(-3e-4): twoPhases(-3e-4),
	} {
		r := succeed(Ising(t.Context(), m, Plan{}))(t)
		checkEstimate(t, r, Quantity{"m", r.Magnetisation, want}, 0.01)
		if drawn := r.Run.Diagnostics(1); math.Abs(drawn.Mean-want) > 4*drawn.MCSE {
			t.Errorf("%v: the draws of m average %v, want %v", m, drawn.Mean, want)
		}
	}
}

func TestASignTooRareToDrawStillCounts(t *testing.T) {
	// The reversed lattice has odds of 1e-5, and adds a twentieth to the heat capacity.
	r := succeed(Ising(t.Context(), Square(5).Field(0.28).At(1.2), Plan{Sweeps: 100_000}))(t)
	for _, q := range r.Quantities() {
		checkEstimate(t, r, q, 1e-3)
	}
}

func TestStripesAndMetastablePhasesDoNotLast(t *testing.T) {
	for _, m := range []Model{Square(32).At(1.2), Square(32).Coupling(-1).At(1.2)} {
		r := succeed(Ising(t.Context(), m, Plan{Sweeps: 1000, Chains: 16, Start: Hot}))(t)
		checkEstimate(t, r, r.Quantities()[0], 1e-4)
	}
	quench := succeed(Ising(t.Context(), Square(32).Field(0.1).At(0), Plan{Sweeps: 1000, Chains: 16, Start: Hot}))(t)
	if quench.Magnetisation.Mean != 1 {
		t.Error(quench)
	}
	down := succeed(Ising(t.Context(), Square(32).Field(-0.05).At(1.5), Plan{Sweeps: 10}))(t).Spins[0]
	for _, single := range []bool{false, true} {
		r := succeed(Ising(t.Context(), Square(32).Field(0.05).At(1.5), Plan{Sweeps: 1000, From: down, SingleFlips: single}))(t)
		if (r.Magnetisation.Mean < 0) != single || strings.Contains(r.String(), "two signs") != single {
			t.Errorf("with SingleFlips %v:\n%v", single, r)
		}
	}
}

func TestAColdRingGetsItsDomains(t *testing.T) {
	for _, m := range []Model{Ring(500).At(0.3), Ring(501).Coupling(-1).At(0.3), Ring(500).Field(0.001).At(0.3)} {
		r := succeed(Ising(t.Context(), m, Plan{}))(t)
		checkEstimate(t, r, r.Quantities()[0], 1e-4)
		checkEstimate(t, r, Quantity{"m", r.Magnetisation, r.Exact.Magnetisation}, 0.01)
	}
}

func TestTheColdStartOfAnOddAntiferromagnetIsAGroundState(t *testing.T) {
	for _, m := range []Model{Square(5).Field(1), Square(7).Field(-3), Square(131).Field(0.5), Ring(9).Field(-1)} {
		// Each row and column is an odd ring at its best: one like pair, which points along the field.
		side := float64(m.Side)
		want := -float64(m.Dim)*(side-2)/side - math.Abs(m.H)/side
		r := succeed(Ising(t.Context(), m.Coupling(-1).At(0), Plan{Sweeps: 10, Burn: NoBurn}))(t)
		checkClose(t, m, "energy", r.Energy.Mean, want, 1e-12)
	}
}

func TestTooFewExcitationsAreReported(t *testing.T) {
	for _, m := range []Model{Square(8).At(0.6), Square(7).Coupling(-1).Field(0.01).At(0.3)} {
		if r := succeed(Ising(t.Context(), m, Plan{}))(t); !strings.Contains(r.String(), "excited only") {
			t.Error(r)
		}
	}
}

func TestTrustedEstimatesScatterAsTheirErrorsSay(t *testing.T) {
	var scores []float64
	for _, lattice := range []Model{Square(3), Square(4), Ring(9)} {
		for _, J := range []float64{1, -1} {
			for _, H := range []float64{0, 0.02, -0.3, 1.9} {
				p := Plan{Sweeps: 2500, Seed: uint64(len(scores))}
				for _, r := range succeed(IsingScan(t.Context(), lattice.Coupling(J).Field(H), []float64{0.45, 0.9, 1.2, 2}, p))(t).Results {
					for _, q := range r.Quantities() {
						if r.Warnings == nil {
							scores = append(scores, (q.Estimate.Mean-q.Exact)/q.Estimate.Error)
						} else if strings.Contains(r.Warnings[0], "exact value") {
							t.Error(r)
						}
					}
				}
			}
		}
	}
	if mean, sd := stat.MeanStdDev(scores, nil); len(scores) < 150 || !(math.Abs(mean) < 0.3 && math.Abs(sd-1) < 0.2) {
		t.Errorf("%d estimates miss by %v ± %v standard errors", len(scores), mean, sd)
	}
}

func TestGoingOnTakesNewRandomNumbers(t *testing.T) {
	// With the same numbers, each leg would forget its start and end as the one before did.
	m, p := Square(8).At(5), Plan{Sweeps: 200, Chains: 1}
	var seen []*Spins
	for range 5 {
		last := succeed(Ising(t.Context(), m, p))(t).Spins[0]
		again := succeed(Ising(t.Context(), m, p))(t).Spins[0]
		if slices.ContainsFunc(seen, func(s *Spins) bool { return mat.Equal(s, last) }) || !mat.Equal(last, again) {
			t.Fatalf("leg %d repeats an earlier one, or cannot be repeated", len(seen))
		}
		seen, p.From = append(seen, last), last
	}
	// A frozen lattice shows whether a chain has the numbers of the first leg.
	frozen := succeed(Ising(t.Context(), m.At(0), Plan{Sweeps: 10, Chains: 1}))(t).Spins[0]
	first := succeed(Ising(t.Context(), m, Plan{Sweeps: 9, Chains: 1}))(t)
	next := succeed(Ising(t.Context(), m, Plan{Sweeps: 9, Chains: 1, From: frozen}))(t)
	if slices.Equal(first.Run.Draws(0, 0), next.Run.Draws(0, 0)) {
		t.Error("a run that goes on has the random numbers of the first")
	}
}

func TestReversalsInZeroFieldChangeOnlyTheSigns(t *testing.T) {
	with := succeed(Ising(t.Context(), Square(9).At(2), Plan{Sweeps: 100}))(t)
	without := succeed(Ising(t.Context(), Square(9).At(2), Plan{Sweeps: 100, SingleFlips: true}))(t)
	for k, s := range with.Spins {
		if !slices.Equal(with.Run.Draws(k, 0), without.Run.Draws(k, 0)) || !mat.Equal(s, without.Spins[k]) || with.Run.Draws(k, 1)[99] != s.Magnetisation() {
			t.Errorf("chain %d has other energies or last spins", k)
		}
	}
}

func TestTheFewLevelsOfTheEnergyAreNoHeavyTail(t *testing.T) {
	r := succeed(Ising(t.Context(), Ring(50).At(1), Plan{}))(t)
	if checkEstimate(t, r, Quantity{"C", r.HeatCapacity, r.Exact.HeatCapacity}, 0.01); strings.Contains(r.String(), "heavy") {
		t.Error(r)
	}
}
