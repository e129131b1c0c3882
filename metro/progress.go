package metro

import (
	"context"

	"metrolab/metro/internal/progress"
)

// WithProgress returns a context that makes slow functions report to f the stage that they
// are in and the fraction of it that is done, from 0 to 1. f is called from the goroutine that
// called the slow function, possibly very often. A nil f silences the reports.
// An elimination that will take a minute or more says so in its stage, from its start:
// "eliminating, which takes about 5 minutes".
func WithProgress(ctx context.Context, f func(stage string, fraction float64)) context.Context {
	return progress.With(ctx, f)
}

// ReportProgress calls the function given to [WithProgress], if any, and returns ctx.Err().
func ReportProgress(ctx context.Context, stage string, fraction float64) error {
	return progress.Report(ctx, stage, fraction)
}
