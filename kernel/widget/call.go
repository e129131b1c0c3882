package widget

import (
	"context"
	"io"
	"slices"
	"time"

	"metrolab/kernel/jupyter"
	"metrolab/metro/fig"
	"metrolab/notebooks/panel"
)

// previewInterval is the time between frames of a call that is still running.
const previewInterval = 100 * time.Millisecond

// A Call is one call of a panel's function. It is the [jupyter.Output] of that
// call, and keeps what is printed and shown for the panel's frame.
// It is safe for concurrent use, and ignores whatever comes after its end.
type Call struct {
	jupyter.Output // of the request that led to the call
	panel          *Panel

	// The panel's lock guards the rest.
	asked    []panel.Key
	result   jupyter.Bundle
	screen   *fig.Screen
	handlers []clickHandler
	notes    notes
	drawn    time.Time   // of the last preview
	due      *time.Timer // for the next, or nil
	ended    bool
}

type clickHandler = func(fig.Spot) map[string]float64

// Ask implements host.Call.
func (c *Call) Ask(spec panel.Control) float64 {
	p := c.panel
	p.mu.Lock()
	defer p.mu.Unlock()
	if c.ended {
		if known := p.settings.find(spec.Key()); known != nil {
			return spec.Nearest(known.Value)
		}
		return spec.Nearest(spec.Start)
	}
	p.begin(spec.Name)
	if slices.Contains(c.asked, spec.Key()) {
		spec.Start = p.settings.find(spec.Key()).Start
	} else {
		c.asked = append(c.asked, spec.Key())
	}
	return p.settings.ask(spec).Value
}

// OnClick implements host.Call.
func (c *Call) OnClick(handler func(fig.Spot) map[string]float64) {
	c.locked(func() { c.handlers = append(c.handlers, handler) })
}

// Looks returns how the user has zoomed and turned the panel's plots.
func (c *Call) Looks() (looks map[string]fig.Look) {
	c.locked(func() {
		c.panel.begin("")
		looks = figureLooks(c.panel.looks)
	})
	return looks
}

// SetResult records the function's value, and its screen if it is a figure.
func (c *Call) SetResult(b jupyter.Bundle, screen *fig.Screen) {
	c.locked(func() { c.result, c.screen = b, screen })
}

// locked calls f under the lock, unless the call has ended.
func (c *Call) locked(f func()) {
	c.panel.mu.Lock()
	defer c.panel.mu.Unlock()
	if !c.ended {
		f()
	}
}

// Stdout implements jupyter.Output.
func (c *Call) Stdout() io.Writer { return stream{c, "stdout"} }

// Stderr implements jupyter.Output.
func (c *Call) Stderr() io.Writer { return stream{c, "stderr"} }

type stream struct {
	call *Call
	name string
}

func (s stream) Write(text []byte) (int, error) {
	s.call.locked(func() { s.call.notes.print(s.name, text) })
	return len(text), nil
}

// Display implements jupyter.Output. A display with an id, such as a progress
// bar, appears while the call is still running.
func (c *Call) Display(id string, b jupyter.Bundle) {
	c.locked(func() {
		if c.notes.keep(displayNote(id, b)); id != "" {
			c.preview()
		}
	})
}

// Update implements jupyter.Output.
func (c *Call) Update(id string, b jupyter.Bundle) {
	own := false
	c.locked(func() {
		if own = c.notes.update(id, b); own {
			c.preview()
		}
	})
	if !own {
		c.Output.Update(id, b)
	}
}

// Clear implements jupyter.Output.
func (c *Call) Clear(bool) { c.locked(func() { c.notes = notes{} }) }

// Input implements jupyter.Output. A control cannot wait for an answer.
func (c *Call) Input(context.Context, string, bool) (string, error) { return "", jupyter.ErrNoInput }

// preview shows the notes so far, now or when the last preview has had its time.
func (c *Call) preview() {
	switch wait := previewInterval - time.Since(c.drawn); {
	case wait <= 0:
		c.drawn, c.panel.notes = time.Now(), notes{}
		c.panel.hold(c)
		c.panel.publish(c.Output)
	case c.due == nil:
		c.due = time.AfterFunc(wait, func() {
			c.locked(func() {
				c.due = nil
				c.preview()
			})
		})
	}
}

// End ends the call that [Registry.Add] returned, and shows the panel.
func (c *Call) End(completed bool) {
	c.locked(func() {
		c.finish(completed)
		c.panel.wantView = c.panel.wantView && len(c.asked) > 0
		c.panel.publish(c.Output)
	})
}

// finish makes the call's outcome the panel's frame.
func (c *Call) finish(completed bool) {
	c.ended = true
	c.panel.begin("")
	if c.notes.settle(); completed {
		c.panel.take(c)
	} else {
		c.panel.hold(c)
	}
	c.panel.notes = c.notes
}
