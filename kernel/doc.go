// Package kernel joins the evaluator of cells to the Jupyter protocol, and
// decides how a value is displayed.
package kernel
