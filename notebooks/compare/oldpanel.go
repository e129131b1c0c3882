package compare

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"metrolab/notebooks/ipynb"
	"metrolab/notebooks/panel"
)

// Version 0.1 stored a panel as two outputs. The first has the caption between these two texts, and then
// what the call printed. The second is the value.
const (
	oldPrefix = "Controls: "
	oldSuffix = " (run this cell in JupyterLab to move them)"
)

// oldCaption returns the caption of an output that is the first of those two.
func oldCaption(output *ipynb.Output) (caption string, ok bool) {
	text, hasPrefix := strings.CutPrefix(output.PlainText(), oldPrefix)
	caption, _, hasSuffix := strings.Cut(text, oldSuffix)
	return caption, output.Type == ipynb.DisplayData && hasPrefix && hasSuffix
}

// oldOutputs returns what version 0.1 would have stored for a frame. Only the controls that the stored caption
// names are listed, since the explorer has more than it had.
func oldOutputs(f panel.Frame, stored string) []*ipynb.Output {
	place := func(c panel.Control) int { return strings.Index(", "+stored, ", "+c.Name+" = ") }
	controls := slices.DeleteFunc(slices.Clone(f.Controls), func(c panel.Control) bool { return place(c) < 0 })
	slices.SortStableFunc(controls, func(a, b panel.Control) int { return place(a) - place(b) })
	values := make([]string, len(controls))
	for i, c := range controls {
		if values[i] = c.String(); c.Continuous() {
			values[i] = fmt.Sprintf("%s = %.6g", c.Name, c.Value)
		}
	}

	text := oldPrefix + strings.Join(values, ", ") + oldSuffix + "\n"
	cell := &ipynb.Cell{Outputs: []*ipynb.Output{{Type: ipynb.DisplayData}}}
	if f.Value != nil {
		cell.Outputs = append(cell.Outputs, f.Value)
	}
	for _, note := range f.Notes {
		switch note.Type {
		case ipynb.Error:
			cell.Outputs = append(cell.Outputs, note)
		case ipynb.Stream:
			text += note.Text
		default:
			text += content(note, "text/plain") + "\n"
		}
	}
	encoded, _ := json.Marshal(strings.TrimRight(text, "\n")) // A string always can be.
	cell.Outputs[0].Data = ipynb.Bundle{"text/plain": encoded}
	cell.DropTransients()
	return cell.Outputs
}
