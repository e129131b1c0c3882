package atomicfile

import (
	"context"
	"io"
	"sync/atomic"
)

var contextOfCaller atomic.Pointer[func() context.Context]

// WatchInterrupts names a function that returns the context of the goroutine that calls it. A write
// whose context ends replaces nothing. This is how the kernel reaches methods such as Save, which
// take no context.
func WatchInterrupts(current func() context.Context) { contextOfCaller.Store(&current) }

func callerContext() context.Context {
	if current := contextOfCaller.Load(); current != nil {
		return (*current)()
	}
	return context.Background()
}

// An interruptible writer fails once its context has ended.
type interruptible struct {
	ctx context.Context
	to  io.Writer
}

func (w interruptible) Write(p []byte) (int, error) {
	if err := context.Cause(w.ctx); err != nil {
		return 0, err
	}
	return w.to.Write(p)
}
