package metro

import (
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/floats"
)

// Grid returns the Metropolis chain for the target on n cells along each axis of its box.
func Grid(ctx context.Context, n int, t Target) (*Chain, error) {
	if err := t.Err(); err != nil {
		return nil, err
	}
	if n < 1 {
		return nil, fmt.Errorf("metro: a grid of %d cells: there must be at least 1", n)
	}
	c := new(Chain)
	if c.lo, c.hi = t.Box(); c.lo == nil {
		return nil, errors.New("metro: a grid needs a box: add .On(lo, hi) to the target")
	}
	size := 1
	centres := make([][]float64, t.dim)
	for axis := range centres {
		c.shape = append(c.shape, n)
		centres[axis] = c.Centres(axis)
		size *= n
	}
	c.logPi = make([]float64, size)
	x := make([]float64, t.dim)
	for i := range c.logPi {
		for axis, rest := t.dim-1, i; axis >= 0; axis, rest = axis-1, rest/n {
			x[axis] = centres[axis][rest%n]
		}
		var err error
		if c.logPi[i], err = t.LogAt(x); err != nil {
			return nil, err
		}
	}
	floats.AddConst(-floats.LogSumExp(c.logPi), c.logPi)
	return c, ctx.Err()
}
