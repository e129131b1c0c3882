package metro

import (
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"

	"metrolab/notebooks/atomicfile"
)

// WriteCSV writes a row for each draw: its chain, its step or time, and its coordinates, with all
// their digits. A name that a spreadsheet would run as a formula gets an apostrophe before it.
func (r *Run) WriteCSV(w io.Writer) error {
	spacing, unit := r.Spacing()
	row := []string{"chain", unit}
	for _, name := range r.names {
		if strings.IndexAny(strings.TrimLeft(name, " "), "=+-@\t\r\n") == 0 {
			name = "'" + name
		}
		row = append(row, name)
	}
	out, draws := csv.NewWriter(w), r.Steps()
	if err := out.Write(row); err != nil {
		return err
	}
	for chain, c := range r.draws.Chains {
		row[0] = strconv.Itoa(chain)
		for n := range draws {
			row[1] = strconv.FormatFloat(float64(n+1)*spacing, 'g', 15, 64)
			for i := range r.names {
				row[2+i] = strconv.FormatFloat(c.Values[i*draws+n], 'g', -1, 64)
			}
			if err := out.Write(row); err != nil {
				return err
			}
		}
	}
	out.Flush()
	return out.Error()
}

// SaveCSV writes the draws to a file as [Run.WriteCSV] does. The file is replaced in one step, so a
// failure or an interrupt leaves the old one whole. A symbolic link is followed.
func (r *Run) SaveCSV(path string) error {
	if err := atomicfile.Stream(path, r.WriteCSV); err != nil {
		return fmt.Errorf("metro: %w", err)
	}
	return nil
}
