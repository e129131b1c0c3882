//go:build unix

package peers

import (
	_ "embed" // for the script
	"fmt"
	"math"
	"path/filepath"
	"testing"

	"metrolab/metro"
)

//go:embed directed.py
var directedScript string

// stirredSquare returns the moves of a walk on n x n cells that has two wells, and is stirred round the centre.
func stirredSquare(n int) (jumps []metro.Jump) {
	h := 2 / float64(n)
	for cell := range n * n {
		i, j := cell/n, cell%n
		x, y := (float64(i)+0.5)*h-1, (float64(j)+0.5)*h-1
		forceX, forceY := -8*x*(2*x*x-1)-3*y, -2*y+3*x
		for _, d := range [][2]int{{1, 0}, {-1, 0}, {0, 1}, {0, -1}} {
			if a, b := i+d[0], j+d[1]; min(a, b) >= 0 && max(a, b) < n {
				work := h * (forceX*float64(d[0]) + forceY*float64(d[1]))
				jumps = append(jumps, metro.Jump{From: cell, To: a*n + b, Rate: 0.45 / (1 + math.Exp(-work))})
			}
		}
	}
	return jumps
}

// BenchmarkDirected compares the least processor time of each task with SciPy's, so run it on one thread. The
// time of π is that of making the chain, on a graph that has to be ordered anew. The others start from the chain.
func BenchmarkDirected(b *testing.B) {
	ctx, first := b.Context(), metro.States(0)
	last := func(c *metro.Chain) metro.Region { return metro.States(c.Len() - 1) }
	mixing := func(d metro.Dynamics) func(*testing.B, *metro.Chain) float64 {
		return func(b *testing.B, c *metro.Chain) float64 { return orFatal(metro.MixingTimeOf(ctx, c, 0.25, d))(b) }
	}
	for _, task := range []struct {
		name string
		n    int
		run  func(b *testing.B, c *metro.Chain) float64
	}{
		{"pi", 256, nil},
		{"hitting", 256, func(b *testing.B, c *metro.Chain) float64 {
			return orFatal(metro.HittingTime(ctx, c, first))(b).Values[c.Len()-1]
		}},
		{"committor", 256, func(b *testing.B, c *metro.Chain) float64 {
			return orFatal(metro.Committor(ctx, c, first, last(c)))(b).Values[1]
		}},
		{"variance", 256, func(b *testing.B, c *metro.Chain) float64 {
			return orFatal(metro.AsymptoticVariance(ctx, c, func(x float64) float64 { return x }))(b).Continuous
		}},
		{"reactive", 256, func(b *testing.B, c *metro.Chain) float64 {
			return orFatal(metro.Reactive(ctx, c, first, last(c)))(b).Capacity
		}},
		{"escape", 256, func(b *testing.B, c *metro.Chain) float64 {
			return orFatal(metro.QuasiStationary(ctx, c, metro.Where(func(x float64) bool { return int(x) < c.Len()/2 })))(b).Rate
		}},
		{"kemeny", 48, func(b *testing.B, c *metro.Chain) float64 { return orFatal(metro.Kemeny(ctx, c))(b) }},
		{"law", 128, func(b *testing.B, c *metro.Chain) float64 {
			return orFatal(metro.Evolve(ctx, c, 2000, metro.Dynamics{From: first}))(b).Values[0]
		}},
		{"mixing-one", 48, mixing(metro.Dynamics{From: first})},
		{"mixing-worst", 32, mixing(metro.Dynamics{})},
		{"mixing-steps", 32, mixing(metro.Dynamics{Discrete: true})},
	} {
		b.Run(fmt.Sprintf("%s/%d", task.name, task.n), func(b *testing.B) {
			jumps, seconds, ours := stirredSquare(task.n), math.Inf(1), 0.0
			var c *metro.Chain
			for b.Loop() {
				for n := range 16 { // these push the ordering out of the cache
					orFatal(metro.FromRates(ctx, stirredSquare(8+n)))(b)
				}
				start := processorSeconds(b)
				if c = orFatal(metro.FromRates(ctx, jumps))(b); task.run == nil {
					ours = c.Pi()[0]
				} else {
					start = processorSeconds(b)
					ours = task.run(b, c)
				}
				seconds = min(seconds, processorSeconds(b)-start)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(seconds, "metro-s")
			path := filepath.Join(b.TempDir(), "chain.mtx")
			if err := c.SaveMatrixMarket(path); err != nil {
				b.Fatal(err)
			}
			var peer struct{ Seconds, Value float64 }
			if err := runPython(ctx, directedScript, "numpy and scipy", []string{task.name, path}, &peer); err != nil {
				b.Skip(err)
			}
			if !(math.Abs(peer.Value/ours-1) < 1e-6) {
				b.Fatalf("the value is %v, but SciPy finds %v", ours, peer.Value)
			}
			b.ReportMetric(peer.Seconds, "scipy-s")
			b.ReportMetric(seconds/peer.Seconds, "ratio")
		})
	}
}
