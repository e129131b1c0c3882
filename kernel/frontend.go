package kernel

import (
	"context"
	"io"
	"sync/atomic"

	"metrolab/kernel/eval"
	"metrolab/kernel/jupyter"
	"metrolab/kernel/widget"
	"metrolab/metro"
)

// A frontEnd leads from running code to the latest cell's output. Goroutines of
// earlier cells print there too, since that is where the user is looking. It is
// the session's eval.Console and package lab's host.Kernel.
type frontEnd struct {
	session *eval.Session
	widgets *widget.Registry
	out     atomic.Pointer[jupyter.Output]
}

func (f *frontEnd) output() jupyter.Output { return *f.out.Load() }

func (f *frontEnd) Stdout() io.Writer { return f.output().Stdout() }
func (f *frontEnd) Stderr() io.Writer { return f.output().Stderr() }

func (f *frontEnd) ReadLine(ctx context.Context) (string, error) {
	return f.output().Input(ctx, "", false)
}

// Context lets the library use quick copies of the cell's functions.
func (f *frontEnd) Context() context.Context {
	return metro.WithCloner(f.session.Context(), eval.Private)
}

func (f *frontEnd) Fail(err error)     { eval.Fail(err) }
func (f *frontEnd) Packages() []string { return f.session.Packages() }

func (f *frontEnd) Display(id string, value any) { f.output().Display(id, render(value)) }
func (f *frontEnd) Update(id string, value any)  { f.output().Update(id, render(value)) }
func (f *frontEnd) Clear()                       { f.output().Clear(true) }
