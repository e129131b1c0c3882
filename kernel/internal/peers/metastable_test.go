//go:build unix

package peers

import (
	_ "embed" // for the script
	"fmt"
	"math"
	"syscall"
	"testing"

	"gonum.org/v1/gonum/floats"

	"metrolab/metro"
)

//go:embed metastable.py
var metastableScript string

func threeWells(x, y float64) float64 {
	bump := func(a, b float64) float64 { return math.Exp(-(x-a)*(x-a) - (y-b)*(y-b)) }
	v := y - 1.0/3
	return 3*bump(0, 1.0/3) - 3*bump(0, 5.0/3) - 5*bump(1, 0) - 5*bump(-1, 0) + 0.2*x*x*x*x + 0.2*v*v*v*v
}

// BenchmarkMetastability takes the processor time of each task from the energy, on a grid that has to be ordered anew. For each
// peer that is installed it reports the ratio of the times, and logs the peer's value beside ours. The
// value is the rate of escape, the capacity or the total crispness.
func BenchmarkMetastability(b *testing.B) {
	disc := func(centre float64) metro.Region {
		return metro.Where(func(x, y float64) bool { return math.Hypot(x-centre, y) < 0.3 })
	}
	tasks := map[string]func(b *testing.B, c *metro.Chain) float64{
		"escape": func(b *testing.B, c *metro.Chain) float64 {
			return orFatal(metro.QuasiStationary(b.Context(), c, metro.Where(func(x, _ float64) bool { return x < 0.5 })))(b).Rate
		},
		"reactive": func(b *testing.B, c *metro.Chain) float64 {
			return orFatal(metro.Reactive(b.Context(), c, disc(-1), disc(1)))(b).Capacity
		},
		"sets": func(b *testing.B, c *metro.Chain) float64 {
			return floats.Sum(orFatal(metro.Metastable(b.Context(), c, 3))(b).Crispness)
		},
	}
	for _, p := range []struct {
		task string
		n    int
		kT   float64
	}{
		{"escape", 256, 1}, {"escape", 256, 0.25}, {"escape", 256, 0.02},
		{"reactive", 256, 1}, {"reactive", 256, 0.25}, {"reactive", 256, 0.02},
		{"reactive", 48, 0.25}, {"reactive", 48, 0.01},
		{"sets", 32, 0.25}, {"sets", 32, 0.1},
	} {
		b.Run(fmt.Sprintf("%s/%d/kT=%v", p.task, p.n, p.kT), func(b *testing.B) {
			target := metro.Boltzmann(threeWells, p.kT).On(-2, 2, -1.4, 2.6)
			seconds, ours := math.Inf(1), 0.0
			for b.Loop() {
				for n := range 16 { // these push the ordering out of the cache
					orFatal(metro.LogGap(b.Context(), orFatal(metro.Grid(b.Context(), 2+n, metro.Boltzmann(threeWells, 1).On(-2, 2)))(b)))(b)
				}
				start := processorSeconds(b)
				ours = tasks[p.task](b, orFatal(metro.Grid(b.Context(), p.n, target))(b))
				seconds = min(seconds, processorSeconds(b)-start)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(seconds, "metro-s")
			var results map[string]struct {
				Seconds, Value float64
				Failure        string
			}
			if err := runPython(b.Context(), metastableScript, "numpy and scipy", []string{p.task, fmt.Sprint(p.n), fmt.Sprint(p.kT)}, &results); err != nil {
				b.Skip(err)
			}
			for name, peer := range results {
				if peer.Failure != "" {
					b.Logf("%s fails: %s", name, peer.Failure)
					continue
				}
				b.ReportMetric(seconds/peer.Seconds, name+"-ratio")
				b.Logf("%s: %.3g s, and %.10g beside our %.10g, a relative difference of %.1e", name, peer.Seconds, peer.Value, ours, peer.Value/ours-1)
			}
		})
	}
}

// orFatal returns a function that gives a result, or ends the benchmark with its error.
func orFatal[T any](v T, err error) func(*testing.B) T {
	return func(b *testing.B) T {
		b.Helper()
		if err != nil {
			b.Fatal(err)
		}
		return v
	}
}

func processorSeconds(b *testing.B) float64 {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}
