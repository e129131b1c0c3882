package eval_test

import (
	"flag"
	"fmt"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// compareWithGo runs a program with go run and as a cell on both paths.
func compareWithGo(t *testing.T, name, program string) {
	path := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(path, []byte(program), 0o600); err != nil {
		t.Fatal(err)
	}
	// A cell never fuses a multiplication and an addition, which Go may.
	run := exec.CommandContext(t.Context(), "go", "run", "-gcflags=-d=fmahash=n", path)
	if version.IsValid(runtime.Version()) { // The library under go run must be the one in this test.
		run.Env = append(os.Environ(), "GOTOOLCHAIN="+runtime.Version())
	}
	run.Stderr = new(strings.Builder)
	output, err := run.Output()
	if err != nil || len(output) == 0 {
		t.Fatalf("go run of %s: %v\n%s", name, err, run.Stderr)
	}
	want := strings.Split(string(output), "\n")
	onBothPaths(t, name, func(t *testing.T, n *notebook) {
		if err := n.run(t.Context(), program); err != nil {
			t.Error(err)
		}
		got, differences := strings.Split(n.stdout.take(), "\n"), 0
		for i := 0; i < min(len(got), len(want)) && differences < 10; i++ {
			if got[i] != want[i] {
				differences++
				t.Errorf("line %d of the output:\n got %s\nwant %s", i+1, got[i], want[i])
			}
		}
		if len(got) != len(want) {
			t.Errorf("%d lines of output, want %d", len(got), len(want))
		}
	})
}

// TestPrograms covers what the kernel provides in place of the real thing.
func TestPrograms(t *testing.T) {
	paths, _ := filepath.Glob("testdata/programs/*.go")
	if len(paths) == 0 {
		t.Fatal("no programs")
	}
	for _, path := range paths {
		program, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		compareWithGo(t, filepath.Base(path), string(program))
	}
}

var seeds = flag.Int("seeds", 3, "the number of random programs to compare with go run")

func TestRandomPrograms(t *testing.T) {
	for seed := range *seeds {
		compareWithGo(t, fmt.Sprint("seed", seed), randomProgram(uint64(seed)))
	}
}
