// Package closure is the back end of the fast path. It compiles numeric functions and
// loops to Go closures (see package node), with single-use values fused into expression
// trees. It calls an [ops.Op] for whatever is not numeric, so a print does not slow the
// loop around it.
package closure
