package kernel

import (
	"context"
	"io"
	"sync/atomic"

	"metrolab/kernel/eval"
	"metrolab/kernel/jupyter"
	"metrolab/kernel/lab/host"
	"metrolab/kernel/widget"
	"metrolab/metro/realfunc"
)

// A frontEnd leads from running code to the latest cell's output. Goroutines of
// earlier cells print there too, since that is where the user is looking. It is
// the session's eval.Console and package lab's host.Kernel.
type frontEnd struct {
	session *eval.Session
	widgets *widget.Registry
	out     atomic.Pointer[outlet]
}

// An outlet is the output of a cell, or of a call of a control's function.
type outlet struct {
	jupyter.Output
	bar *progressBar
}

func newOutlet(out jupyter.Output) *outlet { return &outlet{out, &progressBar{out: out}} }

func (f *frontEnd) output() jupyter.Output { return f.out.Load().Output }

func (f *frontEnd) Stdout() io.Writer { return f.output().Stdout() }
func (f *frontEnd) Stderr() io.Writer { return f.output().Stderr() }

func (f *frontEnd) ReadLine(ctx context.Context) (string, error) {
	return f.output().Input(ctx, "", false)
}

// Context lets the library use quick copies of the cell's functions.
func (f *frontEnd) Context() context.Context {
	return realfunc.WithCloner(f.session.Context(), realfunc.Cloner{Func: eval.Private})
}

func (f *frontEnd) Fail(err error)     { eval.Fail(err) }
func (f *frontEnd) Packages() []string { return f.session.Packages() }

func (f *frontEnd) Progress() host.Progress { return &progressLine{bar: f.out.Load().bar} }

func (f *frontEnd) Display(id string, value any) {
	shown, to := render(value), f.out.Load()
	to.Display(id, shown)
	to.bar.restore()
}

func (f *frontEnd) Update(id string, value any) { f.output().Update(id, render(value)) }

func (f *frontEnd) Clear() {
	to := f.out.Load()
	to.bar.clear(to.Output)
}
