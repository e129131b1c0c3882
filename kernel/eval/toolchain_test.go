package eval_test

import (
	"context"
	"flag"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"metrolab/kernel/internal/jupytertest"
)

// outOfScope are the imports of programs that test the implementation or need
// the operating system.
var outOfScope = []string{"unsafe", "reflect", "runtime", "C", "os", "syscall", "flag", "testing", "io/ioutil"}

var (
	folders      = flag.String("folders", ". ken typeparam", "the folders of the toolchain's tests to run")
	programLimit = flag.Duration("limit", 10*time.Minute, "the time after which one of them is interrupted")
)

// long programs take minutes in yaegi, and run only with the fast path.
var long = map[string]bool{"divmod.go": true, "ken/modconst.go": true, "ken/divconst.go": true}

// knownFailures gives the cause for each program that neither passes nor is refused.
var knownFailures = map[string]string{}

func detectsRaces() bool {
	info, _ := debug.ReadBuildInfo()
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// selfChecking returns the text of a program that is to be run as it is.
func selfChecking(t *testing.T, path string) (string, bool) {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	text := string(data)
	if !strings.HasPrefix(text, "// run\n") {
		return "", false
	}
	file, err := parser.ParseFile(token.NewFileSet(), path, text, parser.ImportsOnly)
	if err != nil {
		t.Fatal(err)
	}
	for _, spec := range file.Imports {
		imported, _ := strconv.Unquote(spec.Path.Value)
		if slices.ContainsFunc(outOfScope, func(root string) bool { return imported == root || strings.HasPrefix(imported, root+"/") }) {
			return "", false
		}
	}
	return text, true
}

// testFolder returns that of the first Go on PATH that has one. A toolchain that
// GOTOOLCHAIN has downloaded has none, so the programs then come from the
// installed one.
func testFolder(t *testing.T) string {
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		ask := exec.CommandContext(t.Context(), filepath.Join(folder, "go"), "env", "GOROOT")
		ask.Env = append(os.Environ(), "GOTOOLCHAIN=local", "GOROOT=")
		if goroot, err := ask.Output(); err == nil {
			root := filepath.Join(strings.TrimSpace(string(goroot)), "test")
			if _, err := os.Stat(root); err == nil {
				return root
			}
		}
	}
	jupytertest.Missing(t, "the test folder of the Go toolchain")
	return ""
}

// TestToolchainPrograms runs the tests of the installed Go toolchain as cells.
func TestToolchainPrograms(t *testing.T) {
	root := testFolder(t)
	var paths []string
	for _, folder := range strings.Fields(*folders) {
		matches, _ := filepath.Glob(filepath.Join(root, folder, "*.go"))
		paths = append(paths, matches...)
	}
	if len(paths) == 0 {
		t.Fatalf("no programs in %s", root)
	}
	passed, total := 0, 0
	for _, path := range paths {
		text, ok := selfChecking(t, path)
		if !ok {
			continue
		}
		name := filepath.ToSlash(path[len(root)+1:])
		onBothPaths(t, name, func(t *testing.T, n *notebook) {
			if long[name] && (n.NoFastPath || testing.Short()) {
				t.Skip("too many operations")
			}
			if name == "atomicload.go" && detectsRaces() {
				t.Skip("the program races on purpose")
			}
			total++
			failure := runProgram(t, n, text, strings.TrimSuffix(path, ".go")+".out")
			switch cause := knownFailures[name]; {
			case failure == "" && cause != "":
				t.Errorf("passes, but is listed as failing: %s", cause)
			case failure == "":
				passed++
			case cause != "":
				t.Logf("fails: %s", cause)
			case strings.Contains(failure, "unsupported in a cell: "):
				t.Logf("refused: %s", failure)
			default:
				t.Error(failure)
			}
		})
	}
	t.Logf("%d of %d programs pass", passed, total)
	if passed*100 < total*97 {
		t.Errorf("fewer than 97%% pass")
	}
}

// runProgram describes how a program fails, or returns "". It must print what
// its file of output holds, or nothing if there is none.
func runProgram(t *testing.T, n *notebook, text, outputFile string) string {
	ctx, cancel := context.WithTimeout(t.Context(), *programLimit)
	defer cancel()
	n.stderr = n.stdout
	if err := n.run(ctx, text); err != nil {
		return err.Error()
	}
	want, err := os.ReadFile(outputFile)
	if err != nil && !os.IsNotExist(err) {
		t.Fatal(err)
	}
	if got := n.stdout.take(); got != string(want) {
		return "printed:\n" + got + "\nwant:\n" + string(want)
	}
	return ""
}
