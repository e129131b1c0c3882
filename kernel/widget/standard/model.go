package standard

import (
	"context"
	"encoding/json"
	"maps"
	"reflect"

	"metrolab/kernel/jupyter"
	"metrolab/notebooks/panel"
)

const modelTarget = "jupyter.widget"

// A state holds attributes of a model: anything that JSON can hold. The picture
// of an image is a []byte, which travels as a buffer.
type state map[string]any

// A class names a model and its view in the front end.
type class struct{ model, view, module, version string }

func builtIn(name string) class {
	return class{name + "Model", name + "View", "@jupyter-widgets/controls", "2.0.0"}
}

var (
	layoutClass = class{"LayoutModel", "LayoutView", "@jupyter-widgets/base", "2.0.0"}
	styleClass  = class{"DescriptionStyleModel", "StyleView", "@jupyter-widgets/controls", "2.0.0"}
	linkClass   = class{"LinkModel", "", "@jupyter-widgets/controls", "2.0.0"}
	outputClass = class{"OutputModel", "OutputView", "@jupyter-widgets/output", "1.0.0"}
)

func (c class) state() state {
	s := state{
		"_model_name": c.model, "_model_module": c.module, "_model_module_version": c.version,
		"_view_name": c.view, "_view_module": c.module, "_view_module_version": c.version,
	}
	switch c {
	case styleClass:
		s["_view_module"] = layoutClass.module
	case linkClass:
		s["_view_name"] = nil
	}
	return s
}

// split returns s without its binary attributes, and those with their paths.
func (s state) split(prefix ...string) (rest state, paths [][]string, buffers [][]byte) {
	rest, paths = state{}, [][]string{}
	for key, value := range s {
		if data, ok := value.([]byte); ok {
			paths, buffers = append(paths, append(prefix[:len(prefix):len(prefix)], key)), append(buffers, data)
		} else {
			rest[key] = value
		}
	}
	return rest, paths, buffers
}

// message returns s as a message with the given method, which is empty in comm_open.
func (s state) message(method string) jupyter.CommMessage {
	rest, paths, buffers := s.split()
	return jupyter.CommMessage{Buffers: buffers, Data: jupyter.Encode(struct {
		Method string     `json:"method,omitempty"`
		State  state      `json:"state"`
		Paths  [][]string `json:"buffer_paths"`
	}{method, rest, paths})}
}

// A request is a message from the front end.
type request struct {
	Method string `json:"method"`
	State  state  `json:"state"`
}

// A model is the kernel's half of one widget. Its view's lock guards it.
type model struct {
	class class
	comm  jupyter.Comm
	state state
	// changed, if not nil, receives the attributes that the front end has set, and returns what the user chose by that.
	changed func(state) []panel.Setting
}

// open makes a model in the front end.
func (v *View) open(out jupyter.Output, c class, attributes state) *model {
	m := &model{class: c, state: c.state()}
	maps.Copy(m.state, attributes)
	opening := m.state.message("")
	opening.Metadata = json.RawMessage(`{"version":"2.1.0"}`)
	comm, err := out.OpenComm(modelTarget, opening, func(ctx context.Context, event jupyter.CommEvent, out jupyter.Output) error {
		v.changed(ctx, out, v.receive(m, event), event.More)
		return nil
	})
	if err != nil {
		panic("standard: " + err.Error()) // the JSON is our own
	}
	m.comm = comm
	v.models = append(v.models, m)
	return m
}

// receive applies a message to a model. One that it cannot read is ignored.
func (v *View) receive(m *model, event jupyter.CommEvent) []panel.Setting {
	var r request
	if event.Kind != jupyter.CommReceived || json.Unmarshal(event.Data, &r) != nil {
		return nil
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	switch {
	case r.Method == "request_state":
		v.reattach()
		m.send("update", m.state)
	case r.Method == "update" && m.changed != nil:
		return m.changed(r.State)
	}
	return nil
}

// ref returns the form in which one model's state names another.
func (m *model) ref() string { return "IPY_MODEL_" + m.comm.ID() }

func refs(models ...*model) []string {
	list := []string{}
	for _, m := range models {
		list = append(list, m.ref())
	}
	return list
}

// set changes attributes, and sends those that differ.
func (m *model) set(attributes state) {
	changes := maps.Clone(attributes)
	maps.DeleteFunc(changes, func(key string, value any) bool { return reflect.DeepEqual(m.state[key], value) })
	if len(changes) > 0 {
		maps.Copy(m.state, changes)
		m.send("update", changes)
	}
}

// echo records an attribute that the user has set, and tells the other front ends.
func (m *model) echo(key string, value any) {
	m.state[key] = value
	m.send("echo_update", state{key: value})
}

func (m *model) send(method string, s state) {
	_ = m.comm.Send(s.message(method)) // it fails only if the front end has closed the widget
}
