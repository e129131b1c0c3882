package widget

import (
	"context"
	"maps"
	"slices"

	"metrolab/kernel/jupyter"
	"metrolab/metro/fig"
	"metrolab/notebooks/panel"
)

// setScreen records the plots of the frame's value, which was drawn with the present looks.
func (p *Panel) setScreen(screen *fig.Screen) {
	p.screen, p.frame.Regions, p.frame.State.Looks = screen, nil, maps.Clone(p.looks)
	if screen == nil {
		return
	}
	for _, r := range screen.Regions {
		p.frame.Regions = append(p.frame.Regions, panel.Region{
			Key: r.Key, Left: r.Left, Top: r.Top, Width: r.Width, Height: r.Height, X: panel.Span(r.X), Y: panel.Span(r.Y),
			Surface: r.Surface, Azimuth: r.Azimuth, Elevation: r.Elevation,
		})
	}
}

func figureLooks(looks map[string]panel.Look) map[string]fig.Look {
	converted := make(map[string]fig.Look, len(looks))
	for key, look := range looks {
		converted[key] = fig.Look(look)
	}
	return converted
}

// look zooms or turns plots that are on show, and reports whether that changed any.
func (p *Panel) look(looks map[string]*panel.Look) bool {
	before := maps.Clone(p.looks)
	for key, look := range looks {
		switch {
		case look == nil:
			delete(p.looks, key)
		case slices.ContainsFunc(p.frame.Regions, func(r panel.Region) bool { return r.Key == key }):
			p.looks[key] = *look
		}
	}
	return !maps.Equal(before, p.looks)
}

// spot returns what lies at a point of the picture, if there is one with such a plot.
func (p *Panel) spot(at *panel.Point) (fig.Spot, bool) {
	if at == nil || p.screen == nil || at.Region < 0 || at.Region >= len(p.screen.Regions) {
		return fig.Spot{}, false
	}
	return p.screen.At(at.Region, at.X, at.Y), true
}

// redraw draws the figure on show with the present looks. The function is not called.
func (p *Panel) redraw(ctx context.Context, out jupyter.Output) {
	p.mu.Lock()
	screen, looks := p.screen, figureLooks(p.looks)
	p.mu.Unlock()
	if screen == nil {
		return
	}
	call := &Call{Output: out, panel: p}
	// A figure may hold functions of cells. It has been drawn before, so only an interrupt can stop this.
	_ = p.run(ctx, call, func() {
		if next, err := screen.Redraw(looks); err == nil {
			call.SetResult(jupyter.Bundle{}, next)
		}
	})

	p.mu.Lock()
	defer p.mu.Unlock()
	if call.ended = true; call.screen == nil {
		p.looks = looksOf(p.frame.State)
		return
	}
	value := jupyter.Bundle{Data: p.frame.Value.Data, Metadata: p.frame.Value.Metadata}
	p.frame.Value = displayOf(value.WithImage("image/png", call.screen.PNG, 0, 0))
	p.setScreen(call.screen)
	p.publish(out)
}

// looksOf returns a copy of the looks that is never nil.
func looksOf(state panel.State) map[string]panel.Look {
	looks := map[string]panel.Look{}
	maps.Copy(looks, state.Looks)
	return looks
}
