// Package gonumbridge adapts gonum and gonum/plot to cells, as package bridge does
// the standard library. It replaces the functions that would misread a value of a
// cell's type, write to the process's standard output or leave a file half
// written, and it estimates the memory of the calls that can allocate much more
// than their arguments.
//
// In the estimates a float64 or an int is 8 bytes, a complex128 16, and a slice
// header 24. Only the large arrays are counted.
package gonumbridge

import (
	"gonum.org/v1/gonum/optimize"

	"metrolab/kernel/eval/bridge"
	"metrolab/kernel/eval/footprint"
)

const (
	gonumPath = "gonum.org/v1/gonum"
	plotPath  = "gonum.org/v1/plot"
)

// Extension is what a catalog that offers gonum must list.
var Extension = bridge.Extension{
	Replace: func(b *bridge.Bridge, t bridge.Table) {
		addMaybe(t)
		addPlotutil(t)
		addPlotSave(t)
		t[gonumPath+"/optimize.NewPrinter"] = func() *optimize.Printer {
			printer := optimize.NewPrinter()
			printer.Writer = b.Stdout()
			return printer
		}
	},
	Accessors: accessors,
	Estimates: footprint.NewIndex(numerical, plotting, map[string]footprint.Table{gonumPath + "/mat": matrices}),
}
