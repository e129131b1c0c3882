package directed

import (
	"context"
)

// A moment holds some laws at a time.
type moment[T number] struct {
	time float64
	laws [][]T
}

// A course follows some laws forwards in time, as a [flow.Course] does.
type course[T number] struct {
	*kernel[T]
	kept, last moment[T]
}

// At returns the laws at a time that is not before the one last kept.
func (c *course[T]) At(ctx context.Context, t float64) ([][]T, error) {
	laws, err := c.advance(ctx, c.kept.laws, t-c.kept.time)
	c.last = moment[T]{t, laws}
	return laws, err
}

// Keep makes the time of the last call of At the point from which later ones set out.
func (c *course[T]) Keep() { c.kept = c.last }
