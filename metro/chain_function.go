package metro

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"

	"metrolab/metro/internal/progress"
	"metrolab/metro/internal/wide"
	"metrolab/metro/realfunc"
)

// StateFunction is a real function on the states of a chain: a function of the centre of a cell,
// or a slice with a value for each state. On a chain that is not a grid the one coordinate of a
// state is its number.
type StateFunction interface {
	~func(float64) float64 | ~func(x, y float64) float64 | ~func(x, y, z float64) float64 | ~func([]float64) float64 | ~[]float64
}

// tabulate returns the values of a StateFunction on the nodes of the network.
func (c *Chain) tabulate(ctx context.Context, u reflect.Value) ([]wide.Float, error) {
	if err := c.checkMade(); err != nil {
		return nil, err
	}
	var table []float64
	if u.Kind() == reflect.Slice {
		if table, _ = reflect.TypeAssert[[]float64](u.Convert(reflect.TypeOf(table))); len(table) != c.core.Size {
			return nil, fmt.Errorf("metro: the function has %d values, and the chain has %d states", len(table), c.core.Size)
		}
	} else {
		g, ok := realfunc.Of(u.Interface())
		if !ok {
			return nil, errors.New("metro: the function is nil")
		}
		f := g.OnSlices()
		table = make([]float64, c.core.Size)
		if err := c.eachPoint(ctx, g.Dim(), func(state int, x []float64) { table[state] = f(x) }); err != nil {
			return nil, err
		}
	}
	values := make([]wide.Float, c.core.Net.Len())
	for i := range values {
		state := c.core.Live.Member(int32(i))
		if !(math.Abs(table[state]) <= math.MaxFloat64) {
			return nil, fmt.Errorf("metro: the function is %v at %s: it must be finite", table[state], c.core.Name(state))
		}
		values[i] = wide.From(table[state])
	}
	return values, ctx.Err()
}

// eachPoint visits the states that are not removed, with their coordinates, on behalf of a
// function of dim arguments: 0 if it takes a slice.
func (c *Chain) eachPoint(ctx context.Context, dim int, visit func(state int, x []float64)) error {
	if has := max(c.Dim(), 1); dim != 0 && dim != has {
		return fmt.Errorf("metro: the function takes %d coordinates, and a state of this chain has %d", dim, has)
	}
	for i := range int32(c.core.Net.Len()) {
		if i%256 == 0 {
			if err := progress.Report(ctx, "evaluating the function", float64(i)/float64(c.core.Net.Len())); err != nil {
				return err
			}
		}
		if state := c.core.Live.Member(i); c.Dim() == 0 {
			visit(state, []float64{float64(state)})
		} else {
			visit(state, c.Point(state))
		}
	}
	return nil
}
