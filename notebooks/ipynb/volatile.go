package ipynb

import "regexp"

// ProgressMIME marks the display of a progress bar.
const ProgressMIME = "application/vnd.metrolab.progress+json"

// DropTransients removes progress bars and displays that show nothing, and joins
// neighbouring streams of one name. A bar appears only if the machine is slow,
// and where a stream is cut depends on timing, so keeping either would make
// equal results give unequal files.
func (nb *Notebook) DropTransients() {
	for _, cell := range nb.Cells {
		var kept []*Output
		for _, output := range cell.Outputs {
			switch last := len(kept) - 1; {
			case output.isBlank() || output.Data[ProgressMIME] != nil:
			case output.Type == Stream && last >= 0 && kept[last].Name == output.Name:
				kept[last].Text += output.Text
			default:
				kept = append(kept, output)
			}
		}
		cell.Outputs = kept
	}
}

// isBlank reports whether o is a display whose every form is empty text or an
// empty object, which is how a kernel marks a display's kind.
func (o *Output) isBlank() bool {
	for mime, raw := range o.Data {
		if text, isText := o.Data.Text(mime); text != "" || !isText && string(raw) != "{}" {
			return false
		}
	}
	return o.Type == DisplayData
}

var (
	timedCell = regexp.MustCompile(`^[\s\x{FEFF}]*%%?time\b`)
	wallTime  = regexp.MustCompile(`Wall time: [0-9][0-9.hmsµn]*\n`)
)

// TakeTiming removes from the cell's output the line that %time printed, and
// returns it, or else "".
func (c *Cell) TakeTiming() string {
	if !timedCell.MatchString(c.Source) {
		return ""
	}
	for i := len(c.Outputs) - 1; i >= 0; i-- {
		output := c.Outputs[i]
		found := wallTime.FindAllStringIndex(output.Text, -1)
		if found == nil {
			continue
		}
		at := found[len(found)-1]
		line := output.Text[at[0] : at[1]-1]
		if output.Text = output.Text[:at[0]] + output.Text[at[1]:]; output.Text == "" {
			c.Outputs = append(c.Outputs[:i], c.Outputs[i+1:]...)
		}
		return line
	}
	return ""
}
