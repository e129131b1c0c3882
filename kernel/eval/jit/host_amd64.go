package jit

import "metrolab/kernel/eval/jit/amd64"

// Host describes the processor.
var Host = amd64.Host()
