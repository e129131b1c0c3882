package metro

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"metrolab/metro/internal/budget"
	"metrolab/metro/internal/density"
	"metrolab/metro/internal/ieee"
	"metrolab/metro/internal/network"
	"metrolab/metro/internal/progress"
)

// Grid returns the Metropolis chain for a target on n cells along each axis of its box.
//
// The density is taken at the centre of each cell. The chain proposes each of the 2d directions
// with probability 1/(2d), and stays put if that leaves the box or leads to a density of zero.
//
// Grid fails if the target has no finite box, if its density is NaN, +Inf or negative at some
// centre or zero at all of them, or if finding the gap would not fit in memory. It also fails if the
// density underflows at some centre. To tell that from a true zero it may call the function at some
// hundreds of points between centres.
func Grid(ctx context.Context, n int, t Target) (*Chain, error) {
	if err := t.Err(); err != nil {
		return nil, err
	}
	return GridOf(ctx, slices.Repeat([]int{n}, t.Dim()), t)
}

// GridOf is like [Grid], with a number of cells for each axis.
func GridOf(ctx context.Context, shape []int, t Target) (*Chain, error) {
	if err := t.Err(); err != nil {
		return nil, err
	}
	lattice, err := newLattice(shape, &t.law)
	if err != nil {
		return nil, err
	}
	lo, hi := t.Box()
	axes := newGridAxes(lo, hi, shape)
	logMass := budget.Make[float64](lattice.Size())
	x, index := make([]float64, len(shape)), make([]int, len(shape))
	for cell := range logMass {
		if cell%256 == 0 {
			if err := progress.Report(ctx, "evaluating the density", float64(cell)/float64(len(logMass))); err != nil {
				return nil, err
			}
		}
		centreOf(x, axes, index)
		if logMass[cell], err = t.LogAt(x); err != nil {
			return nil, err
		}
		lattice.Advance(index)
	}
	return latticeChain(logMass, lattice, axes, &t.law, checkUnderflow)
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
func FromTable(ctx context.Context, table Tabulated) (*Chain, error) {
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
		return nil, fmt.Errorf("metro: a table of shape %s has %d values, and needs %.0f", formatShape(shape), len(values), cells)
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
	if err := cmp.Or(t.Err(), ctx.Err()); err != nil {
		return nil, err
	}
	lattice, err := newLattice(shape, &t.law)
	if err != nil {
		return nil, err
	}
	lo, hi := t.Box()
	axes, logMass := newGridAxes(lo, hi, shape), budget.Make[float64](len(values))
	for cell, v := range values {
		if logMass[cell] = v; form == density.Plain {
			logMass[cell] = ieee.Log(v)
		}
	}
	return latticeChain(logMass, lattice, axes, &t.law, checkTableUnderflow)
}

// newLattice checks that a target can be put on a grid, before its function is ever called.
func newLattice(shape []int, t *density.Target) (*network.Lattice, error) {
	lo, hi := t.Box()
	switch {
	case lo == nil:
		return nil, errors.New("metro: a grid needs a box: add .On(lo, hi) to the target")
	case len(shape) != t.Dim:
		return nil, fmt.Errorf("metro: the shape %v has %d axes, and the target has %d", shape, len(shape), t.Dim)
	case t.KT == 0:
		return nil, errors.New("metro: a grid needs kT > 0: at kT = 0 the chain is not reversible")
	}
	l := &network.Lattice{Shape: slices.Clone(shape)}
	cells := 1.0
	for axis, n := range shape {
		if n < 1 {
			return nil, fmt.Errorf("metro: axis %d of the grid has %d cells: it needs at least 1", axis, n)
		}
		if math.IsInf(hi[axis]-lo[axis], 0) {
			return nil, fmt.Errorf("metro: a grid needs a finite box, and axis %d is [%v, %v]", axis, lo[axis], hi[axis])
		}
		l.Periodic = append(l.Periodic, t.IsPeriodic(axis))
		cells *= float64(n)
	}
	grid := "the gap of a grid of " + formatShape(shape) + " cells"
	if err := budget.Check(grid, cells*bytesPerCell(len(shape), cells)); err != nil {
		return nil, fmt.Errorf("metro: %w", err)
	}
	if 2*float64(len(shape))*cells > math.MaxInt32 {
		return nil, fmt.Errorf("metro: a grid of %s cells has more than %d moves: use fewer cells", formatShape(shape), math.MaxInt32)
	}
	return l, nil
}

// bytesPerCell is a fit to the memory of a chain and of the cheapest way to its gap: elimination
// in one and two dimensions, where the fill grows as n log n, and multigrid in more.
func bytesPerCell(dim int, cells float64) float64 {
	if dim <= 2 {
		return 400 + 17*float64(dim-1)*math.Log2(cells)
	}
	return 100 + 130*float64(dim)
}

// latticeChain checks the log masses of the cells, and takes them over.
func latticeChain(logMass []float64, l *network.Lattice, axes []gridAxis, t *density.Target, check func(*density.Target, []gridAxis, []float64, logRange) error) (*Chain, error) {
	lo, hi := t.Box()
	span := rangeOf(logMass)
	if math.IsInf(span.peak, -1) {
		return nil, allZeroError(t)
	}
	if err := span.checkConstant(); err != nil {
		return nil, err
	}
	if err := check(t, axes, logMass, span); err != nil {
		return nil, err
	}
	c := newChain(logMass, func(logMass []float64, live network.Subset) *network.Network {
		l.Cells = live
		return network.FromLattice(logMass, l)
	})
	c.lo, c.hi, c.axes = lo, hi, axes
	return c, nil
}

func allZeroError(t *density.Target) error {
	return fmt.Errorf("metro: the density is zero on every cell of %s: move the box, or give a LogDensity if it underflows", density.FormatBox(t.Box()))
}
