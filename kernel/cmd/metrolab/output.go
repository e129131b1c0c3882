package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"metrolab/notebooks/atomicfile"
	"metrolab/notebooks/ipynb"
	"metrolab/notebooks/page"
	"metrolab/notebooks/panel"
)

// namePlace stands, after -o, for the name of each notebook.
const namePlace = "{}"

// A job is a notebook to run, and where to save it, if anywhere.
type job struct {
	input, output string
	replaces      fingerprint                   // of what the output held before the run
	albums        map[*ipynb.Output]*page.Album // for a page, once they are drawn
}

// plan gives each notebook its output, and refuses those that would collide.
func plan(inputs []string, opts runOptions) ([]job, error) {
	var jobs []job
	for _, input := range inputs {
		j := job{input: input, output: strings.ReplaceAll(opts.output, namePlace, stem(input))}
		if opts.inPlace {
			j.output = input
		}
		if j.output == "" {
			jobs = append(jobs, j)
			continue
		}
		if err := checkOutput(input, j.output); err != nil {
			return nil, err
		}
		if opts.check && sameFile(input, j.output) {
			return nil, usagef("--check would replace the outputs that it checks in %s: name another file after -o", input)
		}
		for _, other := range jobs {
			if other.output == j.output || sameFile(other.input, j.output) || sameFile(input, other.output) {
				return nil, usagef("the files of %s and %s would overwrite each other: put %s for the notebook's name after -o, or run them apart",
					other.input, input, namePlace)
			}
		}
		var err error
		if j.replaces, err = fingerprintOf(j.output); err != nil {
			return nil, err
		}
		jobs = append(jobs, j)
	}
	return jobs, nil
}

// stem returns a file's name without its folder and its extension.
func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// checkOutput finds, before a long run, what would prevent saving it.
func checkOutput(input, output string) error {
	if !isPage(output) && !strings.EqualFold(filepath.Ext(output), ".ipynb") {
		return usagef("cannot tell the format of %q: end its name in .ipynb or .html", output)
	}
	if isPage(output) && sameFile(input, output) {
		return fmt.Errorf("%s is the notebook itself: choose another name for the page", output)
	}
	return atomicfile.Check(output)
}

func isPage(path string) bool {
	extension := strings.ToLower(filepath.Ext(path))
	return extension == ".html" || extension == ".htm"
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// partsOf returns the cell's outputs, with each panel taken apart.
func partsOf(cell *ipynb.Cell) (parts []*ipynb.Output) {
	for _, output := range cell.Outputs {
		parts = append(parts, panel.PartsOf(output)...)
	}
	return parts
}

func printOutputs(cell *ipynb.Cell) {
	for _, output := range partsOf(cell) {
		printOutput(output)
	}
}

// printUntilError leaves the error itself to the final message.
func printUntilError(cell *ipynb.Cell) {
	for _, output := range partsOf(cell) {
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
	if text := output.PlainText(); text != "" && output.Data[ipynb.ProgressMIME] == nil {
		fmt.Fprintln(w, strings.TrimSuffix(text, "\n"))
	}
}
