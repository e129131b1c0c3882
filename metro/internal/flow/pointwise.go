package flow

import (
	"context"
	"math"
	"slices"

	"metrolab/metro/internal/network"
	"metrolab/metro/internal/wide"
)

// Tolerance is the greatest relative error of a probability that counts as known.
const Tolerance = 1e-7

// The work of [Pointwise] is counted in multiplications along arcs, which take a few nanoseconds.
// The limits on it are empirical.
const (
	// slightWork is too little to be worth saving.
	slightWork = 3e7
	// mostWork is what is spent on small probabilities, beyond the work of the law as a whole.
	mostWork = 2e9
	// tailWork is what is spent on the logarithms of probabilities that no float64 can hold.
	tailWork = 1e8
	// windowSteps is about the number of steps in wide numbers that cost as much as one window.
	windowSteps = shortTime / 2
	// mostSteps keeps the rounding of plain steps, 1e-16 in each, below that of the windows.
	mostSteps = 1e5
	// mostStages follows a fall from 1 to 1e-324 by a factor of 350 in each stage, which costs a
	// window under three of its digits.
	mostStages = 128
)

// A Law holds a probability for each state, and an estimate of the absolute error of each.
type Law struct{ P, Err []wide.Float }

// Known reports whether the probability of a state is right to [Tolerance]. A known 0 is exact.
func (l Law) Known(i int) bool { return !l.P[i].Scale(Tolerance).Less(l.Err[i]) }

func (l Law) allKnown() bool {
	for i := range l.P {
		if !l.Known(i) {
			return false
		}
	}
	return true
}

// A problem asks for the law at one time.
type problem struct {
	net          *network.Network
	discrete     bool
	start        []wide.Float
	time         float64
	arrival      []int32      // the fewest steps from the start to each state
	bound        []wide.Float // bounds the probability of each state, and is 0 where the chain cannot be
	anyTimeBound []wide.Float // likewise, but holds after any number of steps
}

// Pointwise returns the law at a time that is at most [MaxTime]. Its error in total variation is
// that of [One], and it works for a small relative error at every state too.
//
// Plain steps give that, at a cost in proportion to the time. A window does not: a probability that
// falls by 1e-16 within it is left as noise. So a long time is crossed in more and more stages,
// until two runs agree at every state or the work is spent.
func Pointwise(ctx context.Context, g *network.Network, discrete bool, start []wide.Float, t float64) (Law, error) {
	p := &problem{net: g, discrete: discrete, start: start, time: t}
	p.findBounds(p.findArrivals())
	stepsWork := t * p.stepWork()
	if t > mostSteps {
		stepsWork = math.Inf(1)
	}
	if t <= shortTime || stepsWork <= slightWork {
		return p.bySteps(ctx)
	}
	law, err := p.byWindows(ctx, min(stepsWork, mostWork))
	if err == nil && stepsWork <= mostWork && !law.allKnown() {
		return p.bySteps(ctx)
	}
	return law, err
}

func (p *problem) stepWork() float64 { return float64(p.net.Len() + len(p.net.To)) }

// findArrivals sets p.arrival, and returns whether the chain can be at each state at the time. It
// searches breadth first: in discrete time over the pairs of a state and a parity, since a walk can
// be made longer by two steps, and not always by one.
func (p *problem) findArrivals() (possible []bool) {
	type node struct{ state, steps int32 }
	g, parities := p.net, int32(1)
	if p.discrete {
		parities = 2
	}
	p.arrival, possible = slices.Repeat([]int32{math.MaxInt32}, g.Len()), make([]bool, g.Len())
	seen := make([]bool, int(parities)*g.Len())
	parity := int32(math.Mod(p.time, 2))
	var queue []node
	visit := func(state, steps int32) {
		at := int(parities)*int(state) + int(steps%parities)
		if seen[at] {
			return
		}
		seen[at], queue = true, append(queue, node{state, steps})
		if p.arrival[state] = min(p.arrival[state], steps); p.discrete {
			possible[state] = possible[state] || float64(steps) <= p.time && steps%2 == parity
		} else {
			possible[state] = steps == 0 || p.time > 0
		}
	}
	for i, v := range p.start {
		if !v.IsZero() {
			visit(int32(i), 0)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		from := queue[0]
		for _, j := range g.Neighbours(from.state) {
			visit(j, from.steps+1)
		}
		if p.discrete && Hold(g, from.state) > 0 {
			visit(from.state, from.steps+1)
		}
	}
	return possible
}

// findBounds takes the better of two bounds. By the maximum principle, the greatest p/π never rises. By
// that of Carne and Varopoulos, the chain goes from x to a y that is d steps away with a probability of at most
// 2√(π(y)/π(x)) times that of a simple random walk's going d or further, which Bernstein's inequality bounds.
func (p *problem) findBounds(possible []bool) {
	var ratio, spread wide.Float // max p/m and Σ p/√m, at the start
	for i, l := range p.net.LogMass {
		if !p.start[i].IsZero() {
			ratio, spread = wide.Max(ratio, p.start[i].Div(wide.Exp(l))), spread.Add(p.start[i].Div(wide.Exp(l/2)))
		}
	}
	p.bound, p.anyTimeBound = make([]wide.Float, len(p.start)), make([]wide.Float, len(p.start))
	for i, l := range p.net.LogMass {
		if possible[i] {
			d := float64(p.arrival[i])
			travel := wide.Exp(l/2 - d*d/max(2*(p.time+d/3), 1)).Mul(spread).Scale(2)
			p.anyTimeBound[i] = wide.Min(wide.Exp(l).Mul(ratio), wide.From(1))
			p.bound[i] = wide.Min(p.anyTimeBound[i], travel)
		}
	}
}
