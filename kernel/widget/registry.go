package widget

import (
	"context"
	"encoding/json"
	"slices"
	"sync"

	"metrolab/kernel/jupyter"
)

// A Registry holds the panels of one kernel. It is safe for concurrent use.
type Registry struct {
	mu     sync.Mutex
	cell   string
	panels []*panel
}

// NewRegistry returns a registry with no panels.
func NewRegistry() *Registry { return new(Registry) }

// BeginCell names the cell that is about to run. The panels of its last run have
// left the page, so they are closed, which frees what their functions hold.
// An empty ID closes none.
func (r *Registry) BeginCell(id string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.cell = id
	r.panels = slices.DeleteFunc(r.panels, func(p *panel) bool {
		gone := id != "" && p.cell == id
		if gone {
			p.close()
		}
		return gone
	})
}

// CloseAll closes every panel. Their last values stay on the page.
func (r *Registry) CloseAll() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, p := range r.panels {
		p.close()
	}
	r.panels = nil
}

// Add makes a panel, which calls draw whenever one of its controls
// changes. The first call is left to the caller, who must End it.
func (r *Registry) Add(out jupyter.Output, draw Draw) (first *Call) {
	r.mu.Lock()
	defer r.mu.Unlock()
	p := newPanel(out, r.cell, draw)
	r.panels = append(r.panels, p)
	return &Call{Output: out, panel: p}
}

// Targets returns the comm target at which a page that has been loaded asks for
// the widgets.
func (r *Registry) Targets() map[string]jupyter.CommHandler {
	return map[string]jupyter.CommHandler{controlTarget: r.serveStates}
}

// A savedModel is a model as the answer to request_states lists it.
type savedModel struct {
	Name    string `json:"model_name"`
	Module  string `json:"model_module"`
	Version string `json:"model_module_version"`
	State   state  `json:"state"`
}

func (r *Registry) serveStates(_ context.Context, event jupyter.CommEvent, _ jupyter.Output) error {
	var asked request
	if event.Kind == jupyter.CommReceived && json.Unmarshal(event.Data, &asked) == nil && asked.Method == "request_states" {
		return event.Comm.Send(r.states())
	}
	return nil
}

func (r *Registry) states() jupyter.CommMessage {
	answer := struct {
		Method string                `json:"method"`
		States map[string]savedModel `json:"states"`
		Paths  [][]string            `json:"buffer_paths"`
	}{"update_states", map[string]savedModel{}, [][]string{}}
	var buffers [][]byte

	r.mu.Lock()
	defer r.mu.Unlock()
	for _, p := range r.panels {
		p.mu.Lock()
		p.reattach()
		for _, m := range p.models {
			rest, paths, data := m.state.split(m.comm.ID(), "state")
			answer.States[m.comm.ID()] = savedModel{m.class.model, m.class.module, m.class.version, rest}
			answer.Paths, buffers = append(answer.Paths, paths...), append(buffers, data...)
		}
		p.mu.Unlock()
	}
	return jupyter.CommMessage{Data: encode(answer), Buffers: buffers}
}
