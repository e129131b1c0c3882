package kernel

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"metrolab/kernel/jupyter"
	"metrolab/notebooks/panel"
)

// request does what the extension does, and returns the answer.
func (p *widgetPage) request(r panel.Request) panel.Answer {
	p.Helper()
	return p.requestIn(p.Context(), r)
}

func (p *widgetPage) requestIn(ctx context.Context, r panel.Request) (answer panel.Answer) {
	p.Helper()
	comm := new(pageModel)
	event := jupyter.CommEvent{Kind: jupyter.CommOpened, Comm: comm, CommMessage: jupyter.CommMessage{Data: jupyter.Encode(r)}}
	if err := p.lang.CommTargets()[panel.Target](ctx, event, p); err != nil {
		p.Fatal(err)
	}
	if err := json.Unmarshal(comm.last.Data, &answer); err != nil || !comm.closed {
		p.Fatalf("the request was not closed with an answer: %v", err)
	}
	return answer
}

// link returns that of the latest cell's last output.
func (p *widgetPage) link() (link panel.Link) {
	p.Helper()
	if err := json.Unmarshal(p.outputs[len(p.outputs)-1].Metadata[panel.LinkKey], &link); err != nil {
		p.Fatal(err)
	}
	return link
}

// change sends a request to the latest panel.
func (p *widgetPage) change(r panel.Request) panel.Answer {
	p.Helper()
	r.Link = p.link()
	return p.request(r)
}

func (p *widgetPage) set(name string, value float64) {
	p.Helper()
	controls := p.frame().Controls
	i := slices.IndexFunc(controls, func(c panel.Control) bool { return c.Name == name })
	if i < 0 {
		p.Fatalf("%q is not among %v", name, controls)
	}
	p.change(panel.Request{Settings: []panel.Setting{{Key: controls[i].Key(), Value: value}}})
}

// runAt runs a cell as the extension does.
func (p *widgetPage) runAt(code string, states ...panel.State) {
	p.Helper()
	p.request(panel.Request{Cell: "cell", States: states})
	if err := p.try("cell", code); err != nil {
		p.Fatalf("%s\nfails: %v", code, err)
	}
}

func TestEveryFormOfAPanelHasTheValuesOfItsPicture(t *testing.T) {
	p := newWidgetPage(t)
	p.runAt(`lab.Slider("<k>", 0.05, 1, func(k float64) any { return fig.Line(nil, []float64{0, k}) })`)
	p.set("<k>", 0.1)
	p.is(fmt.Sprint(len(p.outputs), len(p.models)), "1 0")
	picture, _ := p.outputs[0].Text("image/png")
	page, _ := p.outputs[0].Text("text/html")
	p.has(p.outputs[0].plain(), "Controls: <k> = 0.1\n")
	p.has(page, "Controls: &lt;k&gt; = 0.1<", picture)

	p.run(`fig.Line(nil, []float64{0, 0.1})`)
	if alone, _ := p.value().Text("image/png"); alone != picture {
		t.Error("the panel's picture is not that of its value")
	}
}

func TestCellStartsWhereItWasSaved(t *testing.T) {
	const cell = `lab.Interact(func(c *lab.Controls) any {
		n := c.IntSlider("n", 1, 9, 5)
		if c.Dropdown("show", "all", "n") == "n" { return n }
		return fmt.Sprint(c.IntSlider("k", 0, n, n/2), c.LogSlider("kT", 0.05, 1, 0.2))
	})`
	p := newWidgetPage(t)
	p.runAt(cell)
	p.set("n", 8) // k stays at 2, which is no longer its start
	p.set("kT", 1.0/3)
	shown, saved := p.value().plain(), p.frame().State
	p.set("show", 1)
	hidden := p.frame().State

	p = newWidgetPage(t)
	p.runAt(cell, saved)
	p.is(p.value().plain(), shown)
	p.is(shown, `"2 0.3333333333333333"`)
	p.runAt(cell, hidden)
	p.runAt(cell, p.frame().State)
	p.is(p.frame().Caption, "n = 8, show = n")
	p.set("show", 0)
	p.is(p.value().plain(), shown)

	p.runAt(strings.Replace(cell, "0.2", "0.4", 1), saved)
	p.is(p.frame().Caption, "n = 8, show = all, k = 2, kT = 0.4")
	p.runAt(strings.Replace(cell, `"all", "n"`, `"all", "new", "n"`, 1), hidden)
	p.is(p.frame().Caption, "n = 8, show = n")
	p.runAt(strings.Replace(cell, "1, 9, 5", "1, 6, 5", 1), hidden)
	p.is(p.frame().Caption, "n = 6, show = n")
	p.change(panel.Request{Reset: true})
	p.is(fmt.Sprint(p.frame().Caption, len(p.frame().State.Settings)), "n = 5, show = all, k = 2, kT = 0.20")
}

