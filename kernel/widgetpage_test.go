package kernel

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"strings"
	"sync"
	"testing"

	"metrolab/kernel/jupyter"
	"metrolab/notebooks/ipynb"
	"metrolab/notebooks/panel"
)

// A widgetPage plays a notebook with widgets, straight on a language.
type widgetPage struct {
	*testing.T
	jupyter.Output // nil: what a test does not expect panics
	lang           *language

	models  map[string]*pageModel
	outputs []*pageOutput // of the latest cell
	all     []*pageOutput
	printed strings.Builder

	mu      sync.Mutex // for previews, which come from a timer
	updates []jupyter.Bundle
}

type pageOutput struct {
	id string
	jupyter.Bundle
}

func (o *pageOutput) plain() string {
	text, _ := ipynb.Bundle(o.Data).Text("text/plain")
	return text
}

// A pageModel is the front end's half of a widget.
type pageModel struct {
	id      string
	state   map[string]any
	last    jupyter.CommMessage
	handler jupyter.CommHandler
	closed  bool
}

func (m *pageModel) ID() string { return m.id }

func (m *pageModel) Close(msg jupyter.CommMessage) error {
	m.closed, m.last = true, msg
	return nil
}

func (m *pageModel) Send(msg jupyter.CommMessage) error {
	var data struct {
		State map[string]any
		Paths [][]string `json:"buffer_paths"`
	}
	if err := json.Unmarshal(msg.Data, &data); err != nil {
		return err
	}
	m.last = msg
	maps.Copy(m.state, data.State)
	for i, path := range data.Paths {
		m.state[path[0]] = msg.Buffers[i]
	}
	return nil
}

func newWidgetPage(t *testing.T) *widgetPage {
	return &widgetPage{T: t, lang: newLanguage(), models: map[string]*pageModel{}}
}

func (p *widgetPage) Stdout() io.Writer { return &p.printed }
func (p *widgetPage) Stderr() io.Writer { return &p.printed }

func (p *widgetPage) Display(id string, b jupyter.Bundle) {
	o := &pageOutput{id, b}
	p.outputs, p.all = append(p.outputs, o), append(p.all, o)
}

func (p *widgetPage) Update(id string, b jupyter.Bundle) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.updates = append(p.updates, b)
	for _, o := range p.all {
		if o.id == id {
			o.Bundle = b
		}
	}
}

func (p *widgetPage) OpenComm(_ string, msg jupyter.CommMessage, handler jupyter.CommHandler) (jupyter.Comm, error) {
	m := &pageModel{id: fmt.Sprint("model", len(p.models)), state: map[string]any{}, handler: handler}
	p.models[m.id] = m
	return m, m.Send(msg)
}

func (p *widgetPage) try(id, code string) error {
	p.outputs = nil
	result, err := p.lang.Execute(p.Context(), jupyter.Cell{Code: code, Count: 1, ID: id}, p)
	if !result.Empty() {
		p.Display("", result)
	}
	return err
}

func (p *widgetPage) run(code string) {
	p.Helper()
	if err := p.try("", code); err != nil {
		p.Fatalf("%s\nfails: %v", code, err)
	}
}

// frame returns that of the latest cell's last output, or nil if that is no panel.
func (p *widgetPage) frame() *panel.Frame {
	p.Helper()
	last := p.outputs[len(p.outputs)-1]
	frame, err := panel.Read(&ipynb.Output{Data: last.Data, Metadata: last.Metadata})
	if err != nil {
		p.Fatal(err)
	}
	return frame
}

// value returns the last output of the latest cell, or its value if it is a panel.
func (p *widgetPage) value() *pageOutput {
	p.Helper()
	switch frame := p.frame(); {
	case frame == nil:
		return p.outputs[len(p.outputs)-1]
	case frame.Value == nil:
		return new(pageOutput)
	default:
		return &pageOutput{Bundle: jupyter.Bundle{Data: frame.Value.Data, Metadata: frame.Value.Metadata}}
	}
}

// shown returns the widgets that the latest cell shows, parents first. A slow
// cell has progress bars above them.
func (p *widgetPage) shown() (models []*pageModel) {
	p.Helper()
	var view struct {
		ID string `json:"model_id"`
	}
	if err := json.Unmarshal(p.outputs[len(p.outputs)-2].Data["application/vnd.jupyter.widget-view+json"], &view); err != nil {
		p.Fatalf("no widget stands above the value: %v", err)
	}
	var visit func(m *pageModel)
	visit = func(m *pageModel) {
		models = append(models, m)
		children, _ := m.state["children"].([]any)
		for _, child := range children {
			visit(p.models[strings.TrimPrefix(child.(string), "IPY_MODEL_")])
		}
	}
	visit(p.models[view.ID])
	return models
}

// find returns the first widget on show with a given attribute.
func (p *widgetPage) find(key, value string) *pageModel {
	p.Helper()
	for _, m := range p.shown() {
		if m.state[key] == value {
			return m
		}
	}
	p.Fatalf("no widget has the %s %q; the controls are %s", key, value, p.controls())
	return nil
}

func (p *widgetPage) control(name string) *pageModel { return p.find("description", name) }

// controls lists the names of the controls on show.
func (p *widgetPage) controls() string {
	var names []string
	for _, m := range p.shown() {
		if name, ok := m.state["description"].(string); ok {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// notes returns what is beneath the value, each with its type.
func (p *widgetPage) notes() string {
	var notes []string
	for _, note := range p.frame().Notes {
		notes = append(notes, fmt.Sprintf("output_type:%s %s", note.Type, note.PlainText()))
	}
	return fmt.Sprint(notes)
}

func (p *widgetPage) send(ctx context.Context, m *pageModel, data string, more bool) {
	p.Helper()
	event := jupyter.CommEvent{Kind: jupyter.CommReceived, Comm: m, CommMessage: jupyter.CommMessage{Data: []byte(data)}, More: more}
	if err := m.handler(ctx, event, p); err != nil {
		p.Fatal(err)
	}
}

func update(key string, value any) string {
	return fmt.Sprintf(`{"method": "update", "state": {%q: %v}}`, key, value)
}

// move sets a slider or a box.
func (p *widgetPage) move(name string, value any) {
	p.Helper()
	p.send(p.Context(), p.control(name), update("value", value), false)
}

func (p *widgetPage) choose(name string, index int) {
	p.Helper()
	p.send(p.Context(), p.control(name), update("index", index), false)
}

func (p *widgetPage) is(got, want string) {
	p.Helper()
	if got != want {
		p.Errorf("got %q, want %q", got, want)
	}
}

func (p *widgetPage) has(got string, wants ...string) {
	p.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			p.Errorf("%q is not in %q", want, got)
		}
	}
}
