// Package node builds the Go closures from which the fast path is made.
//
// Each closure takes the address of the registers of a call, which begin with a
// machine.Header. An expression is a func(P) T, and a statement a func(P). Each
// performs one operation of Go on values of their true types, so it rounds and
// overflows as compiled code does.
package node
