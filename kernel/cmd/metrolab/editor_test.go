package main

import (
	"runtime"
	"testing"

	"metrolab/kernel/internal/jupytertest"
)

func TestJupyterKernelTest(t *testing.T) {
	slow(t)
	jupytertest.Python(t, "jupyter_kernel_test")
	u := newUser(t)
	u.run(binary(t), "install")
	u.python("conformance.py")
}

func TestJupyterConsole(t *testing.T) {
	slow(t)
	if runtime.GOOS == "windows" {
		t.Skip("pexpect needs a Unix terminal")
	}
	jupytertest.Python(t, "jupyter_console", "pexpect")
	u := newUser(t)
	u.run(binary(t), "install")
	u.python("console.py")
}
