package metro

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"metrolab/metro/internal/markov"
	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/spectrum"
	"metrolab/metro/internal/wide"
)

// Branches holds eigenvalues of I - M that were followed along a family of chains.
type Branches struct {
	// Values holds the values of the parameter, in the order in which they were given.
	Values []float64

	levels  [][]wide.Float // by branch, and then by value
	ranks   [][]int
	between int    // how many chains were asked for between the values
	chain   string // the first warning of a chain, with its value
	jump    string // describes the jumps, if there were any
}

// Levels follows the k lowest eigenvalues above λ0 = 0 along a family of chains, through the values
// of its parameter in the order given. Branch j starts as λj at the first value, and keeps its
// eigenfunction where it crosses others, also if it rises above λk. Copies of a repeated eigenvalue
// are numbered in the order in which they lie when they part.
//
// Eigenvalues are matched by the overlaps of √π·φ. Where those leave doubt, and at each crossing,
// family is also called between the values. So a branch turns with an avoided crossing however far
// apart the values are, unless the levels miss each other by less than a relative 1e-6 or so. It may
// return nil between the values, and is called only from the calling goroutine.
//
// The chains must have the same states, of which any may be removed, or be grids of one dimension.
// Levels fails as [Eigen] does, and where the chain jumps so far that a branch has no match: one with an
// overlap above 1/2, or above 1/4 among its neighbours. [Branches.Warning] tells of lesser jumps.
func Levels(ctx context.Context, values []float64, k int, family func(a float64) *Chain) (*Branches, error) {
	if err := checkFamily(values, k, family); err != nil {
		return nil, err
	}
	m := &members{family: family}
	f, err := spectrum.Follow(following(ctx, 0), m.at, values[0], k)
	if err != nil {
		return nil, m.explain(err)
	}
	b := newBranches(k)
	err = moveThrough(ctx, f, values, func(a float64) { b.record(a, f.Branches, f.Frame.Chain.Warnings()) })
	if err != nil {
		return nil, m.explain(err)
	}
	return b.finish(f), nil
}

// members gives the engine the chains of a family, and nil for one that is empty or not reversible.
type members struct {
	family  func(float64) *Chain
	refusal error // of the latest chain, if it was not reversible
}

func (m *members) at(a float64) *markov.Chain {
	c := m.family(a)
	if m.refusal = nil; c != nil && !c.IsReversible() {
		m.refusal = fmt.Errorf("%w (at the value %v)", c.checkReversible(), a)
	}
	return member(c)
}

// explain gives the true reason if the engine has failed for want of a chain.
func (m *members) explain(err error) error {
	if m.refusal != nil && errors.Is(err, spectrum.ErrNoChain) {
		return m.refusal
	}
	return err
}

func member(c *Chain) *markov.Chain {
	if c.check() != nil {
		return nil
	}
	return &c.core
}

const followingStage = "following eigenvalues"

// following returns a context in which the solver reports one fraction, since its own stages would
// send the bar back to 0 at every chain. It notices an interrupt by itself.
func following(ctx context.Context, fraction float64) context.Context {
	return progress.With(ctx, func(string, float64) { _ = progress.Report(ctx, followingStage, fraction) })
}

// moveThrough takes a follower to each of the values, and calls reached there.
func moveThrough(ctx context.Context, f *spectrum.Follower, values []float64, reached func(a float64)) error {
	for i, a := range values {
		if err := f.MoveTo(following(ctx, float64(i)/float64(len(values))), a); err != nil {
			return err
		}
		reached(a)
		if err := progress.Report(ctx, followingStage, float64(i+1)/float64(len(values))); err != nil {
			return err
		}
	}
	return nil
}

func checkFamily(values []float64, k int, family func(float64) *Chain) error {
	switch bad := slices.IndexFunc(values, func(a float64) bool { return math.IsNaN(a) || math.IsInf(a, 0) }); {
	case family == nil:
		return errors.New("metro: Levels has a nil function: give a func(a float64) *metro.Chain")
	case len(values) == 0:
		return errors.New("metro: Levels has no values of the parameter: give at least one")
	case bad >= 0:
		return fmt.Errorf("metro: Levels has values[%d] = %v: every value must be finite", bad, values[bad])
	case k < 1:
		return tooFewBranches(k)
	}
	return nil
}

func tooFewBranches(k int) error {
	return fmt.Errorf("metro: cannot follow %d eigenvalues: give a k of 1 or more", k)
}

func newBranches(k int) *Branches {
	return &Branches{levels: make([][]wide.Float, k), ranks: make([][]int, k)}
}

