package widget

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"sync"

	"github.com/google/uuid"

	"metrolab/kernel/jupyter"
	"metrolab/kernel/lab/host"
)

// A Draw calls the user's function, with its output sent to the call.
// A *jupyter.Error is shown as it is, and any other error by its message.
type Draw func(context.Context, *Call) error

// hideStale hides the output that follows a widget which mirrors it.
const hideStale = `<style>.jp-OutputArea-child:has(.metrolab-mirror) + .jp-OutputArea-child { display: none }</style>`

// A panel is a function with its controls and its latest value.
type panel struct {
	cell    string // the ID of the cell that made it
	draw    Draw
	display string // the id of the value's display

	mu       sync.Mutex
	models   []*model
	controls map[controlKey]*control
	visible  []*control
	value    jupyter.Bundle
	stale    bool // a control has changed since the last call began
	mirrored bool
	closed   bool

	root, row, labelStyle, notes *model
	mirror, hider, image, other  *model
}

type controlKey struct {
	kind host.ControlKind
	name string
}

func newPanel(out jupyter.Output, cell string, draw Draw) *panel {
	p := &panel{cell: cell, draw: draw, display: uuid.NewString(), controls: map[controlKey]*control{}}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.labelStyle = p.open(out, styleClass, state{"description_width": "initial"})
	wrapped := p.open(out, layoutClass, state{"flex_flow": "row wrap", "grid_gap": "0 16px"})
	p.row = p.open(out, standard("HBox"), state{"children": refs(), "layout": wrapped.ref()})
	p.notes = p.open(out, outputClass, state{"outputs": []note{}})
	p.hider = p.open(out, standard("HTML"), state{"value": hideStale, "layout": p.open(out, layoutClass, state{"display": "none"}).ref()})
	p.image = p.open(out, standard("Image"), state{"format": "url", "value": []byte{}})
	p.other = p.open(out, outputClass, state{"outputs": []note{}})
	p.mirror = p.open(out, standard("VBox"), state{"children": refs(), "_dom_classes": []string{}})
	p.root = p.open(out, standard("VBox"), state{"children": refs(p.row, p.notes, p.mirror)})
	return p
}

// refresh calls the function if a control has changed.
func (p *panel) refresh(ctx context.Context, out jupyter.Output) {
	p.mu.Lock()
	due := p.stale && !p.closed
	p.stale = false
	p.mu.Unlock()
	if !due {
		return
	}
	call := &Call{Output: out, panel: p}
	err := p.draw(ctx, call)
	if err != nil {
		failure, ok := errors.AsType[*jupyter.Error](err)
		if !ok {
			failure = &jupyter.Error{Name: "Error", Value: err.Error(), Traceback: []string{err.Error()}}
		}
		call.add(note{Type: jupyter.ErrorEvent, Error: failure})
	}
	if value, changed := call.finish(err == nil); changed {
		out.Update(p.display, value)
	}
}

// view returns the display of the controls. Its plain text gives their values,
// and then whatever was printed.
func (p *panel) view(printed string) jupyter.Bundle {
	var values []string
	for _, c := range p.visible {
		values = append(values, c.String())
	}
	text := "Controls: " + strings.Join(values, ", ") + " (run this cell in JupyterLab to move them)"
	return jupyter.Text(strings.TrimRight(text+"\n"+printed, "\n")).WithJSON(viewMIME, encode(struct {
		Major int    `json:"version_major"`
		Minor int    `json:"version_minor"`
		Model string `json:"model_id"`
	}{2, 0, p.root.comm.ID()}))
}

func (p *panel) setVisible(controls []*control) {
	p.visible = controls
	var views []*model
	for _, c := range controls {
		views = append(views, c.view)
	}
	p.row.set(state{"children": refs(views...)})
}

func (p *panel) setValue(value jupyter.Bundle) {
	if p.value = value; p.mirrored {
		p.fillMirror()
	}
}

// reattach serves a front end that has not seen the panel's display arrive, and
// so cannot update it.
func (p *panel) reattach() {
	for _, c := range p.controls {
		if c.button != nil {
			c.button.state["value"] = c.value
		}
	}
	if !p.mirrored {
		p.mirrored = true
		p.fillMirror()
	}
}

// fillMirror shows the value inside the widget. An output widget can show
// anything, but only an image widget with a data URL changes within one frame.
func (p *panel) fillMirror() {
	shown := p.other
	if encoded, ok := p.value.Text("image/png"); ok {
		width := ""
		var size struct{ Width int }
		if json.Unmarshal(p.value.Metadata["image/png"], &size) == nil && size.Width > 0 {
			width = strconv.Itoa(size.Width)
		}
		shown = p.image
		shown.set(state{"value": []byte("data:image/png;base64," + encoded), "width": width})
	} else {
		shown.set(state{"outputs": []note{displayNote("", p.value)}})
	}
	p.mirror.set(state{"children": refs(p.hider, shown), "_dom_classes": []string{"metrolab-mirror"}})
}

func (p *panel) close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.closed = true
	for _, m := range p.models {
		_ = m.comm.Close(jupyter.CommMessage{}) // it fails only if the front end was first
	}
}
