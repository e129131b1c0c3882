package lab

import (
	"context"
	"time"

	"metrolab/kernel/lab/host"
	"metrolab/metro"
)

// Context returns the context of the running cell, for calling the functions
// of package metro when their errors are wanted as values.
func Context() context.Context { return host.Get().Context() }

// verb does work for a cell.
func verb[T any](work func(context.Context) (T, error)) T {
	bar := progressBar{next: time.Now().Add(progressDelay)}
	defer bar.remove()
	result, err := work(metro.WithProgress(Context(), bar.report))
	if err != nil {
		host.Get().Fail(err)
	}
	return result
}
