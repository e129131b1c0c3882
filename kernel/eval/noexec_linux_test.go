package eval_test

import (
	"errors"
	"os"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"metrolab/kernel/internal/jupytertest"
)

// TestWithoutExecutableMemory runs itself again, in a process that gives up the right to make memory
// executable, as systemd's MemoryDenyWriteExecute has it do.
func TestWithoutExecutableMemory(t *testing.T) {
	if os.Getenv("METROLAB_TEST_NO_EXEC") == "" {
		if _, err := unix.PrctlRetInt(unix.PR_GET_MDWE, 0, 0, 0, 0); errors.Is(err, unix.EINVAL) {
			jupytertest.Missing(t, "Linux 6.3 or later")
		}
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run", "^TestWithoutExecutableMemory$")
		child.Env = append(os.Environ(), "METROLAB_TEST_NO_EXEC=1")
		if output, err := child.CombinedOutput(); err != nil {
			t.Errorf("%v\n%.3000s", err, output)
		}
		return
	}
	if err := unix.Prctl(unix.PR_SET_MDWE, unix.PR_MDWE_REFUSE_EXEC_GAIN, 0, 0, 0); err != nil {
		t.Fatal(err)
	}
	onBothPaths(t, "cells", func(t *testing.T, n *notebook) {
		for _, cell := range []string{
			`import ("fmt"; "math")`,
			"func square(x float64) float64 { return math.Pow(x, 2) }",
			"func total(n int) (sum float64) { for i := range n { sum += square(float64(i)) }; return }",
			"fmt.Println(total(5000))",
			"for i := range 3 { fmt.Println(total(i + 2)) }",
		} {
			if err := n.run(t.Context(), cell); err != nil {
				t.Fatalf("%s\ngives %v", cell, err)
			}
		}
		// The sum of the squares below n is (n - 1) n (2n - 1)/6.
		if got, want := n.stdout.take(), "4.16541675e+10\n1\n5\n14\n"; got != want {
			t.Errorf("the cells print %q, want %q", got, want)
		}
		warning := n.stderr.take()
		if strings.Count(warning, "\n") != 1 || !strings.HasPrefix(warning, "yaegi runs everything") || !strings.Contains(warning, "the system refuses executable memory") {
			t.Errorf("the warning is %q", warning)
		}
	})
}
