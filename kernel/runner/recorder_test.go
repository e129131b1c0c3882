package runner

import (
	"testing"

	"metrolab/kernel/jupyter"
	"metrolab/notebooks/ipynb"
)

func TestRecorder(t *testing.T) {
	type events = []jupyter.Event
	stream := func(name, text string) jupyter.Event {
		return jupyter.Event{Kind: jupyter.StreamEvent, Stream: name, Text: text}
	}
	out := func(text string) jupyter.Event { return stream("stdout", text) }
	show := func(id, text string) jupyter.Event {
		return jupyter.Event{Kind: jupyter.DisplayEvent, DisplayID: id, Bundle: jupyter.Text(text)}
	}
	update := func(id, text string) jupyter.Event {
		return jupyter.Event{Kind: jupyter.UpdateEvent, DisplayID: id, Bundle: jupyter.Text(text)}
	}
	clearNow, clearLater := jupyter.Event{Kind: jupyter.ClearEvent}, jupyter.Event{Kind: jupyter.ClearEvent, Wait: true}

	for _, test := range []struct {
		name  string
		cells []events
		want  string
	}{
		{"neighbours merge", []events{{out("a"), out("b"), stream("stderr", "c"), out("d"), show("", "e"), out("f")}}, "[0] ab|c|d|e|f"},
		{"cells do not merge", []events{{out("a")}, {out("b")}}, "[0] a; [0] b"},
		{"an update does not split a stream", []events{{show("x", "a"), out("b"), update("x", "c"), out("d")}}, "[0] c|bd"},
		{"clear", []events{{out("a"), show("", "b"), out("c"), clearNow, out("d")}, {out("e"), clearNow}}, "[0] d; [0] "},
		{"clear waits for output", []events{{out("a"), clearLater, out("b"), out("c"), clearLater}, {out("d")}}, "[0] bc; [0] d"},
		{"updates reach earlier cells", []events{{show("x", "a"), show("y", "b")}, {show("x", "c")}, {update("x", "d")}}, "[0] d|b; [0] d; [0] "},
		{"showing again updates", []events{{show("x", "a"), show("x", "b"), show("", "c"), show("", "d")}}, "[0] b|b|c|d"},
		{"an update adds nothing", []events{{show("x", "a"), clearNow, update("x", "b"), update("y", "c")}}, "[0] "},
	} {
		var r recorder
		nb := new(ipynb.Notebook)
		for _, events := range test.cells {
			cell := &ipynb.Cell{Type: ipynb.Code}
			nb.Cells = append(nb.Cells, cell)
			r.begin(cell)
			for _, event := range events {
				r.apply(event)
			}
			r.end()
		}
		if got := summary(nb); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestRecorderKeepsOnlyTheTextOfAWidget(t *testing.T) {
	var r recorder
	cell := &ipynb.Cell{Type: ipynb.Code}
	r.begin(cell)
	r.apply(jupyter.Event{Kind: jupyter.DisplayEvent, Bundle: jupyter.Text("a = 1").WithJSON(ipynb.WidgetViewMIME, []byte("{}"))})
	if output := cell.Outputs[0]; len(output.Data) != 1 || output.PlainText() != "a = 1" {
		t.Errorf("recorded %s", output.Data)
	}
}
