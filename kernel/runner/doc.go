// Package runner executes a notebook without Python.
//
// It does what Jupyter does: it starts a kernel as a child process, sends it
// the code cells over ZeroMQ, and records what comes back as a front end would
// be left showing it. The results are therefore those of JupyterLab, and a cell
// that crashes the kernel does not take the caller with it.
//
// Two cell tags have the meaning that nbclient gives them: a cell tagged
// "skip-execution" is left as it is, and one tagged "raises-exception" may fail.
// Two more have papermill's: see [Options.ParameterRequest].
package runner
