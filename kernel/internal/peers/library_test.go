package peers

import (
	"math"
	"testing"

	"metrolab/metro"
	"metrolab/metro/ising"
)

// These time the library from plain Go. Package kernel times the same work from a cell.

func BenchmarkGap(b *testing.B) {
	for _, p := range Problems() {
		valley := metro.LogDensity(func(x []float64) float64 {
			sum := -float64(p.Dim) / 2
			for _, v := range x {
				sum += v
			}
			return 2 * math.Log(math.Abs(sum)+1/float64(p.N))
		}).InDim(p.Dim).On(0, 1)
		b.Run(p.String(), func(b *testing.B) {
			p.Compare(b, func() (gap float64) {
				c, err := metro.Grid(b.Context(), p.N, valley)
				if err == nil {
					gap, err = metro.Gap(b.Context(), c)
				}
				if err != nil {
					b.Fatal(err)
				}
				return gap
			})
		})
	}
}

// BenchmarkSample reports the time for one step.
func BenchmarkSample(b *testing.B) {
	const steps = 10_000_000
	target := metro.Boltzmann(func(x, y float64) float64 { return (x*x-1)*(x*x-1) + 0.5*y*y + math.Cos(3*x*y) }, 1)
	NumbaWalk.Compare(b, steps, func() {
		if _, err := metro.Sample(b.Context(), target, metro.Walk{Steps: steps, Chains: 1, Step: 0.8}); err != nil {
			b.Fatal(err)
		}
	})
}

// BenchmarkIsing reports the time for each flip offered, measurements and error bars included.
func BenchmarkIsing(b *testing.B) {
	const sweeps = 200
	m := ising.Square(512).At(1 / 0.44)
	NumbaIsing.Compare(b, sweeps*float64(m.Len())*7/8, func() {
		if _, err := ising.Ising(b.Context(), m, ising.Plan{Sweeps: sweeps, Burn: ising.NoBurn, Chains: 1, Start: ising.Cold}); err != nil {
			b.Fatal(err)
		}
	})
}