func TestEachPanelOfACellFindsItsState(t *testing.T) {
	const a, n = "lab.IntSlider(`a`, 0, 9, func(v int) any { return v })\n", "lab.IntSlider(`n`, 0, 9, func(v int) any { return v })\n"
	p := newWidgetPage(t)
	for _, c := range []struct{ before, after, want string }{
		{a + n, n, "n = 4"},
		{n, a + n, "n = 4"},
		{n + n, n + n, "n = 4"},
		{n + n, n, "n = 0"},
		{n, `lab.Interact(func(c *lab.Controls) any { return c.IntSlider("a", 0, 9, 0) + c.IntSlider("n", 0, 9, 0) })`, "a = 0, n = 4"},
	} {
		p.runAt(c.before)
		p.set("n", 4)
		p.runAt(c.after, p.frame().State)
		p.is(p.frame().Caption, c.want)
	}
}

func TestCellStartsWithAChangeThatWasOnItsWay(t *testing.T) {
	const cell = `lab.Interact(func(c *lab.Controls) any { return c.IntSlider("n", 0, 9, 0) * c.IntSlider("n", 0, 9, 3) })`
	p := newWidgetPage(t)
	p.runAt(cell)
	shown := p.frame().State
	p.set("n", 5)
	p.request(panel.Request{Cell: "cell", States: []panel.State{shown}, Live: []string{p.link().Display}})
	p.is(fmt.Sprint(p.try("cell", cell), " ", p.value().plain()), "<nil> 25")
}

func TestLaterChangesWin(t *testing.T) {
	p := newWidgetPage(t)
	p.runAt(`broken := false
	lab.Interact(func(c *lab.Controls) any {
		if c.IntSlider("n", 0, 9, 0) == 1 || broken { panic("no") }
		x, y := c.Point("p", 0.5, 0.5)
		return fig.Scatter([]float64{x}, []float64{y})
	})`)
	p.set("n", 1)
	p.change(panel.Request{Click: &panel.Point{X: 0.25, Y: 0.25}})
	p.set("p x", 0.9)
	p.set("n", 2)
	p.is(p.frame().Caption, "n = 2, p x = 0.9, p y = 0.25")
	p.change(panel.Request{Reset: true, Settings: []panel.Setting{{Key: p.frame().Controls[0].Key(), Value: 7}}})
	p.is(p.frame().Caption, "n = 7, p x = 0.5, p y = 0.5")

	shown := p.outputs
	p.run("broken = true")
	p.outputs = shown
	p.change(panel.Request{Reset: true})
	p.is(fmt.Sprint(p.frame().Controls), "[n = 0 p x = 0.5 p y = 0.5]")
}

func TestLiveOutlastsItsCall(t *testing.T) {
	p := newWidgetPage(t)
	p.runAt(`var note, value *lab.Display
	lab.Checkbox("b", func(bool) any { note, value = lab.Live(1), lab.Live(2); return nil })`)
	shown := p.outputs
	p.run("note.Update(3); value.Update(4)")
	p.outputs = shown
	p.is(p.value().plain()+p.notes(), "4[output_type:display_data 3]")
}

func TestFailureKeepsThePictureWithItsValues(t *testing.T) {
	p := newWidgetPage(t)
	p.runAt(`lab.IntSlider("n", -3, 3, func(n int) any { return 12 / n })`)
	p.set("n", 2)
	p.set("n", 0)
	f := p.frame()
	p.is(fmt.Sprint(f.Stale, f.Controls, f.Caption, " ", f.State.Settings[0].Value, " ", p.value().plain()), "true [n = 0]n = 2 2 6")
}

func TestReloadedPageCatchesUp(t *testing.T) {
	p := newWidgetPage(t)
	p.runAt(`calls := 0; lab.IntSlider("n", 0, 9, func(n int) any { calls++; return calls })`)
	saved := p.link()
	p.set("n", 4)
	p.updates = nil
	p.change(panel.Request{})
	p.is(fmt.Sprint(len(p.updates)), "0")
	p.request(panel.Request{Link: saved})
	p.is(fmt.Sprint(len(p.updates), " ", p.value().plain()), "1 2")
	p.runAt("1")
	p.is(fmt.Sprint(p.request(panel.Request{Link: saved}).Gone), "true")
}

func TestLiveMovesInTheFirstCall(t *testing.T) {
	p := newWidgetPage(t)
	p.runAt(`import "time"
	lab.Checkbox("b", func(bool) any {
		d := lab.Live("first")
		d.Update("second")
		time.Sleep(time.Second)
		d.Update("third")
		return nil
	})`)
	p.has(string(p.updates[0].Data["text/plain"]), "second")
	p.is(p.value().plain()+p.notes(), `"third"[]`)
}

