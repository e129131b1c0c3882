package metro

import (
	"context"
	"fmt"

	"metrolab/metro/internal/ieee"
	"metrolab/metro/internal/wide"
)

// A Reaction describes the transitions of a stationary chain between two regions: its paths from a last
// visit to one until the next visit to the other. A value beyond the range of a float64 is NaN or +Inf,
// and its logarithm is right.
type Reaction struct {
	// Chain is the chain that makes the transitions.
	Chain *Chain
	// From and To list the states of the regions, ascending.
	From, To []int
	// Capacity is the number of transitions in unit time, which is the same in both directions. For a
	// reversible chain it is the Dirichlet form of the committor.
	Capacity, LogCapacity float64
	// Rate is the capacity over the probability that the chain was last in From. So 1/Rate is the mean
	// time from an arrival in From to the next arrival in To.
	Rate, LogRate float64
	// ReverseRate is the rate from To back to From.
	ReverseRate, LogReverseRate float64
	// Duration is the mean time that a transition spends between the regions.
	Duration, LogDuration float64
	// Committor is the probability from each state of reaching To before From.
	Committor *Profile
	// Through is the net flux through each state, as a share of the capacity.
	Through *Profile

	title                                 string
	capacity, rate, reverseRate, duration wide.Float
	share                                 []float64 // of each arc
}

// Reactive returns the capacity between two regions, the rates of the transitions between them, and the
// flux that those carry. The capacity and the rates have relative errors below 1e-10 however small they
// are. It fails if the regions overlap, or if the chain cannot move between them.
func Reactive(ctx context.Context, c *Chain, from, to Region) (*Reaction, error) {
	if err := c.checkMade(); err != nil {
		return nil, err
	}
	sources, targets, err := c.disjoint(ctx, from, to)
	if err != nil {
		return nil, err
	}
	found, err := c.reaction(ctx, sources, targets)
	if err != nil {
		return nil, err
	}
	found.Capacity, found.Duration = c.perUnit(found.Capacity), c.inUnits(found.Duration)
	found.Rate, found.ReverseRate = c.perUnit(found.Rate), c.perUnit(found.ReverseRate)
	r := &Reaction{
		Chain: c, From: c.core.Members(sources), To: c.core.Members(targets),
		Capacity: inRange(found.Capacity), LogCapacity: found.Capacity.Log(),
		Rate: inRange(found.Rate), LogRate: found.Rate.Log(),
		ReverseRate: inRange(found.ReverseRate), LogReverseRate: found.ReverseRate.Log(),
		Duration: inRange(found.Duration), LogDuration: found.Duration.Log(),
		title:    fmt.Sprintf("Transitions from %v to %v", from, to),
		capacity: found.Capacity, rate: found.Rate, reverseRate: found.ReverseRate, duration: found.Duration, share: found.Share,
	}
	if r.Committor, err = c.profile("committor", found.Forward); err != nil {
		return nil, err
	}
	r.Through = c.plainProfile("share of the flux", r.through)
	return r, ctx.Err()
}

// through returns the share of the flux that enters a node or leaves it. The two differ only in the regions.
func (r *Reaction) through(node int) float64 {
	var in, out float64
	g := r.Chain.core.Net
	for _, share := range r.share[g.Start[node]:g.Start[node+1]] {
		in, out = in+max(-share, 0), out+max(share, 0)
	}
	return min(max(in, out), 1)
}

// Flux returns the net number of transitions in unit time that step from state x to state y. It is
// π(x)·M(x,y)·(q(y) - q(x)) for the committor q, or 0 if that is negative. Its error is below 1e-9 of
// the capacity, also in a well so deep that q is constant to rounding. It can underflow: see [Reaction.LogFlux].
//
// If the chain is not reversible, it is the excess of the transitions' steps from x to y over those from y to x.
// That is NaN where both are a million times the capacity and nearly equal, as in a deep well on the way.
func (r *Reaction) Flux(x, y int) float64 { return r.capacity.Scale(r.shareOf(x, y)).Float64() }

// LogFlux returns the logarithm of [Reaction.Flux].
func (r *Reaction) LogFlux(x, y int) float64 { return r.LogCapacity + ieee.Log(r.shareOf(x, y)) }

func (r *Reaction) shareOf(x, y int) float64 {
	c := r.Chain
	c.checkState(x)
	c.checkState(y)
	if i, j, g := c.core.Live.State(x), c.core.Live.State(y), c.core.Net; i >= 0 {
		for e := g.Start[i]; e < g.Start[i+1]; e++ {
			if g.To[e] == j {
				return max(r.share[e], 0)
			}
		}
	}
	return 0
}

// Summary gives the capacity, the rates and the duration. A notebook shows it for the reaction itself.
func (r *Reaction) Summary() Table {
	if r == nil || r.Chain == nil {
		return Table{Title: "empty reaction"}
	}
	return Table{Title: r.title, Header: []string{"", "value"}, Rows: [][]string{
		{"capacity", formatWide(r.capacity)},
		{"rate", formatWide(r.rate)},
		{"reverse rate", formatWide(r.reverseRate)},
		{"mean duration", formatWide(r.duration)},
	}}
}

// String is the text of [Reaction.Summary].
func (r *Reaction) String() string { return r.Summary().String() }
