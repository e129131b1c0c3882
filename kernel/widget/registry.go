package widget

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	"github.com/google/uuid"

	"metrolab/kernel/jupyter"
	"metrolab/kernel/widget/standard"
	"metrolab/notebooks/panel"
)

// maxUnnamed is how many cells without an id keep their controls. Nothing tells when such a cell has left the page.
const maxUnnamed = 16

// A Runner does work as if it were a cell, with its output sent to the call.
type Runner func(ctx context.Context, call *Call, work func()) error

// A cellKey is the id of a cell, or its code if the front end gives no ids.
type cellKey struct{ id, code string }

// A Registry holds the panels of one kernel. It is safe for concurrent use.
type Registry struct {
	run Runner

	mu       sync.Mutex
	panels   []*Panel
	prepared map[string][]panel.State // by the id of a cell that is about to run

	latest *cellRun
	first  *Call // of the latest cell's latest panel, until the cell ends
}

// NewRegistry returns a registry with no panels.
func NewRegistry(run Runner) *Registry {
	return &Registry{run: run, prepared: map[string][]panel.State{}, latest: new(cellRun)}
}

// BeginCell names the cell that is about to run. The panels of its last run have
// left the page, so they are closed, which frees what their functions hold.
func (r *Registry) BeginCell(cell jupyter.Cell) {
	r.mu.Lock()
	defer r.mu.Unlock()
	key := cellKey{id: cell.ID}
	if cell.ID == "" {
		key.code = cell.Code
	}
	saved, knowsFrames := r.prepared[cell.ID]
	delete(r.prepared, cell.ID)
	r.latest = &cellRun{cell: key, knowsFrames: knowsFrames, saved: saved}
	r.close(func(p *Panel) bool { return p.cell == key })
}

// EndCell takes the failure of the cell, or nil, and returns it. If the first call of a panel caused it,
// the panel shows it in the cell's place, so that it goes when a later call succeeds.
func (r *Registry) EndCell(err error) error {
	r.mu.Lock()
	first := r.first
	r.first = nil
	r.mu.Unlock()
	if err == nil || first == nil {
		return err
	}
	p := first.panel
	p.mu.Lock()
	defer p.mu.Unlock()
	if !first.ended { // An interrupt has given up waiting for it.
		first.finish(false)
	}
	if !p.frame.Stale || len(p.frame.Controls) == 0 || p.closed {
		return err
	}
	p.fail(err)
	p.publish(first.Output)
	failure := jupyter.ErrorOf(err)
	failure.Shown = true
	return failure
}

// CloseAll closes every panel. Their last values stay on the page.
func (r *Registry) CloseAll() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.close(func(*Panel) bool { return true })
}

func (r *Registry) close(gone func(*Panel) bool) {
	r.panels = slices.DeleteFunc(r.panels, func(p *Panel) bool {
		if !gone(p) {
			return false
		}
		p.close()
		return true
	})
}

// Add makes a panel, which calls function whenever one of its controls
// changes. The first call is left to the caller, who must End it.
func (r *Registry) Add(out jupyter.Output, function func(*Call)) (first *Call) {
	r.mu.Lock()
	defer r.mu.Unlock()
	p := &Panel{cell: r.latest.cell, id: uuid.NewString(), function: function, run: r.run, origin: r.latest, wantView: !r.latest.knowsFrames}
	r.panels = append(r.panels, p)
	r.closeOldUnnamed()
	r.first = &Call{Output: out, panel: p}
	return r.first
}

func (r *Registry) closeOldUnnamed() {
	var unnamed []cellKey
	for _, p := range r.panels {
		if p.cell.id == "" && !slices.Contains(unnamed, p.cell) {
			unnamed = append(unnamed, p.cell)
		}
	}
	if len(unnamed) > maxUnnamed {
		r.close(func(p *Panel) bool { return p.cell == unnamed[0] })
	}
}

// Update replaces a display, which may be part of a panel whose call has ended.
func (r *Registry) Update(out jupyter.Output, id string, b jupyter.Bundle) {
	r.mu.Lock()
	panels := slices.Clone(r.panels)
	r.mu.Unlock()
	direct := out
	if call, ok := out.(*Call); ok {
		direct = call.Output
	}
	if !slices.ContainsFunc(panels, func(p *Panel) bool { return p.update(direct, id, b) }) {
		out.Update(id, Linked(b, id))
	}
}

// Targets returns the comm targets at which front ends ask about panels and about standard widgets.
func (r *Registry) Targets() map[string]jupyter.CommHandler {
	return map[string]jupyter.CommHandler{panel.Target: r.serve, standard.ControlTarget: standard.ServeStates(r.views)}
}

func (r *Registry) serve(ctx context.Context, event jupyter.CommEvent, out jupyter.Output) error {
	var request panel.Request
	if err := json.Unmarshal(event.Data, &request); err != nil {
		return fmt.Errorf("cannot read a request about controls (%w): if metrolab was upgraded, reload the page", err)
	}
	var answer panel.Answer
	if request.Cell != "" {
		r.prepare(request)
	} else if p := r.find(request.Display); p != nil {
		answer = p.serve(ctx, out, request)
	} else {
		answer.Gone = true
	}
	return event.Comm.Close(jupyter.CommMessage{Data: jupyter.Encode(answer)})
}

func (r *Registry) prepare(request panel.Request) {
	var states []panel.State
	for _, id := range request.Live {
		if p := r.find(id); p != nil {
			p.mu.Lock()
			states = append(states, p.frame.State)
			p.mu.Unlock()
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.prepared[request.Cell] = append(states, request.States...)
}

func (r *Registry) find(id string) *Panel {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, p := range r.panels {
		if p.id == id {
			return p
		}
	}
	return nil
}

func (r *Registry) views() (views []*standard.View) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, p := range r.panels {
		p.mu.Lock()
		if p.view != nil {
			views = append(views, p.view)
		}
		p.mu.Unlock()
	}
	return views
}
