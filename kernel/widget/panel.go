package widget

import (
	"encoding/json"
	"maps"
	"slices"
	"sync"

	"metrolab/kernel/jupyter"
	"metrolab/kernel/widget/standard"
	"metrolab/metro/fig"
	"metrolab/notebooks/ipynb"
	"metrolab/notebooks/panel"
)

// A Panel is a function with its controls and its latest value.
type Panel struct {
	cell     cellKey
	id       string // of its display
	function func(*Call)
	run      Runner

	mu       sync.Mutex
	origin   *cellRun // until it has given the saved state
	settings settings
	looks    map[string]panel.Look
	moved    bool // a control has changed since the last call began
	frame    panel.Frame
	notes    notes       // of the frame, if its call has ended
	valueID  string      // of the display that stands for the value, if one does
	screen   *fig.Screen // of the frame's value, or nil
	handlers []clickHandler
	serial   int  // of the frames that have been published
	wantView bool // the front end may not know frames
	view     *standard.View
	closed   bool
}

// take makes the frame from a call that has completed.
func (p *Panel) take(c *Call) {
	p.frame = panel.Frame{Controls: p.controls(c.asked), Value: displayOf(c.result), State: p.frame.State}
	p.frame.State.Settings, p.settings.clicked = p.settings.moved(), nil
	if p.valueID = ""; c.result.Empty() {
		p.frame.Value, p.valueID = c.notes.takeValue()
	}
	p.frame.Notes = c.notes.outputs()
	p.frame.Caption = panel.Caption(p.frame.Controls)
	p.handlers, p.frame.Clickable = c.handlers, c.screen != nil && c.handlers != nil
	p.setScreen(c.screen)
}

// hold keeps the value beside a call that has failed or is still running. It hides no control.
func (p *Panel) hold(c *Call) {
	keys := slices.Clone(c.asked)
	for i, control := range p.frame.Controls {
		if !slices.Contains(keys, control.Key()) {
			keys = slices.Insert(keys, min(i, len(keys)), control.Key())
		}
	}
	p.frame.Controls, p.frame.Notes, p.frame.Stale = p.controls(keys), c.notes.outputs(), true
}

func (p *Panel) controls(keys []panel.Key) (list []panel.Control) {
	for _, key := range keys {
		if c := p.settings.find(key); c != nil {
			list = append(list, *c)
		}
	}
	return list
}

// fail adds to the frame the failure of the call that made it.
func (p *Panel) fail(err error) {
	e := jupyter.ErrorOf(err)
	p.notes.list = append(p.notes.list, note{Output: ipynb.Output{Type: ipynb.Error, ErrorName: e.Name, ErrorValue: e.Value, Traceback: e.Traceback}})
	p.frame.Notes = p.notes.outputs()
}

// update replaces a display that a finished call has left in the frame, and reports whether there is one.
func (p *Panel) update(out jupyter.Output, id string, b jupyter.Bundle) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case id != "" && id == p.valueID:
		p.frame.Value = displayOf(b)
	case p.notes.update(id, b):
		p.frame.Notes = p.notes.outputs()
	default:
		return false
	}
	p.publish(out)
	return true
}

// publish shows the frame: as a display the first time, and then as updates of that.
func (p *Panel) publish(out jupyter.Output) {
	if p.closed {
		return
	}
	first := p.serial == 0
	if first && p.wantView {
		p.view = standard.Open(out, p.widgetsMoved)
	}
	if p.view != nil {
		p.view.Show(out, p.frame)
	}
	p.serial++
	if !first {
		out.Update(p.id, p.bundle())
		return
	}
	if p.view != nil {
		out.Display("", p.view.Bundle())
	}
	out.Display(p.id, p.bundle())
}

func (p *Panel) bundle() jupyter.Bundle {
	shown := p.frame.Output()
	return withLink(jupyter.Bundle{Data: shown.Data, Metadata: shown.Metadata}, panel.Link{Display: p.id, Serial: p.serial})
}

// close stops the controls. The last frame stays on the page.
func (p *Panel) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed = true; p.view != nil {
		p.view.Close()
	}
}

// Linked returns the forms of a display that can be updated, marked so that a page which has been
// reloaded finds it again. An empty id leaves them as they are.
func Linked(b jupyter.Bundle, id string) jupyter.Bundle {
	if id == "" {
		return b
	}
	return withLink(b, panel.Link{Display: id})
}

func withLink(b jupyter.Bundle, link panel.Link) jupyter.Bundle {
	return b.WithMetadata(panel.LinkKey, jupyter.Encode(link))
}

func without(m map[string]json.RawMessage, key string) map[string]json.RawMessage {
	m = maps.Clone(m)
	delete(m, key)
	return m
}
