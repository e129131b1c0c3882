package widget

import (
	"context"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"time"

	"metrolab/kernel/jupyter"
	"metrolab/kernel/lab/host"
)

// The limits on what one call shows beneath the controls.
const (
	maxNotes     = 100
	maxPrinted   = 64 << 10
	noteInterval = 100 * time.Millisecond // between redraws while it runs
)

// A note is an output in the form that a notebook file and an output widget hold.
type note struct {
	Type jupyter.EventKind `json:"output_type"`
	Name string            `json:"name,omitempty"`
	Text string            `json:"text,omitempty"`
	*jupyter.Bundle
	*jupyter.Error

	id string
}

func displayNote(id string, b jupyter.Bundle) note {
	if b.Empty() {
		b = jupyter.Text("")
	}
	if b.Metadata == nil {
		b.Metadata = map[string]json.RawMessage{}
	}
	return note{Type: jupyter.DisplayEvent, Bundle: &b, id: id}
}

// plain returns the note as plain text.
func (n note) plain() string {
	if n.Bundle == nil {
		return n.Text
	}
	text, _ := n.Bundle.Text("text/plain")
	return text + "\n"
}

// blank reports a display with nothing in it, such as a progress bar that is done.
func (n note) blank() bool { return n.Bundle != nil && n.plain() == "\n" }

func (n note) isProgress() bool { return n.Bundle != nil && n.Data[host.ProgressMIME] != nil }

// A Call is one call of a panel's function. It is the [jupyter.Output] of that
// call, and keeps what is printed and shown for the place beneath the controls.
// It is safe for concurrent use, and ignores whatever comes after its end.
type Call struct {
	jupyter.Output // of the request that led to the call
	panel          *panel

	// The panel's lock guards the rest.
	asked   []*control
	result  jupyter.Bundle
	notes   []note
	printed int
	cut     bool
	drawn   time.Time // when the notes were last sent
	ended   bool
}

// Ask returns the value of a control, which it makes if the panel has none of
// that kind and name. The range must be finite and not empty.
func (c *Call) Ask(spec host.Control) float64 {
	p := c.panel
	p.mu.Lock()
	defer p.mu.Unlock()
	key := controlKey{spec.Kind, spec.Name}
	control := p.controls[key]
	switch {
	case c.ended && control == nil:
		return min(max(spec.Start, spec.Min), spec.Max)
	case c.ended:
		return min(max(control.value, spec.Min), spec.Max)
	case control == nil:
		control = p.newControl(c.Output, spec)
		p.controls[key] = control
	default:
		control.reshape(spec)
	}
	if !slices.Contains(c.asked, control) {
		c.asked = append(c.asked, control)
	}
	return control.value
}

// SetResult records the function's value.
func (c *Call) SetResult(b jupyter.Bundle) { c.locked(func() { c.result = b }) }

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
	c := s.call
	c.locked(func() {
		kept := string(text[:min(len(text), maxPrinted-c.printed)])
		c.printed, c.cut = c.printed+len(kept), c.cut || len(kept) < len(text)
		switch last := len(c.notes) - 1; {
		case kept == "":
		case last >= 0 && c.notes[last].Name == s.name:
			c.notes[last].Text += kept
		default:
			c.keep(note{Type: jupyter.StreamEvent, Name: s.name, Text: kept})
		}
	})
	return len(text), nil
}

// keep adds a note. Beyond the limit a display replaces the last note, since the last
// display may become the panel's value.
func (c *Call) keep(n note) {
	if len(c.notes) >= maxNotes {
		c.notes = slices.DeleteFunc(c.notes, func(n note) bool { return n.blank() && !n.isProgress() })
	}
	if len(c.notes) < maxNotes {
		c.notes = append(c.notes, n)
		return
	}
	if c.cut = true; n.Bundle != nil && !n.isProgress() {
		c.notes[len(c.notes)-1] = n
	}
}

// add keeps a note whatever the limits.
func (c *Call) add(n note) { c.locked(func() { c.notes = append(c.notes, n) }) }

// Display implements jupyter.Output. A display with an id, such as a progress
// bar, appears while the call is still running.
func (c *Call) Display(id string, b jupyter.Bundle) {
	c.locked(func() {
		if c.keep(displayNote(id, b)); id != "" {
			c.preview()
		}
	})
}

// Update implements jupyter.Output.
func (c *Call) Update(id string, b jupyter.Bundle) {
	own := false
	c.locked(func() {
		if i := slices.IndexFunc(c.notes, func(n note) bool { return n.id == id }); i >= 0 && id != "" {
			c.notes[i], own = displayNote(id, b), true
			c.preview()
		}
	})
	if !own {
		c.Output.Update(id, b)
	}
}

// Clear implements jupyter.Output.
func (c *Call) Clear(bool) { c.locked(func() { c.notes, c.printed, c.cut = nil, 0, false }) }

// Input implements jupyter.Output. A control cannot wait for an answer.
func (c *Call) Input(context.Context, string, bool) (string, error) { return "", jupyter.ErrNoInput }

func (c *Call) preview() {
	if time.Since(c.drawn) >= noteInterval {
		c.sendNotes()
	}
}

func (c *Call) sendNotes() {
	c.drawn = time.Now()
	notes := slices.DeleteFunc(append([]note{}, c.notes...), note.blank)
	if c.cut {
		notes = append(notes, note{Type: jupyter.StreamEvent, Name: "stderr", Text: "\nThe output was cut here: print or show less from a control's function."})
	}
	c.panel.notes.set(state{"outputs": notes})
}

// finish ends the call, and returns the panel's value. A call that failed leaves
// the value as it was, and hides no control.
func (c *Call) finish(completed bool) (value jupyter.Bundle, changed bool) {
	p := c.panel
	p.mu.Lock()
	defer p.mu.Unlock()
	c.ended = true
	c.notes = slices.DeleteFunc(c.notes, func(n note) bool { return n.blank() || n.isProgress() })
	if completed {
		p.setValue(c.takeValue())
	} else {
		for _, control := range p.visible {
			if !slices.Contains(c.asked, control) {
				c.asked = append(c.asked, control)
			}
		}
	}
	p.setVisible(c.asked)
	c.sendNotes()
	return p.value, completed
}

// takeValue returns the function's value. If that was nil, it takes from the
// notes the last display, or else all that was printed.
func (c *Call) takeValue() jupyter.Bundle {
	if !c.result.Empty() {
		return c.result
	}
	for i, n := range slices.Backward(c.notes) {
		if n.Bundle != nil {
			c.notes = slices.Delete(c.notes, i, i+1)
			return *n.Bundle
		}
	}
	text := c.plain()
	c.notes = nil
	return jupyter.Text(strings.TrimRight(text, "\n"))
}

func (c *Call) plain() string {
	var text strings.Builder
	for _, n := range c.notes {
		text.WriteString(n.plain())
	}
	return text.String()
}

// End ends the call that [Registry.Add] returned, and displays the panel.
// The controls are displayed once and never updated: that would leave a second
// view of them alive in JupyterLab, and a play button with two views stalls.
func (c *Call) End(completed bool) {
	p := c.panel
	value, _ := c.finish(completed)
	if !completed {
		value = jupyter.Text("")
	}
	p.mu.Lock()
	view := p.view(c.plain())
	p.mu.Unlock()
	c.Output.Display("", view)
	c.Output.Display(p.display, value)
}
