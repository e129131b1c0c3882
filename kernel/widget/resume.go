package widget

import (
	"slices"
	"sync"

	"metrolab/notebooks/panel"
)

// A cellRun hands the saved states of a cell to the panels that it makes. It is safe for concurrent use.
type cellRun struct {
	cell        cellKey
	knowsFrames bool // its front end does
	saved       []panel.State

	mu     sync.Mutex
	firsts []string // the name of each panel's first control
}

// resume returns the state of the next panel, given the name of its first control, if it has one.
// The cell may have been edited since the states were saved, and some of its panels cleared away.
func (r *cellRun) resume(first string) panel.State {
	r.mu.Lock()
	defer r.mu.Unlock()
	place := panel.Place{Index: len(r.firsts), First: first}
	for _, earlier := range r.firsts {
		if earlier == first {
			place.Repeat++
		}
	}
	r.firsts = append(r.firsts, first)

	if i := slices.IndexFunc(r.saved, func(s panel.State) bool { return s.Place.First == first && s.Place.Repeat == place.Repeat }); i >= 0 {
		return panel.State{Place: place, Settings: r.saved[i].Settings, Looks: r.saved[i].Looks}
	}
	// It may have gained another first control. If it is another panel, it will ask for none of these.
	if i := slices.IndexFunc(r.saved, func(s panel.State) bool { return s.Place.Index == place.Index }); i >= 0 {
		return panel.State{Place: place, Settings: r.saved[i].Settings}
	}
	return panel.State{Place: place}
}

// begin gives the panel its saved state, unless it has had it.
func (p *Panel) begin(first string) {
	if p.origin == nil {
		return
	}
	p.frame.State, p.origin = p.origin.resume(first), nil
	p.settings.saved, p.looks = p.frame.State.Settings, looksOf(p.frame.State)
}