// record appends the branches at a value, whose chain has the given warnings.
func (b *Branches) record(a float64, at *spectrum.Branches, warnings []string) {
	b.Values = append(b.Values, a)
	for j := range b.levels {
		b.levels[j], b.ranks[j] = append(b.levels[j], at.Rate(j)), append(b.ranks[j], at.Rank(j))
	}
	if b.chain == "" && len(warnings) > 0 {
		b.chain = fmt.Sprintf("at the value %.6g, %s", a, strings.Join(warnings, "; "))
	}
}

// finish notes what a follower met between the values.
func (b *Branches) finish(f *spectrum.Follower) *Branches {
	b.between = f.Between
	if j := f.WorstJump; f.Jumps > 0 {
		b.jump = fmt.Sprintf("the eigenfunctions jump in %d of the steps, most in branch %d near the value %.6g, where the overlap is %.2f",
			f.Jumps, j.Branch+1, j.From/2+j.To/2, j.Overlap)
	}
	return b
}

// Len returns the number of branches, k.
func (b *Branches) Len() int { return len(b.levels) }

// Branch returns the eigenvalue of branch j at each value, for j from 1 to k. One that is too small
// for a float64 is NaN here, and right in [Branches.LogBranch].
func (b *Branches) Branch(j int) []float64 { return b.along(j, inRange) }

// LogBranch returns the natural logarithms of the eigenvalues of branch j.
func (b *Branches) LogBranch(j int) []float64 { return b.along(j, wide.Float.Log) }

// Ranks returns the index of branch j in the [Spectrum] of the chain at each value.
func (b *Branches) Ranks(j int) []int {
	b.checkBranch(j)
	return slices.Clone(b.ranks[j-1])
}

func (b *Branches) along(j int, convert func(wide.Float) float64) []float64 {
	b.checkBranch(j)
	branch := make([]float64, len(b.levels[j-1]))
	for i, level := range b.levels[j-1] {
		branch[i] = convert(level)
	}
	return branch
}

func (b *Branches) checkBranch(j int) {
	if j < 1 || j > b.Len() {
		panic(fmt.Sprintf("metro: branch %d of levels whose branches are 1 to %d", j, b.Len()))
	}
}

// Warning gives the first warning of a chain at one of the values, and says where the family jumps
// so that an eigenfunction has an overlap below 0.9 with its match. It is empty if there is nothing to say.
func (b *Branches) Warning() string {
	if b.chain != "" && b.jump != "" {
		return b.chain + "; " + b.jump
	}
	return b.chain + b.jump
}

// String gives the two ends of each branch.
func (b *Branches) String() string {
	if b == nil || b.Len() == 0 {
		return "empty levels"
	}
	const most = 16
	lines := []string{b.title()}
	for j, levels := range b.levels[:min(b.Len(), most)] {
		last := len(levels) - 1
		lines = append(lines, fmt.Sprintf("  branch %-2d from λ%-2d = %s to λ%-2d = %s",
			j+1, b.ranks[j][0], formatWide(levels[0]), b.ranks[j][last], formatWide(levels[last])))
	}
	if b.Len() > most {
		lines = append(lines, fmt.Sprintf("  and %d more", b.Len()-most))
	}
	if warning := b.Warning(); warning != "" {
		lines = append(lines, warning)
	}
	return strings.Join(lines, "\n")
}

func (b *Branches) title() string {
	if len(b.Values) == 1 {
		return fmt.Sprintf("eigenvalues at the value %.7g", b.Values[0])
	}
	return fmt.Sprintf("eigenvalues followed through %d values from %.7g to %.7g", len(b.Values), b.Values[0], b.Values[len(b.Values)-1])
}

// Summary has a row for each value and a column for each branch.
func (b *Branches) Summary() Table {
	if b == nil || b.Len() == 0 {
		return Table{Title: b.String()}
	}
	t := Table{Title: "The " + b.title(), Header: []string{"value"}}
	var lastRanks []string
	for j, ranks := range b.ranks {
		t.Header, lastRanks = append(t.Header, fmt.Sprintf("branch %d", j+1)), append(lastRanks, strconv.Itoa(ranks[len(ranks)-1]))
	}
	for i, a := range b.Values {
		row := []string{fmt.Sprintf("%.7g", a)}
		for _, levels := range b.levels {
			row = append(row, formatLog(levels[i].Log()))
		}
		t.Rows = append(t.Rows, row)
	}
	if warning := b.Warning(); warning != "" {
		t.Notes = append(t.Notes, "Warning: "+warning+".")
	}
	t.Notes = append(t.Notes, "Ranks at the last value: "+strings.Join(lastRanks, ", ")+".",
		fmt.Sprintf("Chains built between the values: %d.", b.between))
	return t
}
