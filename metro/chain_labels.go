package metro

import (
	"context"
	"errors"

	"metrolab/metro/internal/markov"
)

// State returns the state that has a given number, in a new slice: as the [Space] or [Labelled] gave it, or
// the spins of an Ising chain. Otherwise it is the indices of the cell on a grid, and elsewhere the number itself.
func (c *Chain) State(index int) []int {
	c.checkState(index)
	switch {
	case c.core.Labels != nil:
		return c.core.Labels.Of(index)
	case c.Dim() > 0:
		return c.core.Grid.Index(index)
	}
	return []int{index}
}

// Index returns the number of a state, or -1 if the chain has no such state. It undoes [Chain.State].
func (c *Chain) Index(state []int) int {
	if c.core.Labels != nil {
		return c.core.Labels.Find(state)
	}
	shape := c.Shape()
	if len(shape) == 0 {
		shape = []int{c.Len()}
	}
	if len(state) != len(shape) {
		return -1
	}
	index := 0
	for axis, i := range state {
		if i < 0 || i >= shape[axis] {
			return -1
		}
		index = index*shape[axis] + i
	}
	return index
}

// Labelled returns the same chain with a list of integers for each state, which [Chain.State] returns,
// [Chain.Index] finds and a function of a []int receives. It fails if two states have the same list.
func Labelled(ctx context.Context, c *Chain, label func(index int) []int) (*Chain, error) {
	if err := c.checkMade(); err != nil {
		return nil, err
	}
	if label == nil {
		return nil, errors.New("metro: Labelled has a nil function")
	}
	labels, err := markov.NewLabels(ctx, c.Len(), label)
	if err != nil {
		return nil, err
	}
	labelled := *c
	labelled.core.Labels = labels
	return &labelled, nil
}
