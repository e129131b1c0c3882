package compare

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"metrolab/notebooks/ipynb"
	"metrolab/notebooks/panel"
)

// A Difference is a cell whose outputs were not reproduced.
type Difference struct {
	// Number is the cell's place in the notebook, counting cells of every type
	// from 1.
	Number int
	Source string
	// Details says how the outputs differ, a line at a time.
	Details []string
}

// sourceLines is how much of a cell's source a report shows.
const sourceLines = 8

// String shows the cell and the difference.
func (d Difference) String() string {
	source := strings.Split(strings.TrimSpace(d.Source), "\n")
	if len(source) > sourceLines {
		source = append(source[:sourceLines], "…")
	}
	return fmt.Sprintf("cell %d differs:\n    | %s\n  %s", d.Number, strings.Join(source, "\n    | "), strings.Join(d.Details, "\n  "))
}

// Notebooks returns the cells whose outputs differ between two runs of one
// notebook, which must have the same cells. Those that have opted out (see
// [ipynb.Cell.IsChecked]) are passed over. Neither notebook is changed.
func Notebooks(stored, fresh *ipynb.Notebook) []Difference {
	counts := pairCounts(stored, fresh)
	var differences []Difference
	for i, cell := range fresh.Cells {
		if !cell.IsChecked() {
			continue
		}
		was, is := takePanelsApart(results(stored.Cells[i]), results(cell))
		if details := compareOutputs(was, is, counts); details != nil {
			differences = append(differences, Difference{i + 1, cell.Source, details})
		}
	}
	return differences
}

// results returns the cell's outputs without those that depend on speed or on the front end.
func results(cell *ipynb.Cell) []*ipynb.Output {
	own := new(ipynb.Cell)
	for _, output := range cell.Outputs {
		if !panel.IsHint(output) {
			own.Outputs = append(own.Outputs, new(*output))
		}
	}
	own.TakeTimings()
	own.DropTransients()
	return own.Outputs
}

// A renaming leads from the name that the kernel gave each cell in the stored run,
// "cell" and its execution count, to its name in the fresh run.
type renaming map[string]string

var cellName = regexp.MustCompile(`\bcell \d+\b`)

func pairCounts(stored, fresh *ipynb.Notebook) renaming {
	names := renaming{}
	for i, cell := range fresh.Cells {
		if was, is := stored.Cells[i].ExecutionCount, cell.ExecutionCount; was > 0 && is > 0 {
			names[fmt.Sprint("cell ", was)] = fmt.Sprint("cell ", is)
		}
	}
	return names
}

// compareText compares text in which the kernel may have named cells, as it does in
// errors and in the answer to %why.
func (r renaming) compareText(stored, fresh string) []string {
	renamed := cellName.ReplaceAllStringFunc(stored, func(name string) string { return cmp.Or(r[name], name) })
	if renamed != stored && compareText(renamed, fresh) == nil {
		return nil
	}
	return compareText(stored, fresh)
}

func compareOutputs(stored, fresh []*ipynb.Output, counts renaming) (details []string) {
	if len(fresh) == len(stored)+1 && fresh[len(stored)].Paged {
		fresh = fresh[:len(stored)] // Whatever stored the outputs had no pager.
	}
	if was, is := kinds(stored), kinds(fresh); was != is {
		details = []string{"stored: " + excerpt(was, 0), "fresh:  " + excerpt(is, 0)}
		return append(details, compareText(plainText(stored), plainText(fresh))...)
	}
	for i := range stored {
		details = append(details, compareOutput(stored[i], fresh[i], counts)...)
	}
	return details
}

// kinds describes a cell's outputs by kind, in order.
func kinds(outputs []*ipynb.Output) string {
	if len(outputs) == 0 {
		return "no output"
	}
	names := make([]string, len(outputs))
	for i, output := range outputs {
		switch {
		case output.Type == ipynb.Stream:
			names[i] = "text on " + output.Name
		case output.Type == ipynb.Error:
			names[i] = "an error"
		case slices.ContainsFunc(forms(output), isPicture):
			names[i] = "a picture"
		default:
			names[i] = "a value"
		}
	}
	return strings.Join(names, ", ")
}

func plainText(outputs []*ipynb.Output) string {
	var text strings.Builder
	for _, output := range outputs {
		text.WriteString(strings.TrimSuffix(output.PlainText(), "\n") + "\n")
	}
	return text.String()
}

// forms returns the MIME types of an output's results. Those of vendors hold
// widget ids and the private notes of editors.
func forms(output *ipynb.Output) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(output.Data)), func(mime string) bool {
		return strings.HasPrefix(mime, "application/vnd.")
	})
}

func compareOutput(stored, fresh *ipynb.Output, counts renaming) []string {
	switch stored.Type {
	case ipynb.Stream:
		return compareText(stored.ColouredText(), fresh.ColouredText())
	case ipynb.Error: // The traceback adds only places and their source.
		return counts.compareText(stored.ErrorName+": "+stored.ErrorValue, fresh.ErrorName+": "+fresh.ErrorValue)
	}
	details := counts.compareText(content(stored, "text/plain"), content(fresh, "text/plain"))
	if was, is := forms(stored), forms(fresh); !slices.Equal(was, is) {
		return append(details, "stored as "+strings.Join(was, ", "), "fresh as  "+strings.Join(is, ", "))
	}
	for _, mime := range forms(fresh) {
		was, is := content(stored, mime), content(fresh, mime)
		switch {
		case was == is || mime == "text/plain":
		case isPicture(mime):
			if problem := comparePictures(was, is); problem != "" {
				details = append(details, fmt.Sprintf("the picture %.80q: %s", fresh.PlainText(), problem))
			}
		case details == nil: // Otherwise the plain text has shown it better.
			details = counts.compareText(was, is)
		}
	}
	return details
}

func content(output *ipynb.Output, mime string) string {
	if text, ok := output.Data.Text(mime); ok {
		return text
	}
	return string(output.Data[mime])
}
