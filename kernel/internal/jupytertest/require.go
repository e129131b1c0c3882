package jupytertest

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

// Python returns the path of the python on PATH, once it has checked that the
// modules are installed there. Otherwise it calls [Missing].
func Python(t testing.TB, modules ...string) string {
	t.Helper()
	python := Program(t, "python")
	const script = "import sys, importlib.util as u; print(*(m for m in sys.argv[1:] if not u.find_spec(m)))"
	out, err := exec.Command(python, append([]string{"-c", script}, modules...)...).Output()
	if err != nil {
		Missing(t, "a working python ("+python+": "+err.Error()+")")
	}
	if absent := strings.TrimSpace(string(out)); absent != "" {
		Missing(t, absent+" in "+python)
	}
	return python
}

// Program returns the path of a program on PATH, such as "jupyter".
// If there is none it calls [Missing].
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, name+" on PATH")
	}
	return path
}

// Missing skips a test for want of something. With CI=true, where everything
// should be installed, it fails the test instead.
func Missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("this test needs %s, and is not skipped when CI=true", what)
	}
	t.Skipf("this test needs %s", what)
}
