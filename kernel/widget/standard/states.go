package standard

import (
	"context"
	"encoding/json"

	"metrolab/kernel/jupyter"
)

// ControlTarget is the comm target at which a page that has been loaded asks for the widgets.
const ControlTarget = "jupyter.widget.control"

// A savedModel is a model as the answer to request_states lists it.
type savedModel struct {
	Name    string `json:"model_name"`
	Module  string `json:"model_module"`
	Version string `json:"model_module_version"`
	State   state  `json:"state"`
}

// ServeStates returns the handler of [ControlTarget], which answers for the views that are open at the time.
func ServeStates(open func() []*View) jupyter.CommHandler {
	return func(_ context.Context, event jupyter.CommEvent, _ jupyter.Output) error {
		var asked request
		if event.Kind == jupyter.CommReceived && json.Unmarshal(event.Data, &asked) == nil && asked.Method == "request_states" {
			return event.Comm.Send(states(open()))
		}
		return nil
	}
}

func states(views []*View) jupyter.CommMessage {
	answer := struct {
		Method string                `json:"method"`
		States map[string]savedModel `json:"states"`
		Paths  [][]string            `json:"buffer_paths"`
	}{"update_states", map[string]savedModel{}, [][]string{}}
	var buffers [][]byte
	for _, v := range views {
		v.mu.Lock()
		v.reattach()
		for _, m := range v.models {
			rest, paths, data := m.state.split(m.comm.ID(), "state")
			answer.States[m.comm.ID()] = savedModel{m.class.model, m.class.module, m.class.version, rest}
			answer.Paths, buffers = append(answer.Paths, paths...), append(buffers, data...)
		}
		v.mu.Unlock()
	}
	return jupyter.CommMessage{Data: jupyter.Encode(answer), Buffers: buffers}
}
