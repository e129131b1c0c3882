// Package machine is the run time of cells: calls, defer and recover,
// goroutines, channels, interrupts, and guards against the errors that would
// end a Go process.
//
// A [Machine] runs one notebook. Each execution of a cell is a [Run], each of its
// goroutines a [Thread], and each call a [Frame]. "Compiled code" is the Go that was
// built into the kernel, as opposed to the code of cells.
//
// Every call of a cell's function goes through [Func.Call], whichever way the
// function was compiled. That one place counts the depth, notices
// redefinitions, keeps the stack that tracebacks show, and runs deferred calls.
// [Thread.Enter] is its short form, from machine code to machine code. A call that has been
// inlined is made by neither, and is known only to the [Place] of what it does.
//
// Code is stopped by a panic that a cell's recover cannot keep. To poll is to raise
// that panic if the run has been stopped. Stopping is a lasting state of the [Run], so
// compiled code that swallows the panic only delays it until the next poll.
//
// The limits on time in this package are empirical choices, unless a comment derives one.
package machine
