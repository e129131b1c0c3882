//go:build !amd64 && !arm64

package jit

import "metrolab/kernel/eval/jit/asm"

// Host describes the processor, for which there is no back end.
var Host = new(asm.Target)
