package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"metrolab/notebooks/ipynb"
)

// TestScripts runs testdata/script. A script's PATH holds only metrolab and the
// script's own folder bin, so there is no Go, Python or Jupyter unless it is
// faked. $DATA is the user's Jupyter data folder, $PRIVATE the private
// environment, and $FIRST the name of the first tutorial.
func TestScripts(t *testing.T) {
	bin := filepath.Dir(binary(t))
	first := tutorials(t)[0].name
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "Zoë B")
			for _, name := range []string{"HOME", "USERPROFILE", "LOCALAPPDATA", "XDG_DATA_HOME"} {
				env.Setenv(name, home)
			}
			private := filepath.Join(home, "metrolab", "jupyterlab")
			if runtime.GOOS == "darwin" {
				private = filepath.Join(home, "Library", "Application Support", "metrolab", "jupyterlab")
			}
			env.Setenv("PRIVATE", private)
			env.Setenv("DATA", filepath.Join(home, "données"))
			env.Setenv("JUPYTER_DATA_DIR", env.Getenv("DATA"))
			env.Setenv("FIRST", first)
			env.Setenv("PATH", bin+string(os.PathListSeparator)+filepath.Join(env.WorkDir, "bin"))
			return os.Mkdir(home, 0o700)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status":   scriptStatus,
			"notebook": scriptNotebook,
			"await":    scriptAwait,
			"empty":    scriptEmpty,
			"replace":  scriptReplace,
		},
	})
}

// scriptStatus, "status N ARG...", runs metrolab and expects the exit status N.
func scriptStatus(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec("metrolab", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("the exit status is %d, want %s", got, args[0])
	}
}

// scriptNotebook, "notebook FILE CODE...", writes a heading and code cells.
func scriptNotebook(ts *testscript.TestScript, _ bool, args []string) {
	nb := ipynb.Notebook{Cells: []*ipynb.Cell{{Type: ipynb.Markdown, Source: "# Title $a_1 * b_2 * c$"}}}
	for _, code := range args[1:] {
		nb.Cells = append(nb.Cells, &ipynb.Cell{Type: ipynb.Code, Source: code})
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), nb.Encode(), 0o644))
}

// scriptAwait, "await FILE", waits until the file exists.
func scriptAwait(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if _, err := os.Stat(ts.MkAbs(args[0])); err == nil {
			return
		}
	}
	ts.Fatalf("%s never appeared", args[0])
}

// scriptEmpty, "empty DIR", expects a folder with nothing in it.
func scriptEmpty(ts *testscript.TestScript, _ bool, args []string) {
	entries, err := os.ReadDir(ts.MkAbs(args[0]))
	ts.Check(err)
	if len(entries) > 0 {
		ts.Fatalf("%s holds %v", args[0], entries)
	}
}

// scriptReplace, "replace FILE OLD NEW", edits a file that must hold OLD.
func scriptReplace(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s lacks %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, args[1], args[2])), 0o644))
}
