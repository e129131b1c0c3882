package runner

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"metrolab/kernel/jupyter"
	"metrolab/notebooks/ipynb"
)

// Options says which kernel to run, and where.
type Options struct {
	// Command starts the kernel. The path of a connection file is appended.
	Command []string
	// Kernelspec describes that kernel, and is recorded in the notebook.
	Kernelspec ipynb.Kernelspec
	// Dir is the kernel's working folder. Jupyter uses the notebook's.
	Dir string
	// Log receives what the kernel's process prints outside the protocol, such
	// as its last words. It may be nil.
	Log io.Writer
	// CellDone, if not nil, is called after each cell that does not stop the run.
	CellDone func(*ipynb.Cell)
}

// A CellError is the failure of a cell's code.
type CellError struct {
	// Number is the cell's place in the notebook, counting cells of every type
	// from 1.
	Number int
	// Count is the cell's execution count, which front ends show beside it.
	Count int
	Err   *jupyter.Error
}

// Error names the cell and gives its traceback.
func (e *CellError) Error() string {
	return fmt.Sprintf("cell %d (In [%d]) failed:\n%s", e.Number, e.Count, strings.TrimRight(errorOutput(e.Err).PlainText(), "\n"))
}

// Unwrap returns the kernel's error.
func (e *CellError) Unwrap() error { return e.Err }

// Execute runs the code cells of nb in order in a fresh kernel, and replaces
// their outputs. The kernel and its files are gone when it returns.
//
// It stops at the first cell that fails, with a [*CellError]; nb then holds the
// outputs up to that error, and none after it. After any other error, such as a
// notebook in another language, the death of the kernel or the end of ctx, nb is
// not worth saving.
func Execute(ctx context.Context, nb *ipynb.Notebook, opts Options) error {
	if err := checkLanguage(nb.Kernelspec(), opts.Kernelspec); err != nil {
		return err
	}
	kernel, err := start(ctx, opts)
	if err != nil {
		return err
	}
	defer kernel.stop()

	nb.ClearOutputs()
	nb.SetKernelspec(opts.Kernelspec)
	if nb.Metadata["language_info"], err = json.Marshal(kernel.client.Info().Language); err != nil {
		return err
	}

	var outputs recorder
	defer dropBlanks(nb) // Not sooner: a later cell may fill a blank display.
	for i, cell := range nb.Cells {
		if cell.Type != ipynb.Code || strings.TrimSpace(cell.Source) == "" || cell.HasTag("skip-execution") {
			continue
		}
		outputs.begin(cell)
		reply, err := kernel.execute(cell.Source, outputs.apply)
		outputs.end()
		if err != nil {
			return fmt.Errorf("cell %d: %w", i+1, err)
		}
		cell.ExecutionCount = reply.Count
		if reply.Error != nil && !cell.HasTag("raises-exception") {
			return &CellError{Number: i + 1, Count: reply.Count, Err: reply.Error}
		}
		if opts.CellDone != nil {
			opts.CellDone(cell)
		}
	}
	return nil
}

// checkLanguage accepts a notebook that names our kernel, our language under
// any kernel, or nothing at all.
func checkLanguage(wanted, ours ipynb.Kernelspec) error {
	remedy := fmt.Sprintf("if its cells are for this kernel, choose %q in Jupyter and save it", ours.DisplayName)
	switch {
	case wanted.Name == ours.Name || strings.EqualFold(wanted.Language, ours.Language):
		return nil
	case wanted.Language != "":
		return fmt.Errorf("the notebook's language is %q, not %q: %s", wanted.Language, ours.Language, remedy)
	case wanted.Name != "":
		return fmt.Errorf("the notebook is for the kernel %q, not %q: %s", wanted.Name, ours.Name, remedy)
	}
	return nil
}
