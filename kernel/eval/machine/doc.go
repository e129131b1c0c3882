// Package machine is the run time of cells: calls, defer and recover,
// goroutines, channels, interrupts, and guards against the errors that would
// end a Go process.
//
// Every call of a cell's function goes through [Func.Call], whichever way the
// function was compiled. That one place counts the depth, notices
// redefinitions, keeps the stack that tracebacks show, and runs deferred calls.
//
// Code is stopped by a panic that a cell's recover cannot keep. Stopping is a
// lasting state of the [Run], so compiled code that swallows the panic only
// delays it until the next poll.
package machine
