// Package standard shows the controls of a panel as the standard Jupyter widgets (protocol 2.1), for front ends
// that do not know its frames. They stand in an output of their own, above the frame.
//
// A page that is reloaded forgets the ids of its displays. When a front end asks for the state of the
// widgets, each view therefore starts to mirror its frame, with a style that hides the stale display.
package standard

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
	"sync"

	"metrolab/kernel/jupyter"
	"metrolab/notebooks/ipynb"
	"metrolab/notebooks/panel"
)

// hideStale hides the output that follows a widget which mirrors it.
const hideStale = `<style>.jp-OutputArea-child:has(.metrolab-mirror) + .jp-OutputArea-child { display: none }</style>`

// A Listener hears of every message from the front end, with what the user chose by it, if anything.
// more reports that the same widget has sent another since.
type Listener func(ctx context.Context, out jupyter.Output, settings []panel.Setting, more bool)

// A View is the widgets of one panel. It is safe for concurrent use.
type View struct {
	changed Listener

	mu       sync.Mutex
	models   []*model
	controls map[panel.Key]*control
	frame    panel.Frame
	mirrored bool

	root, row, labelStyle, narrow *model
	mirror, hider, image, other   *model
}

// Open makes a view with no controls in the front end.
func Open(out jupyter.Output, changed Listener) *View {
	v := &View{changed: changed, controls: map[panel.Key]*control{}}
	v.mu.Lock()
	defer v.mu.Unlock()
	v.labelStyle = v.open(out, styleClass, state{"description_width": "initial"})
	v.narrow = v.open(out, layoutClass, state{"width": "9em"})
	wrapped := v.open(out, layoutClass, state{"flex_flow": "row wrap", "grid_gap": "0 16px"})
	v.row = v.open(out, builtIn("HBox"), state{"children": refs(), "layout": wrapped.ref()})
	v.hider = v.open(out, builtIn("HTML"), state{"value": hideStale, "layout": v.open(out, layoutClass, state{"display": "none"}).ref()})
	v.image = v.open(out, builtIn("Image"), state{"format": "url", "value": []byte{}})
	v.other = v.open(out, outputClass, state{"outputs": []*ipynb.Output{}})
	v.mirror = v.open(out, builtIn("VBox"), state{"children": refs(), "_dom_classes": []string{}})
	v.root = v.open(out, builtIn("VBox"), state{"children": refs(v.row, v.mirror)})
	return v
}

// Bundle returns the display of the view. It must be shown once and never updated: that would leave a
// second view of the widgets alive in JupyterLab, and a play button with two views stalls. So its text holds no values.
func (v *View) Bundle() jupyter.Bundle {
	return jupyter.Text(panel.Hint).WithJSON(ipynb.WidgetViewMIME, jupyter.Encode(struct {
		Major int    `json:"version_major"`
		Minor int    `json:"version_minor"`
		Model string `json:"model_id"`
	}{2, 0, v.root.comm.ID()}))
}

// Show brings the widgets into line with a frame.
func (v *View) Show(out jupyter.Output, frame panel.Frame) {
	v.mu.Lock()
	defer v.mu.Unlock()
	var shown []*model
	for _, spec := range frame.Controls {
		c := v.controls[spec.Key()]
		if c == nil {
			c = v.newControl(out, spec)
			v.controls[spec.Key()] = c
		}
		c.reshape(spec)
		shown = append(shown, c.view)
	}
	for _, c := range v.controls {
		if !slices.Contains(shown, c.view) {
			c.stop()
		}
	}
	v.row.set(state{"children": refs(shown...)})
	if v.frame = frame; v.mirrored {
		v.fillMirror()
	}
}

// reattach serves a front end that has not seen the frame's display arrive, and so cannot update it.
func (v *View) reattach() {
	for _, c := range v.controls {
		if c.button != nil {
			c.button.state["value"], c.button.state["playing"] = c.Value, false
		}
	}
	if !v.mirrored {
		v.mirrored = true
		v.fillMirror()
	}
}

// fillMirror shows the frame inside the widget. An output widget can show
// anything, but only an image widget with a data URL changes within one frame.
func (v *View) fillMirror() {
	children, others := refs(v.hider), []*ipynb.Output{}
	if value := v.frame.Value; value != nil {
		if uri, mime := value.Data.PictureURI(); uri != "" {
			width := ""
			var size struct{ Width int }
			if json.Unmarshal(value.Metadata[mime], &size) == nil && size.Width > 0 {
				width = strconv.Itoa(size.Width)
			}
			v.image.set(state{"value": []byte(uri), "width": width})
			children = append(children, v.image.ref())
		} else {
			others = append(others, value)
		}
	}
	v.other.set(state{"outputs": append(others, v.frame.Notes...)})
	v.mirror.set(state{"children": append(children, v.other.ref()), "_dom_classes": []string{"metrolab-mirror"}})
}

// Close removes the widgets from the front end.
func (v *View) Close() {
	v.mu.Lock()
	defer v.mu.Unlock()
	for _, c := range v.controls {
		c.stop()
	}
	for _, m := range v.models {
		_ = m.comm.Close(jupyter.CommMessage{}) // it fails only if the front end was first
	}
}
