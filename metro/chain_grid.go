package metro

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"metrolab/metro/internal/density"
	"metrolab/metro/internal/grid"
	"metrolab/metro/internal/markov"
)

// Grid returns the Metropolis chain for a target on n cells along each axis of its box.
//
// The density is taken at the centre of each cell. The chain proposes each of the 2d directions
// with probability 1/(2d), and stays put if that leaves the box or leads to a density of zero.
// A [Rule] gives it other steps, laziness or Barker's acceptance.
//
// Grid fails if the target has no finite box, if its density is NaN, +Inf or negative at some
// centre or zero at all of them, or if finding the gap would not fit in memory. It also fails if the
// density underflows at some centre. To tell that from a true zero it may call the function at some
// hundreds of points between centres.
func Grid(ctx context.Context, n int, t Target, rule ...Rule) (*Chain, error) {
	if err := t.Err(); err != nil {
		return nil, err
	}
	return GridOf(ctx, slices.Repeat([]int{n}, t.Dim()), t, rule...)
}

// GridOf is like [Grid], with a number of cells for each axis.
func GridOf(ctx context.Context, shape []int, t Target, rule ...Rule) (*Chain, error) {
	r, err := ruleOf(rule, t.Dim())
	if err := cmp.Or(t.Err(), err); err != nil {
		return nil, err
	}
	values, err := grid.Evaluate(ctx, &t.law, shape)
	if err != nil {
		return nil, err
	}
	return wrapChain(markov.FromGrid(ctx, values, r))
}

// Tabulated is a density given by its values on the cells of a grid. Set either Density or
// LogDensity, with the last axis varying fastest.
type Tabulated struct {
	// Shape is the number of cells along each axis. Without it there is one axis.
	Shape []int
	// Density is proportional to the probability of each cell.
	Density []float64
	// LogDensity is its logarithm.
	LogDensity []float64
	// Box is one pair lo, hi for all axes, or a pair for each. Without it each axis is [0, 1].
	Box []float64
	// Periodic lists the axes whose ends are joined.
	Periodic []int
}

// FromTable returns the Metropolis chain on a table of values, as [Grid] does on a function.
//
// It fails if a Density has underflowed: if it is subnormal, or is zero where the values beside it
// fall so fast that it would be. In a LogDensity, -Inf always removes the cell.
func FromTable(ctx context.Context, table Tabulated, rule ...Rule) (*Chain, error) {
	values, form := table.Density, density.Plain
	if (table.Density == nil) == (table.LogDensity == nil) {
		return nil, errors.New("metro: a table needs either Density or LogDensity, and not both")
	} else if values == nil {
		values, form = table.LogDensity, density.Log
	}
	shape, box := table.Shape, table.Box
	if len(shape) == 0 {
		shape = []int{len(values)}
	}
	if len(box) == 0 {
		box = []float64{0, 1}
	} else if len(box) == 1 {
		return nil, fmt.Errorf("metro: the Box of a table is %v: give one pair lo, hi for all axes, or a pair for each", box)
	}
	cells := 1.0
	for _, n := range shape {
		cells *= float64(n)
	}
	if cells != float64(len(values)) {
		return nil, fmt.Errorf("metro: a table of shape %s has %d values, and needs %.0f", grid.FormatShape(shape), len(values), cells)
	}
	for i, v := range values {
		if !(v <= math.MaxFloat64) || form == density.Plain && v < 0 {
			return nil, form.BadValue(v, fmt.Sprintf("at element %d of the table", i))
		}
	}
	t := newTarget(func([]float64) float64 { return 0 }, form, 1) // for its box alone
	t = t.InDim(len(shape)).On(box[0], box[1], box[2:]...)
	if len(table.Periodic) > 0 {
		t = t.Periodic(table.Periodic...)
	}
	r, err := ruleOf(rule, len(shape))
	if err := cmp.Or(t.Err(), err, ctx.Err()); err != nil {
		return nil, err
	}
	onCells, err := grid.FromTable(&t.law, shape, values)
	if err != nil {
		return nil, err
	}
	return wrapChain(markov.FromGrid(ctx, onCells, r))
}
