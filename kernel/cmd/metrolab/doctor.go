package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"metrolab/install"
	"metrolab/kernel/runner"
	"metrolab/notebooks/ipynb"
)

const doctorDetails = `
It finds the kernel as Jupyter does, starts it, and has it compute and draw. It
also looks for JupyterLab and the extension for controls. It changes nothing.
The status is 1 if the kernel does not work.

Options:
  --prefix DIR   try the kernel of the environment at DIR
  --sys-prefix   try that of the environment of the jupyter or Python on PATH
`

var errUnwell = errors.New("the kernel does not work")

func doctor(in invocation) error {
	chosen, shared, err := chooseDataDir(in)
	if err != nil {
		return err
	}
	return interruptibly(func(ctx context.Context) error {
		version, paths, err := examineJupyter(ctx)
		if err != nil {
			return err
		}
		searched := paths.Data
		if shared {
			if !slices.ContainsFunc(searched, func(dir string) bool { return sameFile(dir, chosen) }) {
				finding("note", "Only a Jupyter installed in that environment, or with this on JUPYTER_PATH, looks in "+chosen)
				version, paths = "", install.EnvironmentPaths(chosen)
			}
			searched = []string{chosen}
		}
		found := slices.DeleteFunc(slices.Clone(searched), func(dir string) bool { return !install.IsRegistered(dir) })
		if len(found) == 0 {
			finding("PROBLEM", "No kernel is registered in any of:", strings.Join(searched, "\n"), "Run: "+commandFor("install", chosen))
			return errUnwell
		}
		finding("ok", "The kernel is registered in "+install.KernelDir(found[0]))
		for _, hidden := range found[1:] {
			if !sameFile(hidden, found[0]) {
				finding("note", "It hides the one in "+install.KernelDir(hidden), "To use that one, run: "+commandFor("uninstall", found[0]))
			}
		}
		examineControls(install.ReadFrontend(version, paths), found[0])
		return examineKernel(ctx, found[0])
	})
}

// finding prints a verdict, with lines of explanation.
func finding(verdict string, lines ...string) {
	fmt.Printf("%-8s %s\n", verdict, strings.ReplaceAll(strings.Join(lines, "\n"), "\n", "\n         "))
}

// commandFor tells how to make install or uninstall act on a Jupyter data folder.
func commandFor(verb, dataDir string) string {
	prefix := filepath.Dir(filepath.Dir(dataDir))
	if user, _ := install.UserDataDir(); dataDir == user {
		return "metrolab " + verb
	}
	if shared, _ := install.PrefixDataDir(prefix); dataDir == shared {
		return fmt.Sprintf("metrolab %s --prefix DIR, where DIR is %s", verb, prefix)
	}
	return fmt.Sprintf("metrolab %s, with JUPYTER_DATA_DIR set to %s", verb, dataDir)
}

// examineJupyter returns JupyterLab's version, if it has one, and the folders that Jupyter searches.
func examineJupyter(ctx context.Context) (version string, paths install.Paths, err error) {
	envDir, err := install.EnvironmentDir()
	if err != nil {
		return "", paths, err
	}
	jupyterLab, missing := install.FindJupyterLab(ctx, envDir)
	paths, err = install.SearchPaths(ctx, jupyterLab)
	switch {
	case err != nil || ctx.Err() != nil:
		return "", paths, errors.Join(err, ctx.Err())
	case missing != nil:
		finding("note", missing.Error()+".", `"metrolab lab" offers to install it. "metrolab run" does not need it.`)
		return "", paths, nil
	}
	finding("ok", strings.TrimSpace("JupyterLab "+jupyterLab.Version)+" starts")
	return jupyterLab.Version, paths, nil
}

func examineKernel(ctx context.Context, dataDir string) error {
	remedy := "Run: " + commandFor("install", dataDir)
	registration, err := install.ReadRegistration(dataDir)
	if err != nil {
		finding("PROBLEM", "Jupyter cannot start the kernel: "+err.Error(), remedy)
		return errUnwell
	}
	if self, err := os.Executable(); err == nil && !registration.Runs(self) {
		finding("note", "The kernel's program is another build than this metrolab.", "To replace it, run: "+commandFor("install", dataDir))
	}
	if err := tryKernel(ctx, registration.Command); ctx.Err() != nil {
		return err
	} else if err != nil {
		finding("PROBLEM", "The kernel cannot run a cell: "+err.Error(), remedy,
			"If that does not help, check that programs may be run from its folder and may listen on 127.0.0.1,",
			"and that files can be written in "+os.TempDir())
		return errUnwell
	}
	finding("ok", "The kernel starts, computes and draws")
	return nil
}

// The trial needs the evaluator, the library and the figures.
const (
	trialCode = `c := lab.Grid(4, metro.Density(func(x float64) float64 { return 1 }).On(0, 1))
fmt.Print(6*7, lab.Gap(c) > 0)
fig.Mode(lab.Eigen(c, 1), 1)`
	trialText  = "42 true"
	trialLimit = time.Minute
)

func tryKernel(ctx context.Context, command []string) error {
	var log strings.Builder
	cell := &ipynb.Cell{Type: ipynb.Code, Source: trialCode}
	nb := &ipynb.Notebook{Cells: []*ipynb.Cell{cell}}
	err := runner.Execute(ctx, nb, runner.Options{Command: command, Kernelspec: kernelspec, Log: &log, Timeout: trialLimit, TCP: true})
	switch {
	case err != nil && log.Len() > 0:
		return fmt.Errorf("%w. It said:\n%.2000s", err, strings.TrimSpace(log.String()))
	case err != nil:
		return err
	case len(cell.Outputs) != 2 || cell.Outputs[0].Text != trialText || cell.Outputs[1].Data["image/png"] == nil:
		return fmt.Errorf("its %d outputs are not the text %q and a picture", len(cell.Outputs), trialText)
	}
	return nil
}
