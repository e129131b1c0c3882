// Package kernel joins the evaluator of cells to the Jupyter protocol, and runs the magics.
package kernel
