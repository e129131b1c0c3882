package effects

import "golang.org/x/tools/go/ssa"

// ReadsOnly is a stand-in.
func ReadsOnly(*ssa.Function) bool { return false }
