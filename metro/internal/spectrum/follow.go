package spectrum

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"metrolab/metro/internal/markov"
)

const (
	// A step stands if every overlap is at least this, which is an angle of 18°.
	sureOverlap = 0.9
	// With this overlap, no other eigenspace has as much of an eigenvector, whatever the rounding.
	majority = 0.51
	// A step that cannot be halved needs only a majority. But where a mask loses a cell, say, an eigenvector
	// may be shared between close levels, and any of them continues the branch. So a match within a few
	// ranks may have less.
	leastOverlap, closeRanks = 0.25, 2
	// Where a step cannot be halved, the frame is doubled up to this often in search of a branch.
	maxWidenings = 4
	// Going into and out of the narrowest avoided crossing takes up to two chains for each halving, as does
	// a jump. These allow dozens between two values, and end the halving of a family that is rough everywhere.
	chainsPerMove, chainsPerBranch = 2000, 500
)

// A resolution says how closely a follower looks.
type resolution struct {
	// Levels that miss each other by less than this relative distance may be taken to cross.
	narrowest float64
	// A step is halved at most this often.
	halvings int
}

// fine resolves its distance even between levels that move by a factor e^1000 in a step.
var fine = resolution{1e-6, 30}

// A Family gives the chain at a value of the parameter, or nil if there is none.
type Family func(value float64) *markov.Chain

// A Jump is a step that was too short to halve, across which an eigenfunction still changed much.
type Jump struct {
	From, To float64
	Branch   int
	Overlap  float64
}

// A Follower follows branches along a family. It holds at most four frames, however far it goes,
// and calls the family only from the goroutine that calls it.
type Follower struct {
	// Branches are those at the latest value that was reached.
	*Branches
	// Between counts the chains that were asked for between the values.
	Between int
	// Jumps counts the jumps, and WorstJump is the one with the least overlap.
	Jumps     int
	WorstJump Jump

	family Family
	value  float64
	resolution
	stepped func() // is called after each step, unless it is nil
	// The frames of the value that is being approached and of the latest solve. A family that is
	// constant in pieces, as one of masks or of sizes is, returns the same chains many times.
	goal, latest *Frame
}

// Follow starts the branches of ranks 1 to k at a value.
func Follow(ctx context.Context, family Family, value float64, k int) (*Follower, error) {
	c := family(value)
	if err := checkMember(c, k); err != nil {
		return nil, failedAt(ctx, value, err)
	}
	b, err := Start(ctx, c, k)
	if err != nil {
		return nil, failedAt(ctx, value, err)
	}
	return &Follower{Branches: b, family: family, value: value, resolution: fine}, nil
}

// MoveTo follows the branches to another value. It halves each step until the overlaps leave no
// doubt, and every crossing has been told from an avoided one. After an error the branches are
// those of some value on the way, and can be moved again.
func (f *Follower) MoveTo(ctx context.Context, goal float64) error {
	start, before := f.value, f.Between
	shortest := math.Abs(math.Ldexp(goal, -f.halvings) - math.Ldexp(start, -f.halvings))
	defer func() { f.goal, f.latest = nil, nil }()
	// pending holds the values to reach, the nearest last.
	for pending := []float64{goal}; len(pending) > 0 && f.value != goal; {
		value := pending[len(pending)-1]
		c := f.family(value)
		if value != goal {
			f.Between++
		}
		if f.Between-before > chainsPerMove+chainsPerBranch*f.k {
			return fmt.Errorf("metro: %d chains between the values %v and %v were too few to follow the eigenfunctions: "+
				"give closer values, and check that the chain depends on nothing but the value", f.Between-before, start, goal)
		}
		middle := f.value/2 + value/2
		last := math.Abs(value-f.value) <= shortest || middle == f.value || middle == value
		if c == nil && value != goal {
			// The family has nothing here, so the step that was being halved must do as it is.
			pending = pending[:len(pending)-1]
			value, last = pending[len(pending)-1], true
			c = f.family(value)
		}
		m, err := f.try(ctx, c, value == goal, last)
		if err != nil {
			return failedAt(ctx, value, err)
		}
		// A crossing is always looked at from a value between: two eigenfunctions that turn by a right
		// angle look from the ends just like two that cross.
		unchecked := m.Crossed && f.value == start && value == goal
		if !last && (m.Overlap < sureOverlap || m.Avoidance > f.narrowest || unchecked) {
			pending = append(pending, middle)
			continue
		}
		if err := f.accept(m, value); err != nil {
			return err
		}
		pending = pending[:len(pending)-1]
	}
	return ctx.Err()
}

