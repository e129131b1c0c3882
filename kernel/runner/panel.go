package runner

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"metrolab/kernel/jupyter"
	"metrolab/notebooks/ipynb"
	"metrolab/notebooks/panel"
)

// ErrLate means that a call of a panel's function was interrupted at its time limit. The kernel lives on.
var ErrLate = errors.New("the call reached its time limit")

// A Panel is one of a running kernel. It can be called only during [Options.Panel] and [Options.Finished].
type Panel struct {
	// Cell is the index of its cell, and Index its place among that cell's panels.
	Cell, Index int
	// Output is the one in the notebook, and First the frame that the cell has left there.
	Output *ipynb.Output
	First  panel.Frame

	kernel *process
	link   panel.Link
}

// Call returns the frame for the settings, with all other controls at their start. A failure of the
// function is in the frame. Nothing that the call shows reaches the notebook, but the variables that
// it changes are those of later cells. After any error but [ErrLate], the kernel is of no more use.
func (p *Panel) Call(settings []panel.Setting, limit time.Duration) (panel.Frame, error) {
	if limit <= 0 {
		return panel.Frame{}, ErrLate
	}
	var latest ipynb.Output
	late, err := p.kernel.within(limit, func(ctx context.Context) error {
		request := panel.Request{Link: p.link, Exactly: settings}
		return p.kernel.client.OpenComm(ctx, panel.Target, jupyter.Encode(request), func(event jupyter.Event) {
			if event.DisplayID == p.link.Display {
				latest.Data = event.Bundle.Data
			}
		})
	})
	if err != nil {
		return panel.Frame{}, err
	} else if late {
		return panel.Frame{}, ErrLate
	}
	frame, err := panel.Read(&latest)
	if frame == nil {
		return panel.Frame{}, errors.Join(errors.New("the kernel sent no frame"), err)
	}
	return *frame, nil
}

// offerPanels notes the panels of the cell with the index i, and calls Options.Panel for them.
func (r *run) offerPanels(i int) error {
	index := 0
	for _, output := range r.nb.Cells[i].Outputs {
		frame, _ := panel.Read(output) // The kernel has just written it.
		if frame == nil {
			continue
		}
		p := &Panel{Cell: i, Index: index, Output: output, First: *frame, kernel: r.kernel}
		index++
		if json.Unmarshal(output.Metadata[panel.LinkKey], &p.link) != nil {
			continue
		}
		if r.panels = append(r.panels, p); r.opts.Panel == nil {
			continue
		}
		if err := r.opts.Panel(p); err != nil {
			return err
		}
	}
	return nil
}

// savedStates returns the states of the stored panels of each cell that is to run.
func savedStates(nb *ipynb.Notebook, opts Options) (map[*ipynb.Cell][]panel.State, error) {
	states := map[*ipynb.Cell][]panel.State{}
	for i, cell := range nb.Cells {
		if !opts.Runs(cell) {
			continue
		}
		for _, output := range cell.Outputs {
			if frame, err := panel.Read(output); err != nil {
				return nil, fmt.Errorf("cell %d: %w", i+1, err)
			} else if frame != nil {
				states[cell] = append(states[cell], frame.State)
			}
		}
	}
	return states, nil
}
