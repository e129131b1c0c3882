package metro

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"

	"metrolab/metro/internal/flow"
	"metrolab/metro/internal/wide"
)

// Asymptotics says how fast the average of an observable along the chain settles to its mean.
// A value outside the range of a float64 is NaN if it is too small and +Inf if too large.
type Asymptotics struct {
	// Mean and Variance are those of the observable under π.
	Mean, Variance float64
	// Discrete is the limit of n times the variance of the average over n steps. It is NaN, and so is
	// Tau, if successive values so nearly cancel that rounding decides it: below 2e-11 of Continuous.
	Discrete float64
	// Continuous is the same in continuous time: Discrete + Variance.
	Continuous float64
	// Tau is the autocorrelation time Discrete/Variance, which is 1 + 2 Σ ρ(t).
	Tau, LogTau float64
	// Error estimates the relative error of Continuous.
	Error float64
}

// AsymptoticVariance returns the exact asymptotic variance and autocorrelation time of an observable.
//
// It fails if the observable is constant, or if the rounding of its values could change the answer
// by more than 1e-4 of itself. That needs an observable whose means in two wells agree to rounding,
// and a gap below about 1e-25, which magnifies any difference between them.
func AsymptoticVariance[F StateFunction](ctx context.Context, c *Chain, g F) (Asymptotics, error) {
	if err := c.checkIrreducible(); err != nil {
		return Asymptotics{}, err
	}
	values, err := c.tabulate(ctx, reflect.ValueOf(g))
	if err != nil {
		return Asymptotics{}, err
	}
	return c.asymptotics(ctx, values)
}

func (c *Chain) asymptotics(ctx context.Context, g []wide.Float) (Asymptotics, error) {
	const rounding, worst = 1e-15, 1e-4
	mean, centred, variance := c.moments(g)
	if variance.IsZero() {
		return Asymptotics{}, errors.New("metro: the observable is constant, and has no autocorrelation time")
	}
	op, err := c.stoppedOn(ctx, []int32{c.heaviest()})
	if err != nil {
		return Asymptotics{}, err
	}
	noise := make([]wide.Float, len(g))
	for i, v := range centred {
		noise[i] = v.Abs().Scale(rounding)
	}
	// The variance in continuous time is 2π(g·Gg) for a centred g.
	solution, spread := op.Apply(centred), op.Apply(noise)
	var half, doubt wide.Float
	for i, p := range c.widePi() {
		half = half.Add(p.Mul(centred[i]).Mul(solution[i]))
		doubt = doubt.Add(p.Mul(noise[i]).Mul(solution[i].Abs().Scale(2).Add(spread[i])))
	}
	if !doubt.Less(half.Scale(worst)) {
		return Asymptotics{}, fmt.Errorf("metro: rounding decides the asymptotic variance, which is at most about %s: "+
			"the observable has the same mean, to rounding, in wells that the chain all but never moves between; raise the temperature, or take one well",
			formatLog(half.Abs().Add(doubt).Scale(2).Log()))
	}
	if err := c.checkWalls("asymptotic variance", variance.Log(), half.Log()); err != nil {
		return Asymptotics{}, err
	}
	a := Asymptotics{Mean: mean.Float64(), Variance: inRange(variance), Continuous: inRange(half.Scale(2)), Error: doubt.Div(half).Float64()}
	switch discrete := half.Scale(2).Sub(variance); {
	case doubt.Scale(2).Less(discrete.Scale(worst)):
		tau := discrete.Div(variance)
		a.Discrete, a.Tau, a.LogTau = inRange(discrete), tau.Float64(), tau.Log()
	case c.alternates(g):
		a.LogTau = math.Inf(-1)
	default: // the subtraction has left only rounding
		a.Discrete, a.Tau, a.LogTau = math.NaN(), math.NaN(), math.NaN()
	}
	return a, nil
}

// alternates reports whether every step exchanges two values of g. Only then is its asymptotic
// variance 0 in discrete time.
func (c *Chain) alternates(g []wide.Float) bool {
	both := g[0].Add(g[c.net.To[0]])
	for i, v := range g {
		for _, j := range c.net.Neighbours(int32(i)) {
			if !v.Add(g[j]).Sub(both).IsZero() {
				return false
			}
		}
	}
	return flow.Periodic(c.net)
}

// String gives the autocorrelation time and the variances.
func (a Asymptotics) String() string {
	return fmt.Sprintf("mean %.6g, variance %.6g, autocorrelation time %s steps\nasymptotic variance %.6g in discrete time, %.6g in continuous time",
		a.Mean, a.Variance, formatLog(a.LogTau), a.Discrete, a.Continuous)
}
