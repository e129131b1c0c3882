package jit

import "metrolab/kernel/eval/jit/arm64"

// Host describes the processor.
var Host = arm64.Host()
