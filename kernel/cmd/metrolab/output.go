package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"metrolab/notebooks/atomicfile"
	"metrolab/notebooks/ipynb"
	"metrolab/notebooks/page"
)

// namePlace stands, after -o, for the name of each notebook.
const namePlace = "{}"

// A job is a notebook to run, and where to save it, if anywhere.
type job struct{ input, output string }

// plan gives each notebook its output, and refuses those that would collide.
func plan(inputs []string, opts runOptions) ([]job, error) {
	var jobs []job
	for _, input := range inputs {
		j := job{input, strings.ReplaceAll(opts.output, namePlace, stem(input))}
		if opts.inPlace {
			j.output = input
		}
		if jobs = append(jobs, j); j.output == "" {
			continue
		}
		if err := checkOutput(input, j.output); err != nil {
			return nil, err
		}
		if opts.check && sameFile(input, j.output) {
			return nil, usagef("--check would replace the outputs that it checks in %s: name another file after -o", input)
		}
		for _, other := range jobs[:len(jobs)-1] {
			if other.output == j.output || sameFile(other.input, j.output) || sameFile(input, other.output) {
				return nil, usagef("the files of %s and %s would overwrite each other: put %s for the notebook's name after -o, or run them apart",
					other.input, input, namePlace)
			}
		}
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
		err = atomicfile.Write(followLinks(output), content)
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
	return page.Render(nb, page.Options{Name: stem(input), Dir: filepath.Dir(input)})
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
	if text := output.PlainText(); text != "" && output.Data[ipynb.ProgressMIME] == nil {
		fmt.Fprintln(w, strings.TrimSuffix(text, "\n"))
	}
}
