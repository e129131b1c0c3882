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

	"metrolab/metro/internal/network"
	"metrolab/metro/internal/par"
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

// addPath adds the load of one path.
func addPath(load, length []wide.Float, arcs []int32, mass wide.Float) {
	var total wide.Float
	for _, e := range arcs {
		total.Accumulate(length[e])
	}
	total = total.Normal().Mul(mass)
	for _, e := range arcs {
		load[e].Accumulate(total)
	}
}

// sumLoads runs the jobs 0 to n-1 in parallel, and adds to load what they add to their own. Each
// lane gets its worker from start. The lanes are fixed, so that the rounding is too.
func sumLoads(ctx context.Context, load []wide.Float, n int, start func() func(job int, load []wide.Float) error) error {
	const most = 8 // each lane holds a load for every arc, so this bounds the memory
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
