package runner

import (
	"strings"

	"metrolab/kernel/jupyter"
	"metrolab/notebooks/ipynb"
)

// A recorder turns a kernel's events into the outputs that a front end would be
// left showing. The zero value is ready for begin.
type recorder struct {
	cell         *ipynb.Cell
	clearPending bool

	// The cell's last output while it is a stream that may still grow.
	stream *ipynb.Output
	text   strings.Builder

	// The outputs, in any cell, that an update with each display id replaces.
	displays map[string][]*ipynb.Output
}

// begin directs new outputs to cell, until end.
func (r *recorder) begin(cell *ipynb.Cell) {
	r.cell, r.clearPending = cell, false
}

func (r *recorder) end() {
	r.closeStream()
}

func (r *recorder) apply(event jupyter.Event) {
	switch event.Kind {
	case jupyter.ClearEvent:
		if r.clearPending = event.Wait; !event.Wait {
			r.clear()
		}
	case jupyter.UpdateEvent:
		r.update(event)
	case jupyter.StreamEvent:
		if r.stream == nil || r.stream.Name != event.Stream || r.clearPending {
			r.stream = r.add(&ipynb.Output{Type: ipynb.Stream, Name: event.Stream})
		}
		r.text.WriteString(event.Text)
	case jupyter.DisplayEvent:
		r.display(&ipynb.Output{Type: ipynb.DisplayData}, event)
	case jupyter.ResultEvent:
		r.display(&ipynb.Output{Type: ipynb.ExecuteResult, ExecutionCount: event.Count}, event)
	case jupyter.ErrorEvent:
		r.add(errorOutput(event.Error))
	}
}

// page adds what a cell sent to the pager, as JupyterLab does.
func (r *recorder) page(page jupyter.Bundle) {
	r.add(&ipynb.Output{Type: ipynb.DisplayData, Data: page.Data, Paged: true})
}

func (r *recorder) add(output *ipynb.Output) *ipynb.Output {
	r.closeStream()
	if r.clearPending {
		r.clear()
	}
	r.cell.Outputs = append(r.cell.Outputs, output)
	return output
}

func (r *recorder) clear() {
	r.closeStream()
	r.cell.Outputs, r.clearPending = nil, false
}

func (r *recorder) closeStream() {
	if r.stream != nil {
		r.stream.Text = r.text.String()
	}
	r.stream = nil
	r.text.Reset()
}

// display adds an output. As in Jupyter, showing an id again also updates the
// places where it was shown before.
func (r *recorder) display(output *ipynb.Output, event jupyter.Event) {
	delete(event.Bundle.Data, ipynb.WidgetViewMIME) // a widget ends with its kernel, and leaves its plain text
	output.Data, output.Metadata = event.Bundle.Data, event.Bundle.Metadata
	r.add(output)
	if event.DisplayID == "" {
		return
	}
	r.update(event)
	if r.displays == nil {
		r.displays = make(map[string][]*ipynb.Output)
	}
	r.displays[event.DisplayID] = append(r.displays[event.DisplayID], output)
}

func (r *recorder) update(event jupyter.Event) {
	for _, output := range r.displays[event.DisplayID] {
		output.Data, output.Metadata = event.Bundle.Data, event.Bundle.Metadata
	}
}

func errorOutput(err *jupyter.Error) *ipynb.Output {
	return &ipynb.Output{Type: ipynb.Error, ErrorName: err.Name, ErrorValue: err.Value, Traceback: err.Traceback}
}
