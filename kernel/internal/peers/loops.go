package peers

import (
	"context"
	_ "embed" // for the script
)

//go:embed loops.py
var loopsScript string

// A Loop is the least time of three runs of a loop in Numba, and the number that it computes.
type Loop struct{ Seconds, Value float64 }

// Loops runs the twin of each case in kernel/testdata/loops.txt on one thread, and returns the results by name.
func Loops(ctx context.Context) (results map[string]Loop, err error) {
	err = runPython(ctx, loopsScript, "numpy and numba", nil, &results)
	return results, err
}