// try matches the branches to a chain, solving for more eigenvalues if one seems to have risen
// out of the frame. If this is the last try, no shorter step will follow.
func (f *Follower) try(ctx context.Context, c *markov.Chain, isGoal, last bool) (*Match, error) {
	if err := checkMember(c, f.k); err != nil {
		return nil, err
	}
	for rank, widenings := f.Reach(), 0; ; widenings++ {
		frame, err := f.solve(ctx, c, rank)
		if err != nil {
			return nil, err
		}
		if isGoal {
			f.goal = frame
		}
		m, err := f.Match(ctx, frame)
		if err == nil && last && m.Overlap < majority {
			// Branches that have met may part in other directions than they came from. They are equal
			// where they do, so any choice is continuous.
			m, err = f.tied().Match(ctx, frame)
		}
		if err != nil {
			return nil, err
		}
		var more bool
		rank, more = frame.Wider()
		// A long step loses an eigenvector whether it has risen or only changed, so it earns one wider frame.
		escaped := m.Outside > sureOverlap && widenings == 0 && frame.asked <= f.Reach() ||
			last && m.Overlap < m.Outside && widenings < maxWidenings
		if !more || m.Branches != nil && !escaped {
			return m, nil
		}
	}
}

func (f *Follower) solve(ctx context.Context, c *markov.Chain, rank int) (_ *Frame, err error) {
	for _, frame := range []*Frame{f.Frame, f.goal, f.latest} {
		if frame.answers(c, rank) {
			return frame, ctx.Err()
		}
	}
	f.latest = nil // which frees it for the solver
	f.latest, err = NewFrame(ctx, c, rank)
	return f.latest, err
}

// accept moves to a match, unless it has lost a branch.
func (f *Follower) accept(m *Match, value float64) error {
	for j, overlap := range m.Overlaps {
		lo, hi := f.eigenspace(j)
		if near := lo-closeRanks <= m.Rank(j) && m.Rank(j) < hi+closeRanks; overlap >= majority || near && overlap >= leastOverlap {
			continue
		}
		return fmt.Errorf("metro: branch %d is lost between the values %v and %v, where the chain jumps: its eigenfunction has an overlap "+
			"of only %.2f with its match. Follow each side on its own, or make the chain change gradually", j+1, f.value, value, overlap)
	}
	if m.Overlap < sureOverlap {
		if f.Jumps++; f.Jumps == 1 || m.Overlap < f.WorstJump.Overlap {
			f.WorstJump = Jump{f.value, value, slices.Index(m.Overlaps, m.Overlap), m.Overlap}
		}
	}
	f.Branches, f.value = m.Branches, value
	if f.stepped != nil {
		f.stepped()
	}
	return nil
}

func checkMember(c *markov.Chain, k int) error {
	if c == nil {
		return ErrNoChain
	}
	if n := c.Net.Len(); k >= n {
		return fmt.Errorf("metro: cannot follow %d eigenvalues above the first: a chain of %d states has %d", k, n, n-1)
	}
	return nil
}

// ErrNoChain is wrapped by the error of a family that has no chain at a value that is needed.
var ErrNoChain = errors.New("metro: the function returned a nil or empty chain: make one with Grid, FromTable, FromProposals or FromMatrix")

func failedAt(ctx context.Context, value float64, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return fmt.Errorf("%w (at the value %v)", err, value)
}
