package jupyter

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"sync"
	"time"
)

// An output implements [Output] for one request.
type output struct {
	server     *server
	request    *request
	ctx        context.Context // cancelled by an interrupt
	silent     bool
	allowStdin bool
	ended      chan struct{}

	// mu is held while publishing. That keeps the order, and passes
	// back-pressure on to every goroutine that prints.
	mu             sync.Mutex
	stdout, stderr stream
	last           *stream     // printed to most recently, unless a display followed
	pending        []byte      // text of last, not yet published
	flushTimer     *time.Timer // publishes pending
	tailTimer      *time.Timer // publishes the tails, after the request's end
	shown          usage
	pages          []Bundle
	updated        bool
}

// usage counts what a cell has shown since it was last cleared.
type usage struct {
	text, outputs, data  int
	textCut, displaysCut bool
	tailsShown           bool
	lastDisplays         []displayContent // the latest of those that were cut
}

type displayContent struct {
	Bundle
	Transient transient `json:"transient"`
}

type transient struct {
	DisplayID string `json:"display_id,omitempty"`
}

type clearContent struct {
	Wait bool `json:"wait"`
}

func (s *server) newOutput(ctx context.Context, r *request, silent, allowStdin bool) *output {
	o := &output{server: s, request: r, ctx: ctx, silent: silent, allowStdin: allowStdin, ended: make(chan struct{})}
	o.stdout, o.stderr = stream{out: o, name: "stdout"}, stream{out: o, name: "stderr"}
	s.mu.Lock()
	s.latest = o
	s.mu.Unlock()
	s.flushAll()
	return o
}

// flushAll publishes the pending text of every request. A goroutine may still print to one that ended
// long ago, and a client may not wait beyond the end of the present one.
func (s *server) flushAll() {
	for key := range s.unflushed.Range {
		o := key.(*output)
		o.mu.Lock()
		o.flush()
		o.mu.Unlock()
	}
}

func (o *output) Stdout() io.Writer { return &o.stdout }
func (o *output) Stderr() io.Writer { return &o.stderr }

func (o *output) Display(id string, b Bundle) {
	if !o.showable(b) {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flush()
	limits := o.server.limits
	if !o.shown.displaysCut && (o.shown.outputs >= limits.cellOutputs || o.shown.data >= limits.cellData) {
		o.shown.displaysCut = true
		o.notify("Displays were cut here: a cell may show %d outputs or %d MiB. The last ones follow when it ends. Update one display, or clear the output as you go.",
			limits.cellOutputs, limits.cellData>>20)
	}
	if o.shown.displaysCut {
		latest := o.shown.lastDisplays
		o.shown.lastDisplays = append(latest[max(0, len(latest)+1-limits.lastShown):], displayContent{b.wire(), transient{id}})
		o.awaitSilence()
		return
	}
	o.shown.outputs++
	o.shown.data += b.size()
	o.last = nil
	if id != "" {
		o.server.updates.flush() // an older update must not land on top of this
	}
	o.publish(DisplayEvent, Encode(displayContent{b.wire(), transient{id}}))
}

func (o *output) Update(id string, b Bundle) {
	if id == "" || !o.showable(b) {
		return
	}
	o.mu.Lock()
	o.updated = true
	for i, cut := range o.shown.lastDisplays {
		if cut.Transient.DisplayID == id {
			o.shown.lastDisplays[i].Bundle = b.wire()
		}
	}
	o.mu.Unlock()
	o.server.updates.hold(update{id, b, o.request.message})
}

func (o *output) Clear(wait bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flush()
	o.last, o.shown = nil, usage{}
	o.stdout.tail, o.stderr.tail = nil, nil
	o.publish(ClearEvent, Encode(clearContent{wait}))
}

func (o *output) Page(b Bundle) {
	if !o.showable(b) {
		return
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if !isClosed(o.ended) && len(o.pages) < o.server.limits.cellOutputs {
		o.pages = append(o.pages, b)
	}
}

// showable reports whether b can be shown, and tells the user if it is invalid.
func (o *output) showable(b Bundle) bool {
	err := b.check()
	if err != nil {
		fmt.Fprintln(&o.stderr, err)
	}
	return err == nil && !o.silent
}

// end publishes all that is held back, and returns the pages for the reply.
func (o *output) end() []Bundle {
	o.server.flushAll()
	o.mu.Lock()
	defer o.mu.Unlock()
	o.stdout.abandonRune()
	o.stderr.abandonRune()
	o.flush()
	o.showTails()
	if o.updated {
		o.server.updates.flush()
	}
	close(o.ended)
	pages := o.pages
	o.pages = nil
	return pages
}

// cutError returns the failure of a cell whose output was cut, if the limits make that one.
func (o *output) cutError() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	limits := o.server.limits
	if !limits.cutFails || !o.shown.textCut && !o.shown.displaysCut {
		return nil
	}
	return &Error{Name: "too much output", Value: fmt.Sprintf("a cell may print %d MiB and show %d MiB, in %d outputs, and the rest was cut: write longer output to a file",
		limits.cellText>>20, limits.cellData>>20, limits.cellOutputs)}
}

// conclude shows the result or the error of the request, whatever was cut.
func (o *output) conclude(kind EventKind, content json.RawMessage) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.flush()
	o.publish(kind, content)
}

func (o *output) publish(kind EventKind, content json.RawMessage) {
	if !o.silent {
		o.server.iopub.publish(o.server.session.message(string(kind), o.request.message, content))
	}
}
