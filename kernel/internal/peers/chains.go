package peers

import (
	"context"
	_ "embed" // for the script
)

//go:embed chains.py
var chainsScript string

// A BuiltChain is the least processor time in which SciPy built a chain, and the probability that a
// stationary step of that chain moves.
type BuiltChain struct{ Seconds, Moving float64 }

// BuildChain runs one of the functions of chains.py. Those that read a Matrix Market file read the given one.
func BuildChain(ctx context.Context, work, path string) (c BuiltChain, err error) {
	err = runPython(ctx, chainsScript, "numpy and scipy", []string{work, path}, &c)
	return c, err
}
