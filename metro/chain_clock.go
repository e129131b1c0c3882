package metro

import (
	"fmt"
	"math"
	"strings"

	"metrolab/metro/internal/flow"
	"metrolab/metro/internal/wide"
)

// Clock returns the mean number of steps of M in a unit of continuous time. It is 1, unless [FromRates] got
// a total rate above 1 out of some state.
//
// The generator is Clock·(M - I), and every eigenvalue, bound, rate and continuous time is that of the generator.
// What describes M itself, such as [Chain.Q] and [MinEigenvalue], goes by steps, and so does discrete time.
func (c *Chain) Clock() float64 { return max(c.core.Clock, 1) }

// The engines count time in steps of M. What follows converts between those and the user's unit.

// perUnit converts a rate per step.
func (c *Chain) perUnit(perStep wide.Float) wide.Float { return perStep.Scale(c.Clock()) }

// inUnits converts a number of steps.
func (c *Chain) inUnits(steps wide.Float) wide.Float { return steps.Div(wide.From(c.Clock())) }

func (c *Chain) logClock() float64 { return math.Log(c.Clock()) }

// clock returns the steps in a unit of the dynamics' time.
func (d Dynamics) clock(c *Chain) float64 {
	if d.Discrete {
		return 1
	}
	return c.Clock()
}

// steps converts times that have passed checkTime. It gives nil for none.
func (d Dynamics) steps(c *Chain, times ...float64) (steps []float64, err error) {
	clock := d.clock(c)
	for _, t := range times {
		if longest := flow.MaxTime / clock; t > longest {
			return nil, fmt.Errorf("metro: the time is %v: at total rates of up to %.6g it must be from 0 to %.6g", t, clock, longest)
		}
		steps = append(steps, min(t*clock, flow.MaxTime))
	}
	return steps, nil
}

// explainSteps gives the unit of any time that the error of an engine names.
func (d Dynamics) explainSteps(c *Chain, err error) error {
	if err == nil || d.clock(c) == 1 || !strings.Contains(err.Error(), " time ") {
		return err
	}
	return fmt.Errorf("%w (a time in this message counts steps, of which %.6g make one unit)", err, c.Clock())
}
