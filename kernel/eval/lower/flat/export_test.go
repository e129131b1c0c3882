package flat

import (
	"golang.org/x/tools/go/ssa"

	"metrolab/kernel/eval/lower/ops"
)

// Source returns the text that yaegi is given for fn.
func Source(b *ops.Builder, fn *ssa.Function) string { return flatten(b, fn).source }
