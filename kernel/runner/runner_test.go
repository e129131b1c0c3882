package runner

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"metrolab/notebooks/ipynb"
)

// options runs the fake kernel, and fails the test if a run leaves a temporary
// file behind.
func options(t *testing.T) Options {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	temp, err := os.MkdirTemp("", "é ") // short enough for socket files
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", temp)
	t.Setenv("TMP", temp)
	t.Cleanup(func() {
		if left, _ := os.ReadDir(temp); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
		_ = os.RemoveAll(temp)
	})
	return Options{
		Command:    []string{self, "fake-kernel"},
		Kernelspec: ipynb.Kernelspec{Name: "fakelab", DisplayName: "Fake", Language: "fake"},
		Dir:        dir,
	}
}

// notebook returns a heading followed by code cells with stale outputs.
func notebook(sources ...string) *ipynb.Notebook {
	nb := &ipynb.Notebook{Cells: []*ipynb.Cell{{Type: ipynb.Markdown, Source: "die"}}}
	for _, source := range sources {
		stale := []*ipynb.Output{{Type: ipynb.Stream, Name: "stdout", Text: "stale"}}
		nb.Cells = append(nb.Cells, &ipynb.Cell{Type: ipynb.Code, Source: source, ExecutionCount: 99, Outputs: stale})
	}
	return nb
}

// summary gives the count and the outputs of each code cell.
func summary(nb *ipynb.Notebook) string {
	var cells []string
	for _, cell := range nb.Cells {
		var texts []string
		for _, output := range cell.Outputs {
			texts = append(texts, output.PlainText())
		}
		if cell.Type == ipynb.Code {
			cells = append(cells, fmt.Sprintf("[%d] %s", cell.ExecutionCount, strings.Join(texts, "|")))
		}
	}
	return strings.Join(cells, "; ")
}

