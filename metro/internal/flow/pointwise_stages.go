package flow

import (
	"context"
	"math"
	"slices"

	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/wide"
)

const (
	// logLost bounds what a state can lack after numbers below tiny were dropped from ten million
	// states, a thousand times.
	logLost = -290 * math.Ln10
	// The laws are multiplied by 2^magnification, so that what is lost is far below any float64.
	magnification = 200
)

// byWindows crosses the time in 1, 2, 4, ... stages, as far as the work allows. Each state
// keeps its value from the run in which its error is least.
func (p *problem) byWindows(ctx context.Context, work float64) (Law, error) {
	n := len(p.start)
	start := make([]float64, n)
	for i, v := range p.start {
		start[i] = v.Scale(1 << magnification).Float64()
	}
	c := newOne(p.net, p.discrete, start)
	c.pointwise, c.total = true, 1<<magnification
	law := Law{make([]wide.Float, n), slices.Clone(p.bound)}
	var earlier []float64
	for stages := 1; ; stages *= 2 {
		if err := progress.Report(ctx, "following the law", float64(stages)/mostStages); err != nil {
			return Law{}, err
		}
		later, err := c.inStages(ctx, start, p.time, stages)
		if err != nil {
			return Law{}, err
		}
		errs := c.estimateErrors(p.time, stages, earlier, later)
		if open := p.keepBest(law, later, errs, p.logFloors(c)); open == 0 || stages == mostStages {
			return law, nil
		}
		// The second run is never spared: without it, a law that took several windows is nowhere known.
		if work -= float64(2*stages) * windowSteps * p.stepWork(); work < 0 && stages > 1 {
			return law, nil
		}
		earlier = later
	}
}

// inStages follows a law from the time 0, with a new window for each stage.
func (c *one) inStages(ctx context.Context, start []float64, t float64, stages int) ([]float64, error) {
	// The stages end out of step with those of other runs, so that no two runs make the same errors.
	const offset = 0.118 // any fraction that is not a simple binary one would do
	c.kept = moment[[]float64]{0, start}
	for k := 1; k < stages; k++ {
		c.window = nil
		if _, err := c.At(ctx, math.Floor(t*((float64(k)-offset)/float64(stages)))); err != nil {
			return nil, err
		}
		c.Keep()
	}
	c.window = nil
	laws, err := c.At(ctx, t)
	if err != nil {
		return nil, err
	}
	return laws[0], nil
}

// estimateErrors estimates the error at each state of later, the law that was just found in so many
// stages. earlier is that of the run before, or nil. The estimate is the sum of two parts:
//
//   - The last window's own error, times the number of stages. This dominates ahead of a front, where
//     two runs can agree by chance.
//   - The change from the run before, which shows what the earlier windows did elsewhere.
//
// A first run that took more than one window has only the bound in total variation.
func (c *one) estimateErrors(t float64, stages int, earlier, later []float64) []float64 {
	goal, errs := c.even(t), make([]float64, len(later))
	fromWindow := c.window.at(goal) != nil
	if earlier == nil && !(fromWindow && c.window.origin == 0) {
		return slices.Repeat([]float64{Resolution * c.total}, len(later))
	}
	if fromWindow && goal == t {
		errs = c.window.errors(goal)
	} else if fromWindow {
		c.step(errs, c.window.errors(goal))
	}
	for i, p := range earlier {
		errs[i] = float64(stages)*errs[i] + math.Abs(later[i]-p)
	}
	return errs
}

// logFloors returns the logarithm of what each state may lack for underflow. A solve in float64
// drops terms below 1e-308 from σ·p/√mass, and couplings below 1e-308 that multiply it. The norm of
// p/√mass never rises.
func (p *problem) logFloors(c *one) []float64 {
	logNorm := math.Inf(-1)
	for i, v := range p.start {
		logNorm = max(logNorm, v.Log()-p.net.LogMass[i]/2)
	}
	floors := make([]float64, len(p.start))
	for i, l := range p.net.LogMass {
		floors[i] = logLost + max(-magnification*math.Ln2, l/2+max(logNorm, 0)-math.Log(c.leastNarrowSigma))
	}
	return floors
}

// keepBest takes the probabilities of a new run where they are better, and counts the states that
// are not known, that a float64 could hold, and that more stages could settle.
func (p *problem) keepBest(law Law, run, errs, logFloors []float64) (open int) {
	for i, v := range run {
		floor := wide.Exp(logFloors[i])
		value, change := wide.From(v).Scale(1.0/(1<<magnification)), wide.From(errs[i]).Scale(1.0/(1<<magnification))
		if err := change.Add(floor); !law.Known(i) || err.Less(law.Err[i]) {
			law.P[i], law.Err[i] = wide.Min(value, p.bound[i]), wide.Min(err, p.bound[i])
		}
		underflows := law.P[i].Add(law.Err[i]).Float64() == 0
		if !law.Known(i) && !underflows && floor.Less(value.Add(change).Scale(Tolerance)) {
			open++
		}
	}
	return open
}