func TestZoomDoesNotCallTheFunction(t *testing.T) {
	const cell = `lab.Slider("a", 1, 3, func(a float64) any {
		calls++
		return fig.Curve(func(x float64) float64 { return a * x }, 0, 10)
	})`
	p := newWidgetPage(t)
	p.run("calls := 0")
	p.runAt(cell)
	whole, key := p.value().Data["image/png"], p.frame().Regions[0].Key
	span := func() string { x := p.frame().Regions[0].X; return fmt.Sprint(x.Min, x.Max) }
	p.change(panel.Request{Looks: map[string]*panel.Look{key: {X: [2]float64{2, 3}}, "no plot": {Turned: true}}})
	zoomed, saved := p.value().Data["image/png"], p.frame().State
	p.is(fmt.Sprint(span(), " ", len(saved.Looks), bytes.Equal(whole, zoomed)), "2 3 1 false")
	interrupted, interrupt := context.WithCancel(t.Context())
	interrupt()
	p.requestIn(interrupted, panel.Request{Link: p.link(), Looks: map[string]*panel.Look{key: {X: [2]float64{2, 3 + 1e-12}}}})
	p.is(fmt.Sprint(p.frame().Stale, p.notes()), "false[]")
	p.change(panel.Request{Looks: map[string]*panel.Look{key: {X: [2]float64{2, 3}}}})
	p.set("a", 3)
	p.is(span(), "2 3")

	p.runAt(cell, saved)
	if !bytes.Equal(zoomed, p.value().Data["image/png"]) {
		t.Error("the saved state gives another picture")
	}
	p.change(panel.Request{Looks: map[string]*panel.Look{key: nil}})
	if !bytes.Equal(whole, p.value().Data["image/png"]) {
		t.Error("the whole view does not come back")
	}
	p.run("calls")
	p.is(p.value().plain(), "3")
}

func TestPointerReadsAMode(t *testing.T) {
	p := newWidgetPage(t)
	p.runAt(`s := lab.Eigen(lab.Grid(4, metro.Density(func(float64) float64 { return 1 }).On(0, 1)), 1)
		lab.Checkbox("b", func(bool) any { return fig.Mode(s, 1) })`)
	reading := p.change(panel.Request{Read: &panel.Point{X: 0.125}}).Reading
	p.has(reading, fmt.Sprintf("%.4g", math.Sqrt2*math.Cos(math.Pi/8)), "π = 0.25")
	p.is(p.change(panel.Request{Read: &panel.Point{Region: 7}, Click: &panel.Point{Region: -1}}).Reading, "")
}

func TestClickOnAModePlaysTheRelaxation(t *testing.T) {
	p := newWidgetPage(t)
	p.runAt(`lab.Explore(lab.Grid(4, metro.Density(math.Exp).On(0, 1)))`)
	p.is(p.change(panel.Request{Click: &panel.Point{Region: 1, X: 0.5, Y: 100}}).Play+p.frame().Caption, "view = φ, mode = 3")
	for _, x := range []float64{0.375, 0.875} {
		p.is(p.change(panel.Request{Click: &panel.Point{X: x}}).Play, "time")
		p.is(p.frame().Caption, fmt.Sprint("view = relaxation to π, time = 0, start x = ", x))
		p.set("time", 20)
	}
}

func TestClickMovesAPoint(t *testing.T) {
	p := newWidgetPage(t)
	p.runAt(`lab.Interact(func(c *lab.Controls) any {
		x, y := c.Point("A", 0, 0)
		u, v := c.Point("B", 1, 1)
		w, _ := c.PointIn(1, "C", 0.5, 0)
		return fig.Panels(fig.Line([]float64{x, u}, []float64{y, v}), fig.Line(nil, []float64{0, w}))
	})`)
	p.change(panel.Request{Click: &panel.Point{X: 0.25, Y: 0.75}})
	p.set("a click on plot 0 moves", 1)
	p.change(panel.Request{Click: &panel.Point{X: 0.5, Y: 0.875}})
	p.change(panel.Request{Click: &panel.Point{Region: 1, X: 0.125, Y: 0.25}})
	p.is(p.frame().Caption, "A x = 0.25, A y = 0.75, B x = 0.5, B y = 0.875, C x = 0.125, C y = 0.25, a click on plot 0 moves = B")

	for code, want := range map[string]string{`c.Point("A", 0, math.Inf(1))`: `"A y" starts at +Inf`, `c.PointIn(-1, "A", 0, 0)`: "count the plots from 0"} {
		p.has(fmt.Sprint(p.try("", "lab.Interact(func(c *lab.Controls) any { "+code+"; return 0 })")), want)
	}
}

func TestExactSettingsNeedNoEarlierFrame(t *testing.T) {
	p := newWidgetPage(t)
	p.runAt(`lab.Interact(func(c *lab.Controls) any { n := c.IntSlider("n", 1, 9, 2); return c.IntSlider("k", 0, n, n/2) })`)
	n, k := panel.Key{Kind: panel.IntSlider, Name: "n"}, panel.Key{Kind: panel.IntSlider, Name: "k"}
	p.change(panel.Request{Exactly: []panel.Setting{{Key: n, Value: 8}, {Key: k, Value: 7}}})
	p.is(p.frame().Caption, "n = 8, k = 7")
	p.change(panel.Request{Exactly: []panel.Setting{{Key: n, Value: 6}}})
	p.is(p.frame().Caption, "n = 6, k = 3")
}
