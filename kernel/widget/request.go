package widget

import (
	"context"
	"maps"

	"metrolab/kernel/jupyter"
	"metrolab/notebooks/panel"
)

// serve applies a request, and publishes at most one finished frame.
func (p *Panel) serve(ctx context.Context, out jupyter.Output, r panel.Request) (answer panel.Answer) {
	p.mu.Lock()
	if r.Reset {
		p.settings.reset()
		p.looks, p.moved = map[string]panel.Look{}, true
	}
	if len(r.Exactly) > 0 {
		p.settings, p.moved = settings{saved: r.Exactly, exact: true}, true
	}
	p.set(r.Settings)
	clicked := p.click(r.Click)
	looked := p.look(r.Looks)
	moved := p.moved
	if !moved && !looked && r.Serial != p.serial {
		out.Update(p.id, p.bundle())
	}
	p.mu.Unlock()

	if moved {
		p.refresh(ctx, out)
	} else if looked {
		p.redraw(ctx, out)
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	if at, ok := p.spot(r.Read); ok {
		answer.Reading = at.Text
	}
	for _, c := range p.frame.Controls {
		if _, set := clicked[c.Name]; set && c.Kind == panel.Play && !p.frame.Stale {
			answer.Play = c.Name
		}
	}
	return answer
}

// click sets what the handlers make of a click, if there was one, and returns that.
func (p *Panel) click(point *panel.Point) map[string]float64 {
	values := map[string]float64{}
	if at, ok := p.spot(point); ok {
		for _, handler := range p.handlers {
			maps.Copy(values, handler(at))
		}
	}
	p.moved = p.settings.click(values) || p.moved
	return values
}

func (p *Panel) set(settings []panel.Setting) {
	for _, s := range settings {
		p.moved = p.settings.set(s) || p.moved
	}
}

// widgetsMoved is the standard.Listener.
func (p *Panel) widgetsMoved(ctx context.Context, out jupyter.Output, settings []panel.Setting, more bool) {
	p.mu.Lock()
	p.set(settings)
	p.mu.Unlock()
	if !more {
		p.refresh(ctx, out)
	}
}

// refresh calls the function if a control has changed.
func (p *Panel) refresh(ctx context.Context, out jupyter.Output) {
	p.mu.Lock()
	due := p.moved && !p.closed
	p.moved = false
	p.mu.Unlock()
	if !due {
		return
	}
	call := &Call{Output: out, panel: p}
	err := p.run(ctx, call, func() { p.function(call) })
	call.locked(func() {
		if call.finish(err == nil); err != nil {
			p.fail(err)
		}
		p.publish(out)
	})
}