func TestExecute(t *testing.T) {
	opts := options(t)
	if err := os.WriteFile(filepath.Join(opts.Dir, "data.txt"), []byte("beside"), 0o644); err != nil {
		t.Fatal(err)
	}
	done := 0
	opts.CellDone = func(*ipynb.Cell) { done++ }
	nb := notebook("print a\nprint b\nshow old\nvalue 1", " \n", "die", "fail allowed", "update new\nread data.txt")
	nb.Cells[3].Metadata = ipynb.Object{"tags": json.RawMessage(`["skip-execution"]`)}
	nb.Cells[4].Metadata = ipynb.Object{"tags": json.RawMessage(`["raises-exception"]`)}
	if err := Execute(t.Context(), nb, opts); err != nil {
		t.Fatal(err)
	}
	if got, want := summary(nb), "[1] a\nb\n|new|1; [0] ; [99] stale; [2] oops: allowed; [3] beside"; got != want || done != 3 {
		t.Errorf("%d cells gave %q, want 3 and %q", done, got, want)
	}
	first := nb.Encode()
	if nb.Kernelspec() != opts.Kernelspec || !bytes.Contains(first, []byte(`"version": "1.2"`)) {
		t.Errorf("the kernel is not recorded in\n%s", first)
	}

	// A temporary folder too deep for socket files changes the transport only.
	deep := filepath.Join(opts.Dir, strings.Repeat("d", 120))
	if err := os.Mkdir(deep, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("TMPDIR", deep)
	if err := Execute(t.Context(), nb, opts); err != nil || !bytes.Equal(nb.Encode(), first) {
		t.Errorf("a second run gave (%v)\n%s\nand the first\n%s", err, nb.Encode(), first)
	}
}

func TestFinishedProgressBarLeavesNoTrace(t *testing.T) {
	opts := options(t)
	for want, nb := range map[string]*ipynb.Notebook{
		"[1] a\nb\n|1":     notebook("print a\nshow 50%\nupdate\nprint b\nvalue 1"),
		"[1] filled; [2] ": notebook("show", "update filled"),
	} {
		if err := Execute(t.Context(), nb, opts); err != nil || summary(nb) != want {
			t.Errorf("got %q (%v), want %q", summary(nb), err, want)
		}
	}
}

func TestFailingCell(t *testing.T) {
	nb := notebook("print a", "print b\nfail boom", "print c", "die")
	nb.Cells[4].Metadata = ipynb.Object{"tags": json.RawMessage(`["skip-execution"]`)}
	err := Execute(t.Context(), nb, options(t))
	var failed *CellError
	if !errors.As(err, &failed) || err.Error() != "cell 3 (In [2]) failed:\noops: boom" {
		t.Errorf("got the error %q", err)
	}
	if got, want := summary(nb), "[1] a\n; [2] b\n|oops: boom; [0] ; [99] stale"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestProgress(t *testing.T) {
	var seen []Progress
	opts := options(t)
	opts.Progress = func(p Progress) { seen = append(seen, p) }
	nb := notebook("bar 50%", "print a")
	if err := Execute(t.Context(), nb, opts); err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(seen); got != "[{2 3 } {2 3 50%} {3 3 }]" || summary(nb) != "[1] ; [2] a\n" {
		t.Errorf("saw %s, and kept %q", got, summary(nb))
	}
}

func TestTimeLimit(t *testing.T) {
	for instruction, want := range map[string]string{"wait": "cell 2 (In [1]) reached the time limit of 50ms", "hang": "cell 2: it reached the time limit of 50ms"} {
		opts := options(t)
		opts.Timeout = 50 * time.Millisecond
		nb := notebook(instruction, "print next")
		nb.Cells[1].Metadata = ipynb.Object{"tags": json.RawMessage(`["raises-exception"]`)}
		if err := Execute(t.Context(), nb, opts); err == nil || !strings.HasPrefix(err.Error(), want) || nb.Cells[2].Outputs != nil {
			t.Errorf("%s gives %v and %q", instruction, err, summary(nb))
		}
	}
}

func TestKernelDies(t *testing.T) {
	err := Execute(t.Context(), notebook("print a", "die"), options(t))
	if !errors.Is(err, ErrKernelDied) || err.Error() != "cell 3: the kernel died (exit status 3)" {
		t.Errorf("got the error %q", err)
	}
}

func TestKernelDoesNotStart(t *testing.T) {
	var log strings.Builder
	opts := options(t)
	opts.Command[1], opts.Log = "broken-kernel", &log
	err := Execute(t.Context(), notebook("print a"), opts)
	if !errors.Is(err, ErrKernelDied) || !strings.Contains(err.Error(), "exit status 4") || log.String() != "last words\n" {
		t.Errorf("got the error %q and the log %q", err, &log)
	}

	opts.Command[0] = filepath.Join(opts.Dir, "absent")
	if err := Execute(t.Context(), notebook("print a"), opts); err == nil || !strings.Contains(err.Error(), "cannot start the kernel") {
		t.Errorf("without a program, got the error %q", err)
	}
}

type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) {
	f(p)
	return len(p), nil
}

func TestCancelLeavesNoKernel(t *testing.T) {
	for _, instruction := range []string{"wait", "hang"} {
		t.Run(instruction, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			pid := 0
			opts := options(t)
			opts.Log = writerFunc(func(line []byte) {
				if n, err := strconv.Atoi(string(bytes.TrimSpace(line))); err == nil {
					pid = n
					cancel()
				}
			})
			if err := Execute(ctx, notebook("pid\n"+instruction, "print next"), opts); !errors.Is(err, context.Canceled) {
				t.Fatalf("got the error %v", err)
			}
			kernel, err := os.FindProcess(pid)
			if runtime.GOOS != "windows" && err == nil && kernel.Signal(syscall.Signal(0)) == nil {
				t.Errorf("the kernel, process %d, is still there", pid)
			}
		})
	}
}

func TestLanguage(t *testing.T) {
	ours := ipynb.Kernelspec{Name: "metrolab", DisplayName: "Go (metrolab)", Language: "go"}
	for metadata, want := range map[string]string{
		`{}`: "",
		`{"kernelspec": {"name": "gonb", "language": "Go"}}`:                        "",
		`{"kernelspec": {"name": "metrolab"}, "language_info": {"name": "python"}}`: "",
		`{"kernelspec": {"name": "ir", "language": "R"}}`:                           `language is "R"`,
		`{"language_info": {"name": "python"}}`:                                     `language is "python"`,
		`{"kernelspec": {"name": "python3"}}`:                                       `for the kernel "python3"`,
	} {
		nb, err := ipynb.Parse([]byte(`{"nbformat": 4, "cells": [], "metadata": ` + metadata + `}`))
		if err != nil {
			t.Fatal(err)
		}
		err = checkLanguage(nb.Kernelspec(), ours)
		if (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", metadata, err, want)
		}
	}
}
