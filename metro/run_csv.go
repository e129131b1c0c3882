package metro

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"metrolab/metro/internal/budget"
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
	for chain, c := range r.chains {
		row[0] = strconv.Itoa(chain)
		for n := range draws {
			row[1] = strconv.FormatFloat(float64(n+1)*spacing, 'g', 15, 64)
			for i := range r.names {
				row[2+i] = strconv.FormatFloat(c.values[i*draws+n], 'g', -1, 64)
			}
			if err := out.Write(row); err != nil {
				return err
			}
		}
	}
	out.Flush()
	return out.Error()
}

// SaveCSV writes the draws to a file as [Run.WriteCSV] does. The file is replaced in one step where
// the system allows, so a failure leaves the old one whole.
func (r *Run) SaveCSV(path string) error {
	const bytesPerNumber = 3 * 20 // as text, in a buffer that grows by doubling
	if budget.Check("saving", bytesPerNumber*float64(r.Chains())*float64(r.Steps())*float64(r.Dim()+1)) != nil {
		return fmt.Errorf("metro: the text of %d draws would not fit in memory: raise Walk.Thin, or stream it with WriteCSV", r.Chains()*r.Steps())
	}
	var text bytes.Buffer
	if err := r.WriteCSV(&text); err != nil {
		return err
	}
	switch err := maybe.WriteFile(path, text.Bytes(), 0o666); {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("metro: cannot save %q: %w: create the folder %q first", path, fs.ErrNotExist, filepath.Dir(path))
	case err != nil:
		return fmt.Errorf("metro: cannot save %q: %w", path, err)
	}
	return nil
}
