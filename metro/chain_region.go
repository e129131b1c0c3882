package metro

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"metrolab/metro/internal/density"
)

// A Region is a set of states, described without reference to one chain. Its zero value holds
// every state. States of density zero never belong to it.
type Region struct {
	name    string
	members func(ctx context.Context, c *Chain) ([]int, error)
}

// Predicate is a condition on a point of one, two, three or any number of coordinates, or on the
// []int that [Chain.State] gives.
type Predicate interface {
	~func(float64) bool | ~func(x, y float64) bool | ~func(x, y, z float64) bool | ~func([]float64) bool | ~func([]int) bool
}

// Where returns the states at which a condition holds. The coordinates of a state are the centre of its
// cell, and on a chain that is not a grid its number.
func Where[P Predicate](holds P) Region {
	return Region{"the region", func(ctx context.Context, c *Chain) (states []int, err error) {
		v := reflect.ValueOf(holds)
		if v.IsNil() {
			return nil, errors.New("metro: Where has a nil function")
		}
		if f, ok := convertTo[func([]int) bool](v); ok {
			err = c.eachState(ctx, func(state int) {
				if f(c.State(state)) {
					states = append(states, state)
				}
			})
			return states, err
		}
		f, dim := predicateOnSlices(v)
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
			if state < 0 || state >= c.core.Size {
				return nil, fmt.Errorf("metro: there is no state %d: the states are 0 to %d", state, c.core.Size-1)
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
		return []int{c.core.Live.Member(c.core.Heaviest())}, nil
	}}
}

// String names the region.
func (r Region) String() string {
	if r.members == nil {
		return "all states"
	}
	return r.name
}

// on returns the nodes of the chain's network that are in the region, ascending. There is at least one.
func (r Region) on(ctx context.Context, c *Chain) ([]int32, error) {
	var states []int32
	if r.members == nil {
		for i := range int32(c.core.Net.Len()) {
			states = append(states, i)
		}
		return states, nil
	}
	members, err := r.members(ctx, c)
	if err != nil {
		return nil, err
	}
	for _, member := range members {
		if i := c.core.Live.State(member); i >= 0 {
			states = append(states, i)
		}
	}
	if states == nil {
		return nil, fmt.Errorf("metro: no state of positive density is in %v: widen or move it", r)
	}
	slices.Sort(states)
	return slices.Compact(states), nil
}

// predicateOnSlices returns a Predicate of coordinates as one of a slice, and the number of its
// coordinates: 0 if it takes a slice already.
func predicateOnSlices(v reflect.Value) (func([]float64) bool, int) {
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
