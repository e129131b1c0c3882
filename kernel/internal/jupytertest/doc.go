// Package jupytertest finds the real Jupyter for tests that need it.
package jupytertest
