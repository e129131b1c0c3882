package kernel

import (
	"fmt"
	"go/version"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
)

// shapesMain runs the case that its argument names, and prints the seconds of the timed part on standard error.
const shapesMain = `package main

import ("fmt"; "os"; "time")

var shapes = map[string]func(startClock func()){}

func main() {
	var start time.Time
	shapes[os.Args[1]](func() { start = time.Now() })
	fmt.Fprint(os.Stderr, time.Since(start).Seconds())
}
`

// shapeFile holds one case. Its variables are local, as they would be in a program's main.
const shapeFile = `package main

import ("fmt"; "math"; "math/rand/v2")

%s

var _, _ = math.Abs, rand.New

func init() {
	shapes[%q] = func(startClock func()) {
		const repeats = %d
		%s
		startClock()
		%s
	}
}
`

// A shapesProgram is the path of an executable that holds all the cases, since linking is most of the cost of a build.
type shapesProgram string

func buildShapes(tb testing.TB, shapes []loop) shapesProgram {
	tb.Helper()
	sources := []string{shapesMain}
	for _, c := range shapes {
		sources = append(sources, fmt.Sprintf(shapeFile, c.declarations, c.name, c.repeats, c.setup, c.timed))
	}
	dir := tb.TempDir()
	program := filepath.Join(dir, "shapes.exe") // Windows needs the suffix.
	// A cell never fuses a multiplication and an addition, which Go may.
	// The command runs in this module, and so finds the kernel's version of gonum.
	build := exec.CommandContext(tb.Context(), "go", "build", "-gcflags=-d=fmahash=n", "-o", program)
	for i, source := range sources {
		path := filepath.Join(dir, fmt.Sprintf("shape%d.go", i))
		if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
			tb.Fatal(err)
		}
		build.Args = append(build.Args, path)
	}
	if version.IsValid(runtime.Version()) { // The program's standard library must be the cell's.
		build.Env = append(os.Environ(), "GOTOOLCHAIN="+runtime.Version())
	}
	if output, err := build.CombinedOutput(); err != nil {
		tb.Fatalf("go build: %v\n%s", err, output)
	}
	return shapesProgram(program)
}

// run runs a case on as many threads as a cell has. It returns what the timed part prints and how long it takes.
func (p shapesProgram) run(tb testing.TB, name string) (output string, seconds float64) {
	tb.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(tb.Context(), string(p), name)
	cmd.Env, cmd.Stderr = append(os.Environ(), fmt.Sprint("GOMAXPROCS=", runtime.GOMAXPROCS(0))), &stderr
	stdout, err := cmd.Output()
	if err == nil {
		seconds, err = strconv.ParseFloat(stderr.String(), 64)
	}
	if err != nil {
		tb.Fatalf("the program: %v\n%s", err, &stderr)
	}
	if len(stdout) == 0 {
		tb.Fatal("the program prints nothing to compare")
	}
	return string(stdout), seconds
}

// BenchmarkShapes times loops of many shapes in a cell and in a compiled program, which gets the best of three runs.
// It fails if their output differs.
func BenchmarkShapes(b *testing.B) {
	shapes := readLoops(b, "testdata/shapes.txt")
	program, ratios := buildShapes(b, shapes), timeRatios{}
	for _, c := range shapes {
		b.Run(c.name, func(b *testing.B) {
			want, compiled := "", math.Inf(1)
			for range 3 {
				output, seconds := program.run(b, c.name)
				want, compiled = output, min(compiled, seconds)
			}
			seconds := c.benchmarkCells(b, func(output string) {
				if output != want {
					b.Fatalf("the cell prints %q, and the program %q", output, want)
				}
			})
			ratios.report(b, seconds, "go", compiled)
		})
	}
	b.Run("all", ratios.summarise)
}

// TestShapesAgreeWithGo runs the cases of BenchmarkShapes at a hundredth of their length.
func TestShapesAgreeWithGo(t *testing.T) {
	shapes := readLoops(t, "testdata/shapes.txt")
	for i := range shapes {
		shapes[i].repeats = max(1, shapes[i].repeats/100)
	}
	program := buildShapes(t, shapes)
	for _, c := range shapes {
		t.Run(c.name, func(t *testing.T) {
			want, _ := program.run(t, c.name)
			if got, _ := c.inCells(t, newLanguage()); got != want {
				t.Errorf("the cell prints %q, and the program %q", got, want)
			}
		})
	}
}
