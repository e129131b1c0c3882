package metro

import (
	"context"
	"fmt"
	"math"
	"reflect"

	"metrolab/metro/internal/bounds"
	"metrolab/metro/internal/wide"
)

// Forms holds the quadratic forms of a function u under the stationary law. A value outside the
// range of a float64 is NaN if it is too small and +Inf if too large, and its logarithm is right.
type Forms struct {
	// Mean is π(u).
	Mean float64
	// Variance is π((u - Mean)²).
	Variance, LogVariance float64
	// Dirichlet is ½ Σ (u(x) - u(y))² Q(x, y).
	Dirichlet, LogDirichlet float64
	// Bound is Dirichlet/Variance, which is at least the gap. It is +Inf if u is constant.
	Bound, LogBound float64
}

// Rayleigh returns the mean, variance and Dirichlet form of a test function, and the upper bound
// that it puts on the gap. It fails if the function is not finite at some state.
func Rayleigh[F StateFunction](ctx context.Context, c *Chain, u F) (Forms, error) {
	if err := c.check(); err != nil {
		return Forms{}, err
	}
	values, err := c.tabulate(ctx, reflect.ValueOf(u))
	if err != nil {
		return Forms{}, err
	}
	f := c.forms(values)
	if err := c.core.CheckWalls("variance", f.LogVariance, f.LogDirichlet); err != nil {
		return Forms{}, err
	}
	return f, nil
}

func (c *Chain) forms(u []wide.Float) Forms {
	mean, _, variance := c.core.Moments(u)
	energy := c.perUnit(bounds.Dirichlet(&c.core, u))
	f := Forms{
		Mean: mean.Float64(), Variance: inRange(variance), LogVariance: variance.Log(),
		Dirichlet: inRange(energy), LogDirichlet: energy.Log(), Bound: math.Inf(1), LogBound: math.Inf(1),
	}
	if !variance.IsZero() {
		bound := energy.Div(variance)
		f.Bound, f.LogBound = inRange(bound), bound.Log()
	}
	return f
}

// String lists the forms.
func (f Forms) String() string {
	text := fmt.Sprintf("mean %.6g, variance %s, Dirichlet form %s", f.Mean, formatLog(f.LogVariance), formatLog(f.LogDirichlet))
	if math.IsInf(f.LogBound, 1) {
		return text + ": a constant does not bound the gap"
	}
	return text + ": gap ≤ " + formatLog(f.LogBound)
}
