package eval

import (
	"context"
	"fmt"

	"metrolab/kernel/eval/machine"
)

type withoutWaitingKey struct{}

// WithoutWaiting returns a context under which a cell runs at once, even beside
// compiled code that an interrupt could not stop.
func WithoutWaiting(ctx context.Context) context.Context {
	return context.WithValue(ctx, withoutWaitingKey{}, true)
}

// awaitAbandoned keeps a cell from running while an interrupted call, such as a
// sort or a matrix product, still writes to the notebook's values or files.
func (s *Session) awaitAbandoned(ctx context.Context) error {
	if ctx.Value(withoutWaitingKey{}) != nil {
		return nil
	}
	err := s.machine.AwaitAbandoned(ctx, func(name string) {
		fmt.Fprintf(s.bridge.Stderr(), "Waiting for %s, which was interrupted but cannot be stopped, and may still write to its arguments.\n"+
			"To use other values meanwhile, interrupt this cell and begin one with %%nowait.\n", name)
	})
	if err != nil {
		return runError(&machine.Panic{Fatal: err, Message: err.Error() + " while waiting; the cell has not run"})
	}
	return nil
}
