package override

import (
	"context"
	"io"
	"strings"
	"testing"

	"metrolab/kernel/eval"
	"metrolab/kernel/eval/library"
)

type silentConsole struct{}

func (silentConsole) Stdout() io.Writer                        { return io.Discard }
func (silentConsole) Stderr() io.Writer                        { return io.Discard }
func (silentConsole) ReadLine(context.Context) (string, error) { return "", io.EOF }

func TestAConstantThatNoLongerCompilesIsRefused(t *testing.T) {
	s := eval.NewSession(library.Catalog{}, silentConsole{})
	run := func(label, code string) {
		if err := s.Run(t.Context(), label, code, nil); err != nil {
			t.Fatal(err)
		}
	}
	run("cell 1", "const n = 2; const step = 1.0 / n")
	if code, err := Code(s, "cell 1", "step", "3"); code != "const step = 3.0" {
		t.Errorf("got %q, %v", code, err)
	}
	run("cell 2", "const n = 0")
	if code, err := Code(s, "cell 1", "step", "3"); err == nil || !strings.HasPrefix(err.Error(), "the parameter step no longer compiles") {
		t.Errorf("got %q, %v", code, err)
	}
}
