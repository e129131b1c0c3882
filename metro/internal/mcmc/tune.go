package mcmc

import (
	"fmt"
	"math"

	"metrolab/metro/internal/density"
)

// Acceptance rates that tuning aims at.
const (
	// On a slope half of all short steps are accepted, so only a rate well below a half makes the
	// step grow quickly while the chain is still far from the bulk.
	searchRate = 0.3
	// The most efficient rates for a Gaussian target, in one dimension and in many.
	lineRate, limitRate = 0.44, 0.234
)

// runawayGrowth is the growth of a step beyond which the walk is taken to have no bounds.
const runawayGrowth = 1e50

// tune spends the burn-in on finding a step for each axis, by stochastic approximation: a step
// grows after an acceptance and shrinks after a rejection. There are three equal stages.
//
//  1. Axis by axis with a constant gain, which crosses a factor of 1e6 in about 50 steps.
//  2. Axis by axis with a falling gain, which settles the ratios between the axes.
//  3. All axes at once, as the draws will be made, which settles their common factor.
//
// A step of the first two stages moves along every axis in turn.
func (k *walker) tune() error {
	first := make([]float64, len(k.axes))
	for i := range k.axes {
		lo, hi := k.axes[i].window(startReach)
		first[i] = hi/4 - lo/4
		if first[i] == 0 { // the wall is so far out that the reach is lost in rounding
			first[i] = math.Abs(lo) * 1e-9
		}
		k.axes[i].step = first[i]
	}
	stage := k.walk.Burn / 3
	for n := range 2 * stage {
		rate, gain := searchRate, 1.0
		if n >= stage {
			rate, gain = lineRate, fallingGain(n-stage)
		}
		if err := k.meter.Add(1); err != nil {
			return err
		}
		for i := range k.axes {
			if i%BlockSteps == BlockSteps-1 { // in many dimensions one step takes long
				if err := k.meter.Check(); err != nil {
					return err
				}
			}
			accepted, err := k.moveAlong(i)
			if err != nil {
				return err
			}
			if k.axes[i].scale(tuningFactor(accepted, rate, gain)); k.axes[i].step/runawayGrowth > first[i] {
				return k.runaway()
			}
		}
	}

	k.scale(1 / math.Sqrt(float64(len(k.axes))))
	for n := range k.walk.Burn - 2*stage {
		if err := k.meter.Add(1); err != nil {
			return err
		}
		accepted, err := k.move()
		if err != nil {
			return err
		}
		k.adapt(accepted, fallingGain(n))
	}
	return nil
}

// runaway explains a step that has grown without limit.
func (k *walker) runaway() error {
	if err := k.checkRounding(); err != nil && !k.seen.varied { // it is rounding that makes the function flat
		return err
	}
	return fmt.Errorf("metro: the walk ran off to %s, so the density seems to have no finite integral: "+
		"check its sign, or give it a box with On", density.FormatPoint(k.x))
}

// adapt scales all the steps towards the best rate for moves along all the axes at once.
func (k *walker) adapt(accepted bool, gain float64) {
	k.scale(tuningFactor(accepted, limitRate+(lineRate-limitRate)/float64(len(k.axes)), gain))
}

// fallingGain has an exponent between 1/2 and 1, which Robbins and Monro's conditions need for convergence.
func fallingGain(n int) float64 { return math.Pow(float64(n+2), -0.7) }

// tuningFactor is what a step is multiplied by. Its logarithm has mean zero at the given rate.
func tuningFactor(accepted bool, rate, gain float64) float64 {
	if accepted {
		return math.Exp(gain * (1 - rate))
	}
	return math.Exp(-gain * rate)
}

func (k *walker) scale(factor float64) {
	for i := range k.axes {
		k.axes[i].scale(factor)
	}
}

// scale multiplies the step, but keeps it positive and no longer than the axis: on a flat ring
// every step is accepted, however long.
func (a *walkAxis) scale(factor float64) {
	a.step = min(max(a.step*factor, 1e-300), a.hi-a.lo, math.MaxFloat64)
}
