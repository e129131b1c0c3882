// Package native is the back end for machine code. It works in two steps.
//
// When a cell is compiled, [Translate] turns each function into a template in package lir's form.
// That resolves every name, so the template needs neither go/ssa nor the notebook's lock. Arithmetic,
// branches, bounds checks, loads and stores become instructions. A call of compiled Go is made in Go's
// own convention. Any other instruction is a call of its [ops.Op], as it is under yaegi.
//
// When the function is first needed as machine code, a copy of the template has the templates of its
// callees inlined, as the notebook then defines them, and goes to package jit. The [machine.Version]
// records what it has assumed.
package native
