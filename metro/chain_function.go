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

// StateFunction is a real function on the states of a chain: a function of the centre of a cell, a
// function of the []int that [Chain.State] gives, or a slice with a value for each state. On a chain
// that is not a grid the one coordinate of a state is its number.
type StateFunction interface {
	~func(float64) float64 | ~func(x, y float64) float64 | ~func(x, y, z float64) float64 | ~func([]float64) float64 |
		~func([]int) float64 | ~[]float64
}

// Observe returns the value of a function at each state, and NaN at a removed one. It fails if a value
// is not finite.
func Observe[F StateFunction](ctx context.Context, c *Chain, observable F) ([]float64, error) {
	values, err := c.tabulate(ctx, reflect.ValueOf(observable))
	if err != nil {
		return nil, err
	}
	return c.core.Field(math.NaN(), func(i int) float64 { return values[i].Float64() }), nil
}

// convertTo returns a value as the type T that underlies its own, if that is T.
func convertTo[T any](v reflect.Value) (converted T, ok bool) {
	if t := reflect.TypeFor[T](); v.CanConvert(t) {
		return reflect.TypeAssert[T](v.Convert(t))
	}
	return converted, false
}

// table returns the values of a StateFunction by state. Those at removed states mean nothing.
func (c *Chain) table(ctx context.Context, u reflect.Value) ([]float64, error) {
	if table, ok := convertTo[[]float64](u); ok {
		if len(table) != c.core.Size {
			return nil, fmt.Errorf("metro: the function has %d values, and the chain has %d states", len(table), c.core.Size)
		}
		return table, nil
	}
	if u.IsNil() {
		return nil, errors.New("metro: the function is nil")
	}
	table := make([]float64, c.core.Size)
	if f, ok := convertTo[func([]int) float64](u); ok {
		return table, c.eachState(ctx, func(state int) { table[state] = f(c.State(state)) })
	}
	g, _ := realfunc.Of(u.Interface())
	f := g.OnSlices()
	return table, c.eachPoint(ctx, g.Dim(), func(state int, x []float64) { table[state] = f(x) })
}

// tabulate returns the values of a StateFunction on the nodes of the network.
func (c *Chain) tabulate(ctx context.Context, u reflect.Value) ([]wide.Float, error) {
	if err := c.checkMade(); err != nil {
		return nil, err
	}
	table, err := c.table(ctx, u)
	if err != nil {
		return nil, err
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
		return fmt.Errorf("metro: the function takes %d coordinates, and a state of this chain has %d: a function of a []int gets the whole state", dim, has)
	}
	return c.eachState(ctx, func(state int) {
		if c.Dim() == 0 {
			visit(state, []float64{float64(state)})
		} else {
			visit(state, c.Point(state))
		}
	})
}

// eachState visits the states that are not removed.
func (c *Chain) eachState(ctx context.Context, visit func(state int)) error {
	for i := range int32(c.core.Net.Len()) {
		if i%256 == 0 {
			if err := progress.Report(ctx, "evaluating the function", float64(i)/float64(c.core.Net.Len())); err != nil {
				return err
			}
		}
		visit(c.core.Live.Member(i))
	}
	return nil
}
