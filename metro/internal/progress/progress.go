// Package progress carries a progress callback in a context.
package progress

import (
	"context"
	"fmt"
)

type key struct{}

// With returns a context whose reports go to f.
func With(ctx context.Context, f func(stage string, fraction float64)) context.Context {
	return context.WithValue(ctx, key{}, f)
}

// Report passes the fraction of a stage that is done to the context's callback, if it has one,
// and returns ctx.Err(). Call it only from the goroutine that was given the context.
func Report(ctx context.Context, stage string, fraction float64) error {
	if f, _ := ctx.Value(key{}).(func(string, float64)); f != nil {
		f(stage, min(max(fraction, 0), 1))
	}
	return ctx.Err()
}

// Lasting adds to the name of a stage an estimate of its duration, if that is about a minute or more.
func Lasting(stage string, seconds float64) string {
	switch {
	case seconds >= 90:
		return fmt.Sprintf("%s, which takes about %.0f minutes", stage, seconds/60)
	case seconds >= 45:
		return stage + ", which takes about a minute"
	}
	return stage
}
