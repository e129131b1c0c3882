package metro

import (
	"context"
	"fmt"
	"math"
	"reflect"
)

// Asymptotics says how fast the average of an observable along the chain settles to its mean.
// A value outside the range of a float64 is NaN if it is too small and +Inf if too large.
type Asymptotics struct {
	// Mean and Variance are those of the observable under π.
	Mean, Variance float64
	// Discrete is the limit of n times the variance of the average over n steps. It is NaN, and so is
	// Tau, if successive values so nearly cancel that rounding decides it: below 2e-11 of Continuous.
	Discrete float64
	// Continuous is the same in continuous time: Discrete + Variance, over [Chain.Clock].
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
	if err := c.checkOneLimit(); err != nil {
		return Asymptotics{}, err
	}
	values, err := c.tabulate(ctx, reflect.ValueOf(g))
	if err != nil {
		return Asymptotics{}, err
	}
	r, err := c.asymptoticVariance(ctx, values)
	if err != nil {
		return Asymptotics{}, err
	}
	a := Asymptotics{
		Mean: r.Mean.Float64(), Variance: inRange(r.Variance), Continuous: inRange(c.inUnits(r.Continuous)), Error: r.Error,
		Discrete: math.NaN(), Tau: math.NaN(), LogTau: math.NaN(),
	}
	if r.DiscreteKnown {
		tau := r.Discrete.Div(r.Variance)
		a.Discrete, a.Tau, a.LogTau = inRange(r.Discrete), tau.Float64(), tau.Log()
	}
	return a, nil
}

// String gives the autocorrelation time and the variances.
func (a Asymptotics) String() string {
	return fmt.Sprintf("mean %.6g, variance %.6g, autocorrelation time %s steps\nasymptotic variance %.6g in discrete time, %.6g in continuous time",
		a.Mean, a.Variance, formatLog(a.LogTau), a.Discrete, a.Continuous)
}
