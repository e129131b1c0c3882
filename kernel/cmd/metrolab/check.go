package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"metrolab/kernel"
	"metrolab/notebooks/compare"
	"metrolab/notebooks/ipynb"
)

// storedResults returns a copy of nb to compare a run with.
func storedResults(nb *ipynb.Notebook) (*ipynb.Notebook, error) {
	isCode := func(c *ipynb.Cell) bool { return c.Type == ipynb.Code && strings.TrimSpace(c.Source) != "" }
	wasRun := func(c *ipynb.Cell) bool { return c.ExecutionCount > 0 || len(c.Outputs) > 0 }
	if slices.ContainsFunc(nb.Cells, isCode) && !slices.ContainsFunc(nb.Cells, wasRun) {
		return nil, errors.New(`there are no stored outputs to check: store them with "metrolab run --in-place"`)
	}
	return ipynb.Parse(nb.Encode())
}

// check prints the verdict on a fresh run, with each cell that differs.
func check(name string, stored, fresh *ipynb.Notebook) error {
	differences := compare.Notebooks(stored, fresh)
	if differences == nil {
		fmt.Println(name + ": the stored outputs are reproduced")
		return nil
	}
	for _, difference := range differences {
		fmt.Printf("%s: %v\n", name, difference)
	}
	var text strings.Builder
	if len(differences) == 1 {
		text.WriteString("1 cell differs (- stored, + fresh).")
	} else {
		fmt.Fprintf(&text, "%d cells differ (- stored, + fresh).", len(differences))
	}
	for _, now := range kernel.Versions() {
		if then := stored.Versions()[now.Name]; then != "" && then != now.Version {
			fmt.Fprintf(&text, "\nThe outputs were stored with %s %q, and this is %q.", now.Name, then, now.Version)
		}
	}
	text.WriteString("\nIf they change with every run, seed the generator, as in rand.New(rand.NewPCG(1, 2))." +
		"\nIf the fresh results are right, store them with \"metrolab run --in-place\".")
	return errors.New(text.String())
}
