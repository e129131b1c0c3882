package kernel

import (
	"io"
	"maps"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"metrolab/kernel/internal/peers"
	"metrolab/kernel/jupyter"
)

// A loop is a case in testdata/loops.txt or testdata/shapes.txt.
type loop struct {
	name                       string
	declarations, setup, timed string
	repeats                    int     // only in shapes.txt
	rtol                       float64 // only in loops.txt
}

func readLoops(tb testing.TB, path string) (loops []loop) {
	tb.Helper()
	archive, err := txtar.ParseFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	for _, section := range archive.Files {
		if name, ok := strings.CutPrefix(section.Name, "case "); ok {
			loops = append(loops, loop{name: name})
			continue
		}
		if len(loops) == 0 {
			tb.Fatalf("%s: the section %q comes before any case", path, section.Name)
		}
		c, text := &loops[len(loops)-1], strings.TrimSpace(string(section.Data))
		switch section.Name {
		case "declarations":
			c.declarations = text
		case "setup":
			c.setup = text
		case "timed":
			c.timed = text
		case "repeats":
			c.repeats, err = strconv.Atoi(text)
		case "rtol":
			c.rtol, err = strconv.ParseFloat(text, 64)
		default:
			tb.Fatalf("%s: %s has the unknown section %q", path, c.name, section.Name)
		}
		if err != nil {
			tb.Fatalf("%s: %s: %v", path, c.name, err)
		}
	}
	if len(loops) == 0 {
		tb.Fatalf("%s has no cases", path)
	}
	return loops
}

// printout keeps what a cell prints, and discards the rest.
type printout struct {
	muted
	text strings.Builder
}

func (p *printout) Stdout() io.Writer { return &p.text }

// inCells runs the setup as one cell and the timed part as another. It returns what the second
// prints and how long it takes, its compilation included.
func (c loop) inCells(tb testing.TB, l *language) (output string, seconds float64) {
	tb.Helper()
	valueOf(tb, l, c.declarations+"\nconst repeats = "+strconv.Itoa(c.repeats)+"\n"+c.setup)
	runtime.GC() // so that no case pays for the garbage of the one before
	out, start := new(printout), time.Now()
	if _, err := l.Execute(tb.Context(), jupyter.Cell{Code: c.timed, Count: 2}, out); err != nil {
		tb.Fatalf("%s\n%v", c.timed, err)
	}
	return out.text.String(), time.Since(start).Seconds()
}

// benchmarkCells runs the case in a new notebook, checks the output of each run, and returns the least seconds.
func (c loop) benchmarkCells(b *testing.B, check func(output string)) float64 {
	b.Helper()
	l, best := newLanguage(), math.Inf(1)
	for b.Loop() {
		output, seconds := c.inCells(b, l)
		check(output)
		best = min(best, seconds)
	}
	return best
}

// timeRatios holds our time over a peer's, for each case that has run.
type timeRatios map[string]float64

func (r timeRatios) report(b *testing.B, seconds float64, peer string, peerSeconds float64) {
	r[b.Name()] = seconds / peerSeconds
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(1e3*seconds, "cell-ms")
	b.ReportMetric(1e3*peerSeconds, peer+"-ms")
	b.ReportMetric(seconds/peerSeconds, "ratio")
}

// summarise is a benchmark of its own, because the metrics of one that has sub-benchmarks are not printed.
func (r timeRatios) summarise(b *testing.B) {
	if len(r) == 0 {
		b.Skip("no case has run")
	}
	ratios, logSum := slices.Collect(maps.Values(r)), 0.0
	for _, ratio := range ratios {
		logSum += math.Log(ratio)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(ratios)), "cases")
	b.ReportMetric(math.Exp(logSum/float64(len(ratios))), "geomean-ratio")
	b.ReportMetric(slices.Max(ratios), "worst-ratio")
}

// BenchmarkLoops times loops over data in a cell and in Numba, each on one thread.
// It fails if they compute different numbers, and is skipped if the peer cannot run.
func BenchmarkLoops(b *testing.B) {
	numba, err := peers.Loops(b.Context())
	if err != nil {
		b.Skip(err)
	}
	ratios := timeRatios{}
	for _, c := range readLoops(b, "testdata/loops.txt") {
		b.Run(c.name, func(b *testing.B) {
			twin, ok := numba[c.name]
			if !ok {
				b.Fatalf("loops.py has no twin of %s", c.name)
			}
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
			seconds := c.benchmarkCells(b, func(output string) {
				value, err := strconv.ParseFloat(strings.TrimSpace(output), 64)
				if err != nil || !(math.Abs(value/twin.Value-1) <= c.rtol) {
					b.Fatalf("the cell prints %q, but Numba finds %v, and the tolerance is %v", output, twin.Value, c.rtol)
				}
			})
			ratios.report(b, seconds, "numba", twin.Seconds)
		})
	}
	b.Run("all", ratios.summarise)
}
