package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2/maybe"

	"metrolab/install"
	"metrolab/kernel/runner"
	"metrolab/notebooks/ipynb"
	"metrolab/notebooks/page"
)

const runDetails = `
The cells run in order in a fresh kernel, in the notebook's folder, until one
fails. Without -o their text is printed and no file is written.

Options:
  -o OUT.ipynb   save the notebook with its new outputs
  -o OUT.html    save it as one web page that needs no network

After a failing cell OUT holds the results up to the error, unless OUT is the
notebook itself, which is replaced only by a complete run.
`

func run(in invocation) error {
	var output string
	flags := newFlags()
	pathFlag(flags, "o", &output)
	pathFlag(flags, "output", &output)
	operands, err := in.parse(flags, 1, 1)
	if err != nil {
		return err
	}
	input := operands[0]
	if output != "" {
		if err := checkOutput(input, output); err != nil {
			return err
		}
	}
	nb, err := ipynb.ReadFile(input)
	if err != nil {
		return err
	}
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	opts := runner.Options{
		Command:    []string{executable, "kernel"},
		Kernelspec: ipynb.Kernelspec{Name: install.KernelName, DisplayName: install.DisplayName, Language: install.Language},
		Dir:        filepath.Dir(input),
		Log:        os.Stderr,
	}
	if output == "" {
		opts.CellDone = printOutputs
	}

	return interruptibly(func(ctx context.Context) error {
		err := runner.Execute(ctx, nb, opts)
		var failed *runner.CellError
		switch {
		case output == "" && errors.As(err, &failed):
			printUntilError(nb.Cells[failed.Number-1])
		case output == "" || ctx.Err() != nil:
		case err == nil:
			return save(nb, input, output)
		case errors.As(err, &failed) && !sameFile(input, output):
			err = errors.Join(err, save(nb, input, output))
		}
		if err != nil {
			return fmt.Errorf("%s: %w", input, err)
		}
		return nil
	})
}

// checkOutput finds, before a long run, what would prevent saving it.
func checkOutput(input, output string) error {
	if !isPage(output) && !strings.EqualFold(filepath.Ext(output), ".ipynb") {
		return usagef("cannot tell the format of %q: end its name in .ipynb or .html", output)
	}
	if isPage(output) && sameFile(input, output) {
		return fmt.Errorf("%s is the notebook itself: choose another name for the page", output)
	}
	if isDir(output) {
		return fmt.Errorf("%s is a folder: name a file after -o", output)
	}
	dir := filepath.Dir(followLinks(output))
	if !isDir(dir) {
		return fmt.Errorf("cannot write %s: make the folder %s first", output, dir)
	}
	probe, err := os.CreateTemp(dir, ".metrolab-")
	if err != nil {
		return fmt.Errorf("cannot write in the folder %s: %w", dir, errors.Unwrap(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

func save(nb *ipynb.Notebook, input, output string) error {
	content, err := encode(nb, input, output)
	if err == nil {
		err = maybe.WriteFile(followLinks(output), content, 0o666)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", output, err)
	}
	fmt.Println("Wrote", output)
	return nil
}

func encode(nb *ipynb.Notebook, input, output string) ([]byte, error) {
	if !isPage(output) {
		return nb.Encode(), nil
	}
	name := strings.TrimSuffix(filepath.Base(input), filepath.Ext(input))
	return page.Render(nb, page.Options{Name: name, Dir: filepath.Dir(input)})
}

func isPage(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".html" || extension == ".htm"
}

// followLinks keeps a replacement by renaming from turning a link into a file.
func followLinks(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func printOutputs(cell *ipynb.Cell) {
	for _, output := range cell.Outputs {
		printOutput(output)
	}
}

// printUntilError leaves the error itself to the final message.
func printUntilError(cell *ipynb.Cell) {
	for _, output := range cell.Outputs {
		if output.Type != ipynb.Error {
			printOutput(output)
		}
	}
}

func printOutput(output *ipynb.Output) {
	var w io.Writer = os.Stdout
	if output.Type == ipynb.Error || output.Name == "stderr" {
		w = os.Stderr
	}
	if text := output.PlainText(); text != "" {
		fmt.Fprintln(w, strings.TrimSuffix(text, "\n"))
	}
}
