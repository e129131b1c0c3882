package flow

import (
	"context"
	"slices"

	"metrolab/metro/internal/par"
	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/wide"
)

// A wideStepper multiplies a law by M in numbers that do not underflow. Every term is positive, so
// every probability keeps its digits.
type wideStepper struct {
	*problem
	narrow       *narrowStepper // takes the steps until it is nil
	hold, inward []wide.Float   // nil until then
	law, next    []wide.Float
	steps        int32
}

func (p *problem) newWideStepper() *wideStepper {
	return &wideStepper{problem: p, narrow: p.newNarrowStepper(), law: slices.Clone(p.start)}
}

// leaveNarrow brings the law and the sum up to date, if the steps have been taken in float64.
func (s *wideStepper) leaveNarrow(sum []wide.Float) {
	if s.narrow != nil {
		s.narrow.flush(sum)
		s.narrow.widen(s.law)
		s.narrow = nil
	}
}

func (s *wideStepper) makeRates() {
	g, n := s.net, s.net.Len()
	s.hold, s.inward, s.next = make([]wide.Float, n), make([]wide.Float, len(g.To)), make([]wide.Float, n)
	par.Blocks(n, func(lo, hi int) {
		for i := int32(lo); i < int32(hi); i++ {
			s.hold[i] = wide.From(Hold(g, i))
			for e := g.Start[i]; e < g.Start[i+1]; e++ {
				s.inward[e] = wide.Exp(g.LogInwardRate(i, e))
			}
		}
	})
}

// step moves the law on, and accumulates it into sum with a weight.
func (s *wideStepper) step(weight wide.Float, sum []wide.Float) {
	g := s.net
	if s.steps++; s.narrow != nil && s.narrow.mayStep() {
		s.narrow.step(s.steps, weight, sum)
		return
	}
	if s.hold == nil {
		s.leaveNarrow(sum)
		s.makeRates()
	}
	par.Blocks(len(s.law), func(lo, hi int) {
		reached := false
		for i := lo; i < hi; i++ {
			if s.arrival[i] <= s.steps {
				first, end := g.Start[i], g.Start[i+1]
				s.next[i], reached = wide.GatherDot(s.hold[i], s.law[i], s.inward[first:end], s.law, g.To[first:end]), true
			}
		}
		if reached {
			wide.Axpy(weight, s.next[lo:hi], sum[lo:hi])
		}
	})
	s.law, s.next = s.next, s.law
}

// bySteps takes as many steps as the time. In continuous time it sums them with Poisson weights.
func (p *problem) bySteps(ctx context.Context) (Law, error) {
	s := p.newWideStepper()
	law := Law{make([]wide.Float, len(s.law)), make([]wide.Float, len(s.law))}
	weight := wide.Float{}
	if !p.discrete {
		weight = wide.Exp(-p.time)
		wide.Axpy(weight, s.law, law.P)
	}
	for k := 1.0; k <= p.time || !p.discrete && !s.seriesMayEnd(law, weight); k++ {
		if err := progress.Report(ctx, "following the law", min(k/(p.time+1), 1)); err != nil {
			return Law{}, err
		}
		weight = weight.Scale(p.time).Scale(1 / k)
		s.step(weight, law.P)
	}
	if s.leaveNarrow(law.P); p.discrete {
		law.P = s.law
	}
	var total wide.Float
	for _, v := range law.P {
		total = total.Add(v)
	}
	for i, v := range law.P {
		law.P[i] = v.Normal().Div(total)
	}
	return law, ctx.Err()
}

// seriesMayEnd reports whether the Poisson series may stop at a term of the given weight, which is
// past the greatest. It may once the rest is below the rounding of every probability, or below the
// range of a float64 if more terms would be costly. It leaves the bound on the rest in law.Err.
func (s *wideStepper) seriesMayEnd(law Law, weight wide.Float) bool {
	const (
		rounding = 1e-16
		interval = 8 // between the tests, each of which costs about as much as a step
	)
	// Each later weight is at most this fraction of the one before, so a geometric series bounds the rest.
	fall := s.time / float64(s.steps+1)
	rest := weight.Scale(fall / (1 - fall))
	if s.steps%interval != 0 || wide.From(rounding).Less(rest) {
		return false
	}
	if s.narrow != nil {
		s.narrow.flush(law.P)
	}
	outOfWork := rest.Scale(1/Tolerance).Float64() == 0 && float64(s.steps)*s.stepWork() > tailWork
	for i, v := range law.P {
		if law.Err[i] = rest.Mul(s.anyTimeBound[i]); !outOfWork && v.Normal().Scale(rounding).Less(law.Err[i]) {
			return false
		}
	}
	return true
}
