package ipynb

import (
	"slices"
	"strings"
)

// The kernel marks with these types the displays that depend on the machine's
// speed. A cell's code cannot make them.
const (
	ProgressMIME = "application/vnd.metrolab.progress+json" // a progress bar
	TimingMIME   = "application/vnd.metrolab.timing+json"   // the line of %time
)

// DropTransients removes progress bars and displays that show nothing, and joins
// neighbouring streams of one name. A bar appears only if the machine is slow,
// and where a stream is cut depends on timing, so keeping either would make
// equal results give unequal files.
func (c *Cell) DropTransients() {
	var kept []*Output
	var text strings.Builder // of the last output kept, if that is a stream
	for _, output := range c.Outputs {
		switch last := len(kept) - 1; {
		case output.isBlank() || output.Data[ProgressMIME] != nil:
		case output.Type == Stream && last >= 0 && kept[last].Name == output.Name:
			if text.Len() == 0 {
				text.WriteString(kept[last].Text)
			}
			text.WriteString(output.Text)
			kept[last].Text = text.String()
		default:
			kept = append(kept, output)
			text.Reset()
		}
	}
	c.Outputs = kept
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

// TakeTimings removes from the cell's outputs what %time showed, and returns its text.
func (c *Cell) TakeTimings() (lines []string) {
	c.Outputs = slices.DeleteFunc(c.Outputs, func(output *Output) bool {
		isTiming := output.Data[TimingMIME] != nil
		if isTiming {
			lines = append(lines, output.PlainText())
		}
		return isTiming
	})
	return lines
}
