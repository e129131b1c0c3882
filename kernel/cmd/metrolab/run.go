package main

import (
	"context"
	"errors"
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"metrolab/install"
	"metrolab/kernel"
	"metrolab/kernel/runner"
	"metrolab/notebooks/ipynb"
)

const runDetails = `
The cells run in order in a fresh kernel, in the notebook's folder, until one
fails. Without options their text is printed and no file is written.

Options:
  -o OUT.ipynb     save the notebook with its new outputs
  -o OUT.html      save it as one web page that needs no network
                   ({} in OUT stands for the notebook's name)
  --in-place       save each notebook over itself
  -p name=value    override a name of the cell tagged "parameters"; repeatable
  --check          compare the results with the stored outputs
  --timeout LIMIT  stop a cell that takes longer, as in 90s or 2h
  --keep-timings   save what %time prints, which differs from run to run

After a failing cell OUT holds the results up to the error, unless OUT is the
notebook itself, which is replaced only by a complete run.
`

var kernelspec = ipynb.Kernelspec{Name: install.KernelName, DisplayName: install.DisplayName, Language: install.Language}

type runOptions struct {
	output                      string
	inPlace, check, keepTimings bool
	parameters                  []kernel.Parameter
	timeout                     time.Duration
}

func parseRun(in invocation) (opts runOptions, inputs []string, err error) {
	flags := newFlags()
	pathFlag(flags, "o", &opts.output)
	pathFlag(flags, "output", &opts.output)
	flags.BoolVar(&opts.inPlace, "in-place", false, "")
	flags.BoolVar(&opts.check, "check", false, "")
	flags.BoolVar(&opts.keepTimings, "keep-timings", false, "")
	flags.Func("p", "", opts.addParameter)
	flags.Func("timeout", "", opts.setTimeout)
	switch inputs, err = in.parse(flags, 1, len(in.args)); {
	case err != nil:
	case opts.inPlace && opts.output != "":
		err = usageError("give -o or --in-place, not both")
	case opts.check && opts.parameters != nil:
		err = usageError("--check takes no -p: save the run with its parameters by -o, and check that file")
	}
	return opts, inputs, err
}

func (o *runOptions) addParameter(text string) error {
	name, value, ok := strings.Cut(text, "=")
	if !ok || !token.IsIdentifier(name) {
		return errors.New("write name=value, as in -p kT=0.5")
	}
	if slices.ContainsFunc(o.parameters, func(p kernel.Parameter) bool { return p.Name == name }) {
		return fmt.Errorf("%s is given twice", name)
	}
	o.parameters = append(o.parameters, kernel.Parameter{Name: name, Value: value})
	return nil
}

func (o *runOptions) setTimeout(text string) (err error) {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	if o.timeout, err = time.ParseDuration(text); err != nil || o.timeout <= 0 {
		return errors.New("give a positive time, such as 90s or 2h")
	}
	return nil
}

func run(in invocation) error {
	opts, inputs, err := parseRun(in)
	if err != nil {
		return err
	}
	jobs, err := plan(inputs, opts)
	if err != nil {
		return err
	}
	return interruptibly(func(ctx context.Context) error {
		if len(jobs) == 1 {
			return jobs[0].run(ctx, opts)
		}
		var failed []string
		for _, j := range jobs {
			if j.prints(opts) {
				fmt.Printf("==> %s <==\n", j.input)
			}
			if err := j.run(ctx, opts); ctx.Err() != nil {
				return err
			} else if err != nil {
				fmt.Fprintln(os.Stderr, "metrolab:", err)
				failed = append(failed, j.input)
			}
		}
		if failed != nil {
			return fmt.Errorf("%d of %d notebooks failed: %s", len(failed), len(jobs), strings.Join(failed, ", "))
		}
		return nil
	})
}

// prints reports whether the cells' text has nowhere to go but the terminal.
func (j job) prints(opts runOptions) bool { return j.output == "" && !opts.check }

func (j job) run(ctx context.Context, opts runOptions) error {
	nb, err := ipynb.ReadFile(j.input)
	if err != nil {
		return err
	}
	var stored *ipynb.Notebook
	if opts.check {
		if stored, err = storedResults(nb); err != nil {
			return fmt.Errorf("%s: %w", j.input, err)
		}
	}
	err = j.execute(ctx, nb, opts)
	failed, cellFailed := errors.AsType[*runner.CellError](err)
	if cellFailed && j.prints(opts) {
		printUntilError(nb.Cells[failed.Number-1])
	}
	worthSaving := ctx.Err() == nil && (err == nil || cellFailed && !sameFile(j.input, j.output))
	if err == nil && opts.check {
		err = check(j.input, stored, nb)
	}
	if j.output != "" && worthSaving {
		if !opts.keepTimings {
			printTimings(nb)
		}
		err = errors.Join(err, save(nb, j.input, j.output))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", j.input, err)
	}
	return nil
}

func (j job) execute(ctx context.Context, nb *ipynb.Notebook, opts runOptions) error {
	executable, err := os.Executable()
	if err != nil {
		return err
	}
	status := newStatusLine(filepath.Base(j.input))
	defer status.hide()
	options := runner.Options{
		Command:    []string{executable, "kernel"},
		Kernelspec: kernelspec,
		Dir:        filepath.Dir(j.input),
		Log:        os.Stderr,
		Progress:   status.show,
		Timeout:    opts.timeout,
	}
	if opts.parameters != nil {
		options.ParameterRequest = kernel.ParameterRequest(opts.parameters)
	}
	if j.prints(opts) {
		options.CellDone = func(cell *ipynb.Cell) {
			status.hide()
			printOutputs(cell)
		}
	}
	nb.SetVersions(versions())
	return runner.Execute(ctx, nb, options)
}

func versions() map[string]string {
	all := map[string]string{}
	for _, component := range kernel.Versions() {
		all[component.Name] = component.Version
	}
	return all
}

// printTimings moves what %time printed from the notebook to the terminal.
func printTimings(nb *ipynb.Notebook) {
	for i, cell := range nb.Cells {
		if line := cell.TakeTiming(); line != "" {
			fmt.Printf("Cell %d: %s\n", i+1, line)
		}
	}
}
