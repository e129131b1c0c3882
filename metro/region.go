package metro

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"metrolab/metro/internal/density"
	"metrolab/metro/internal/progress"
)

// A Region is a set of states, described without reference to one chain. Its zero value holds
// every state. States of density zero never belong to it.
type Region struct {
	name    string
	members func(ctx context.Context, c *Chain) ([]int, error)
}

// Predicate is a condition on a point of one, two, three or any number of coordinates.
type Predicate interface {
	~func(float64) bool | ~func(x, y float64) bool | ~func(x, y, z float64) bool | ~func([]float64) bool
}

// Where returns the cells at whose centres a condition holds. On a chain that is not a grid the
// one coordinate of a state is its number.
func Where[P Predicate](holds P) Region {
	return Region{"the region", func(ctx context.Context, c *Chain) (states []int, err error) {
		f, dim := predicateOnSlices(reflect.ValueOf(holds))
		if f == nil {
			return nil, errors.New("metro: Where has a nil function")
		}
		err = c.eachPoint(ctx, dim, func(state int, x []float64) {
			if f(x) {
				states = append(states, state)
			}
		})
		return states, err
	}}
}

// States returns the states with the given numbers.
func States(states ...int) Region {
	states = slices.Clone(states)
	name := fmt.Sprintf("%d states", len(states))
	if len(states) == 1 {
		name = fmt.Sprintf("state %d", states[0])
	}
	return Region{name, func(_ context.Context, c *Chain) ([]int, error) {
		for _, state := range states {
			if state < 0 || state >= c.size {
				return nil, fmt.Errorf("metro: there is no state %d: the states are 0 to %d", state, c.size-1)
			}
		}
		return states, nil
	}}
}

// Cell returns the cell of a grid that holds a point.
func Cell(x ...float64) Region {
	x = slices.Clone(x)
	return Region{"the cell at " + density.FormatPoint(x), func(_ context.Context, c *Chain) ([]int, error) {
		state, err := c.locate(x)
		return []int{state}, err
	}}
}

// Peak returns the most probable state, or the first of them if there are several.
func Peak() Region {
	return Region{"the peak", func(_ context.Context, c *Chain) ([]int, error) {
		return []int{c.live.Member(c.heaviest())}, nil
	}}
}

// String names the region.
func (r Region) String() string {
	if r.members == nil {
		return "all states"
	}
	return r.name
}

// on returns the region's states of the chain's network, ascending. There is at least one.
func (r Region) on(ctx context.Context, c *Chain) ([]int32, error) {
	var states []int32
	if r.members == nil {
		for i := range int32(c.net.Len()) {
			states = append(states, i)
		}
		return states, nil
	}
	members, err := r.members(ctx, c)
	if err != nil {
		return nil, err
	}
	for _, member := range members {
		if i := c.live.State(member); i >= 0 {
			states = append(states, i)
		}
	}
	if states == nil {
		return nil, fmt.Errorf("metro: no state of positive density is in %v: widen or move it", r)
	}
	slices.Sort(states)
	return slices.Compact(states), nil
}

// StateAt returns the state whose cell holds a point. A point on the edge between two cells is in the
// upper one. It panics if the point is outside the box.
func (c *Chain) StateAt(x ...float64) int {
	state, err := c.locate(x)
	if err != nil {
		panic(err.Error())
	}
	return state
}

func (c *Chain) locate(x []float64) (state int, err error) {
	if c.Dim() == 0 {
		return 0, fmt.Errorf("metro: a chain that is not a grid has no cell at %s: name its states by number", density.FormatPoint(x))
	}
	if len(x) != c.Dim() {
		return 0, fmt.Errorf("metro: the point %s has %d coordinates, and the grid has %d", density.FormatPoint(x), len(x), c.Dim())
	}
	for axis, n := range c.Shape() {
		lo, hi := c.lo[axis], c.hi[axis]
		if !(x[axis] >= lo && x[axis] <= hi) {
			return 0, fmt.Errorf("metro: the point %s is outside the box %s", density.FormatPoint(x), density.FormatBox(c.lo, c.hi))
		}
		state = state*n + c.axes[axis].cell(x[axis])
	}
	return state, nil
}

// heaviest returns the first state of the network that has the greatest mass.
func (c *Chain) heaviest() int32 {
	return int32(slices.Index(c.net.LogMass, slices.Max(c.net.LogMass)))
}

// eachPoint visits the states that are not removed, with their coordinates, on behalf of a
// function of dim arguments: 0 if it takes a slice.
func (c *Chain) eachPoint(ctx context.Context, dim int, visit func(state int, x []float64)) error {
	if has := max(c.Dim(), 1); dim != 0 && dim != has {
		return fmt.Errorf("metro: the function takes %d coordinates, and a state of this chain has %d", dim, has)
	}
	for i := range int32(c.net.Len()) {
		if i%256 == 0 {
			if err := progress.Report(ctx, "evaluating the function", float64(i)/float64(c.net.Len())); err != nil {
				return err
			}
		}
		if state := c.live.Member(i); c.Dim() == 0 {
			visit(state, []float64{float64(state)})
		} else {
			visit(state, c.Point(state))
		}
	}
	return nil
}

// predicateOnSlices returns a Predicate of coordinates as one of a slice, and the number of its
// coordinates: 0 if it takes a slice already. The result is nil if the function is.
func predicateOnSlices(v reflect.Value) (func([]float64) bool, int) {
	if v.IsNil() {
		return nil, 0
	}
	plain := v.Convert(reflect.FuncOf(slices.Collect(v.Type().Ins()), slices.Collect(v.Type().Outs()), false))
	switch f := plain.Interface().(type) {
	case func(float64) bool:
		return func(x []float64) bool { return f(x[0]) }, 1
	case func(x, y float64) bool:
		return func(x []float64) bool { return f(x[0], x[1]) }, 2
	case func(x, y, z float64) bool:
		return func(x []float64) bool { return f(x[0], x[1], x[2]) }, 3
	default:
		return f.(func([]float64) bool), 0
	}
}
