// Package paths finds the congestion of families of paths on a network.
//
// A family has a path γ(x,y) from each state x to each target y. Given a length for each arc, the
// load on the arc e is
//
//	T(e) = Σ |γ(x,y)|·source(x)·sink(y)   over the pairs whose path uses e.
//
// Loads are sums of positive terms in [wide.Float], so none loses digits or underflows.
package paths

import (
	"context"
	"fmt"
	"slices"

	"metrolab/metro/internal/network"
	"metrolab/metro/internal/par"
	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/wide"
)

// A Demand says what is to be carried: Source[x]·Sink[y] from each state x to each target y.
type Demand struct {
	Net          *network.Network
	Source, Sink []wide.Float // by state; Sink is 0 except at the targets
	Targets      []int32      // ascending
}

// Pairs returns the number of paths.
func (d Demand) Pairs() float64 { return float64(d.Net.Len()) * float64(len(d.Targets)) }

// A Family is a choice of paths.
type Family interface {
	// Load adds to load the load on each arc, which then needs normalising.
	Load(ctx context.Context, load, length []wide.Float) error
	// Path returns the states from x to the target y, both included.
	Path(x, y int32) []int32
}

// Blocked is the error of a path that needs a step between two cells of which one is removed.
type Blocked struct{ From, To int }

// Error describes the failure.
func (b Blocked) Error() string {
	return fmt.Sprintf("a path between cells %d and %d meets a density of zero", b.From, b.To)
}

// Arc returns the arc from i to j, or -1.
func Arc(g *network.Network, i, j int32) int32 {
	if k := slices.Index(g.Neighbours(i), j); k >= 0 {
		return g.Start[i] + int32(k)
	}
	return -1
}

// Reverses returns for each arc the one that runs against it.
func Reverses(g *network.Network) []int32 {
	reverse := make([]int32, len(g.To))
	par.Blocks(g.Len(), func(lo, hi int) {
		for i := int32(lo); i < int32(hi); i++ {
			for e := g.Start[i]; e < g.Start[i+1]; e++ {
				reverse[e] = Arc(g, g.To[e], i)
			}
		}
	})
	return reverse
}

// carry adds the load of one path.
func carry(load, length []wide.Float, arcs []int32, mass wide.Float) {
	var total wide.Float
	for _, e := range arcs {
		total.Accumulate(length[e])
	}
	total = total.Normal().Mul(mass)
	for _, e := range arcs {
		load[e].Accumulate(total)
	}
}

// share runs the jobs 0 to n-1 in parallel, and adds to load what they add to their own. Each
// lane gets its worker from start. The lanes are fixed, so that the rounding is too.
func share(ctx context.Context, load []wide.Float, n int, start func() func(job int, load []wide.Float) error) error {
	const most = 8
	lanes := min(most, n)
	parts, errs := make([][]wide.Float, lanes), make([]error, lanes)
	par.For(lanes, func(lane int) {
		parts[lane] = make([]wide.Float, len(load))
		work := start()
		for job := lane; job < n && errs[lane] == nil; job += lanes {
			if errs[lane] = ctx.Err(); errs[lane] == nil {
				errs[lane] = work(job, parts[lane])
			}
		}
	})
	for lane, part := range parts {
		if errs[lane] != nil {
			return errs[lane]
		}
		for e, v := range part {
			load[e].Accumulate(v)
		}
	}
	return nil
}

// A Congestion is the outcome of one choice of lengths.
type Congestion struct {
	// Length and Load have an element for each arc. Load is T(e) + T(reverse e), over Q(e)·len(e).
	Length, Load []wide.Float
	// W is the greatest Load, which the arc Worst has. Oriented is the greatest for T(e) alone.
	W, Oriented wide.Float
	Worst       int32
	// Rounds counts the improvements that were made to the lengths.
	Rounds int
}

// Congest returns the congestion for the given flows Q and symmetric lengths, after at most the
// given number of rounds of Kahale's iteration, len ← (T(e) + T(reverse e))/Q(e). It overwrites length.
//
// That is the power method for a symmetric matrix without negative entries, so W never rises, and
// no lengths can bring it below the Rayleigh quotient. It stops early once W is within a fraction
// tolerance of that, or within five times as much after a round that gained a fifth as much.
func Congest(ctx context.Context, g *network.Network, f Family, flow, length []wide.Float, rounds int, tolerance float64) (*Congestion, error) {
	reverse := Reverses(g)
	c := &Congestion{Length: length, Load: make([]wide.Float, len(length))}
	for ; ; c.Rounds++ {
		if err := progress.Report(ctx, "loading the paths", float64(c.Rounds)/float64(rounds+1)); err != nil {
			return nil, err
		}
		clear(c.Load)
		if err := f.Load(ctx, c.Load, length); err != nil {
			return nil, err
		}
		before := c.W
		floor := c.measure(flow, reverse)
		stalled := c.Rounds > 0 && before.Less(c.W.Scale(1+tolerance/5)) && c.W.Less(floor.Scale(1+5*tolerance))
		if stalled || c.Rounds == rounds || c.W.Less(floor.Scale(1+tolerance)) {
			return c, nil
		}
		par.Blocks(len(length), func(lo, hi int) {
			for e := lo; e < hi; e++ {
				length[e] = length[e].Mul(c.Load[e]).Div(c.W)
			}
		})
	}
}

// measure turns the loads T into ratios, finds the greatest, and returns the Rayleigh quotient.
func (c *Congestion) measure(flow []wide.Float, reverse []int32) wide.Float {
	c.W, c.Oriented = wide.Float{}, wide.Float{}
	var above, below wide.Float
	for e, back := range reverse {
		if int(back) < e {
			continue
		}
		there, here := c.Load[e].Normal(), c.Load[back].Normal()
		both := there.Add(here)
		if both.IsZero() {
			continue
		}
		capacity := flow[e].Mul(c.Length[e])
		ratio := both.Div(capacity)
		c.Load[e], c.Load[back] = ratio, ratio
		c.W = wide.Max(c.W, ratio)
		if c.Oriented.Less(ratio) {
			c.Oriented = wide.Max(c.Oriented, wide.Max(there, here).Div(capacity))
		}
		above.Accumulate(both.Mul(c.Length[e]))
		below.Accumulate(capacity.Mul(c.Length[e]))
	}
	// Symmetry makes ties, which rounding must not decide: processors round differently.
	nearly := c.W.Scale(1 - 1e-13)
	c.Worst = int32(max(0, slices.IndexFunc(c.Load, func(load wide.Float) bool { return nearly.Less(load.Normal()) })))
	return above.Normal().Div(below.Normal())
}
