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
	isCode := func(c *ipynb.Cell) bool { return c.IsChecked() && strings.TrimSpace(c.Source) != "" }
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
		fmt.Println(name + ": the stored outputs are reproduced" + optedOut(fresh))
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
	text.WriteString("\nIf the fresh results are right, store them with \"metrolab run --in-place\"." +
		"\nIf they change with every run, seed the generator, as in rand.New(rand.NewPCG(1, 2))." +
		"\nIf a cell prints a time or a rounding error, tag it nbval-ignore-output, or end it with the line // NBVAL_IGNORE_OUTPUT.")
	return errors.New(text.String())
}

// optedOut names the cells that were not checked, as the end of a sentence.
func optedOut(nb *ipynb.Notebook) string {
	var cells []string
	for i, cell := range nb.Cells {
		if cell.Type == ipynb.Code && !cell.IsChecked() {
			cells = append(cells, fmt.Sprint("cell ", i+1))
		}
	}
	if cells == nil {
		return ""
	}
	return " (not checked: " + strings.Join(cells, ", ") + ")"
}
